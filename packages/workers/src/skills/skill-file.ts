import { GreenroomError } from "@greenroom/core";

export interface SkillFile {
  readonly name: string | undefined;
  readonly description: string;
  /** Its author meant it for people to call up, and not for a model. */
  readonly isHidden: boolean;
  readonly body: string;
}

const FRONT_MATTER = /^\s*-{3,}[^\S\n]*(?<header>\n.*?)\n[^\S\n]*(?:-{3,}|\.{3})[^\S\n]*(?<body>\n.*)?$/s;
const ENTRY = /^["']?(?<key>[\w-]+)["']?[^\S\n]*[:：](?<value>.*)/s;

const unreadable = (path: string, problem: string) =>
  new GreenroomError("invalid_input", {
    message: `The skill "${path}" ${problem}.`,
    hint: "Begin the file with a line of ---, then `name:` and `description:`, then another line of ---.",
  });

/**
 * People write these as plain words, which YAML refuses at a colon and silently cuts at a #. So only a value
 * that is quoted or a block is read as YAML, and one odd entry cannot spoil the others.
 */
async function readValue(written: string): Promise<string> {
  const value = written.trim();
  if (/^["'|>]/.test(value)) {
    const { parseDocument } = await import("yaml");
    const document = parseDocument(`value: ${value.replace(/^\t+/gm, "  ")}`, { schema: "failsafe" });
    if (document.errors.length === 0) return String(document.get("value"));
  }
  return value.replace(/\n[^\S\n]*#.*/g, "").replace(/^(["'])(.*)\1$/s, "$2");
}

/** A line that does not begin with a key continues the entry before it. */
function entriesOf(header: string): [key: string, value: string][] {
  const indent = /^[^\S\n]*(?=[^\s#])/m.exec(header)?.[0] ?? "";
  const lines = header
    .split("\n")
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  return lines
    .join("\n")
    .split(/\n(?=["']?[\w-]+["']?[^\S\n]*[:：](?!\/\/))/)
    .flatMap((entry) => {
      const { key, value = "" } = ENTRY.exec(entry)?.groups ?? {};
      return key ? [[key.toLowerCase(), value]] : [];
    });
}

/** Reads the text of a SKILL.md. Fields that grant something, such as `allowed-tools`, are never read. */
export async function parseSkillFile(path: string, text: string): Promise<SkillFile> {
  const { header, body = "" } = FRONT_MATTER.exec(text)?.groups ?? {};
  if (header === undefined) throw unreadable(path, "has no front matter between two lines of ---");
  const entries = entriesOf(header);
  async function field(wanted: string): Promise<string> {
    const [entry, again] = entries.filter(([key]) => key === wanted);
    if (again) throw unreadable(path, `gives its ${wanted} twice`);
    return (await readValue(entry?.[1] ?? "")).replace(/\s+/g, " ").trim();
  }
  const word = async (key: string) => (await field(key)).replace(/(?:^| )#.*/, "");
  const description = await field("description");
  if (!description) throw unreadable(path, "has no description, so nothing says when to use it");
  return {
    name: (await word("name")) || undefined,
    description,
    isHidden: /^(?:true|yes)$/i.test(await word("disable-model-invocation")),
    body: body.trim(),
  };
}
