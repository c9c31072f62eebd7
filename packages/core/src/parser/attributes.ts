/**
 * Models leave quotes unescaped inside a value, so a quote ends it only before another attribute or the end
 * of the tag, which `end` matches.
 */
export const afterValue = (end: string): string => String.raw`(?=[\s,]*[\w-]+\s*=|(?:\s+[\w-]+)?\s*${end})`;

const QUOTED = String.raw`(["'])(.*?)(?:\2${afterValue("$")}|$)`;
/** A bare list may have spaces after its commas. */
const BARE = String.raw`((?:[^\s,]|,(?!\s*[\w-]+\s*=)\s*)*)`;
const ATTRIBUTE = new RegExp(String.raw`(?<![\w-])([\w-]+)\s*=\s*(?:${QUOTED}|${BARE})`, "gs");

const ENTITIES: Readonly<Record<string, string>> = { lt: "<", gt: ">", quot: '"', apos: "'", amp: "&" };

const decode = (value: string) =>
  value.includes("&")
    ? value.replace(/&(lt|gt|quot|apos|amp);/g, (entity, name: string) => ENTITIES[name] ?? entity)
    : value;

/** Reads double-quoted, single-quoted and bare values. Names come back in lower case. */
export function readAttributes(source = ""): Record<string, string | undefined> {
  const attributes: Record<string, string> = {};
  ATTRIBUTE.lastIndex = 0;
  for (let match = ATTRIBUTE.exec(source); match; match = ATTRIBUTE.exec(source)) {
    const [, name = "", , quoted, bare = ""] = match;
    attributes[name.toLowerCase()] = decode(quoted ?? bare).toWellFormed();
  }
  return attributes;
}
