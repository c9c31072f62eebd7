// Word stores no number with a clause or a list item, only the list that it is in. Mammoth would count each run of
// items from 1, so that clause 7.2 read as 1. Here each paragraph is given the number that Word shows, as text.
import { DomUtils, parseDocument } from "htmlparser2";
import { type Archive, elements, localName, textOf, type XmlNode } from "./archive.ts";

export const NUMBERING = "word/numbering.xml";

export const childOf = (node: XmlNode | undefined, name: string) =>
  node?.children.find((child): child is XmlNode => "attribs" in child && localName(child) === name);
export const settingOf = (node: XmlNode | undefined, name: string) => childOf(node, name)?.attribs["w:val"];

const byAttribute = (nodes: readonly XmlNode[], name: string) =>
  new Map(nodes.map((node) => [node.attribs[name], node]));

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
/** Past this, letters and other numerals grow long, so figures are used. */
const MOST_SPELLED = 3_999;

function roman(count: number): string {
  const [sign, value] = ROMAN.find(([, each]) => count >= each) ?? [];
  return value ? sign + roman(count - value) : "";
}

/** After z come aa, bb and so on. */
const letters = (count: number) => String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));

const chinese = (count: number) =>
  [...String(count)]
    .map((digit, at, { length }) =>
      digit === "0"
        ? "零"
        : "一二三四五六七八九".charAt(Number(digit) - 1) + "十百千".charAt(length - at - 2),
    )
    .join("")
    .replace(/^一(?=十)|零+$|零(?=零)/g, "");

function spell(count: number, format = ""): string {
  if (!(count >= 1 && count <= MOST_SPELLED)) return String(count);
  if (/^(chinese|japanese|taiwanese)Counting/.test(format)) return chinese(count);
  const [, size, kind] = /^(upper|lower)(Roman|Letter)$/.exec(format) ?? [];
  if (!kind) return String(count);
  const text = kind === "Roman" ? roman(count) : letters(count);
  return size === "upper" ? text.toUpperCase() : text;
}

/** Word stores a text box twice, as a choice and as a fallback. Mammoth reads the fallback. */
const isInChoice = ({ parent }: XmlNode): boolean =>
  parent !== null && "attribs" in parent && (localName(parent) === "Choice" || isInChoice(parent));

const isNumbered = (level: XmlNode) => settingOf(level, "numFmt") !== "bullet";

/** Undefined if the document numbers nothing. */
export function readNumbering(archive: Archive, styleList: readonly XmlNode[]) {
  if (!archive.has(NUMBERING)) return undefined;
  const part = archive.xml(NUMBERING);
  const numbered = elements(part, "lvl").filter(isNumbered);
  if (numbered.length === 0) return undefined;
  const styles = byAttribute(styleList, "w:styleId");
  const definitions = byAttribute(elements(part, "abstractNum"), "w:abstractNumId");
  const inStyle = (id: string | undefined) => childOf(childOf(styles.get(id), "pPr"), "numPr");
  const nums = byAttribute(elements(part, "num"), "w:numId");
  const definitionOf = (num: XmlNode | undefined) => definitions.get(settingOf(num, "abstractNumId"));
  const lists = new Map(
    [...nums].map(([id, num]) => {
      // A list style keeps its levels in a definition of its own.
      const link = settingOf(definitionOf(num), "numStyleLink");
      const definition = definitionOf(link ? nums.get(settingOf(inStyle(link), "numId")) : num);
      const levels = byAttribute(
        [definition, num].flatMap((node) => (node ? elements(node, "lvl") : [])),
        "w:ilvl",
      );
      return [id, { definition, levels, restarts: byAttribute(elements(num, "lvlOverride"), "w:ilvl") }];
    }),
  );
  /** Lists of one definition go on counting from each other, unless one says where it starts. */
  const counters = new Map<XmlNode | undefined, number[]>();

  /** A paragraph's list and depth: its own, or its style's, or that of a style on which that one is based. */
  function placeOf(paragraph: XmlNode) {
    const properties = childOf(paragraph, "pPr");
    const chain: string[] = [];
    for (
      let id = settingOf(properties, "pStyle");
      id && !chain.includes(id);
      id = settingOf(styles.get(id), "basedOn")
    )
      chain.push(id);
    const settings = [childOf(properties, "numPr"), ...chain.map(inStyle)];
    const [numId, depth = "0"] = ["numId", "ilvl"].map((name) =>
      settings.map((each) => settingOf(each, name)).find(Boolean),
    );
    return { list: numId ? lists.get(numId) : undefined, depth };
  }

  function nextLabel(paragraph: XmlNode): string | undefined {
    const { list, depth } = placeOf(paragraph);
    const level = list?.levels.get(depth);
    if (!list || !level || !/^\d$/.test(depth)) return undefined;
    const startOf = (at: number) => Number(settingOf(list.levels.get(String(at)), "start") ?? 0);
    const restart = settingOf(list.restarts.get(depth), "startOverride");
    list.restarts.delete(depth);
    const [at, before] = [Number(depth), counters.get(list.definition) ?? []];
    const counts = Array.from({ length: at }, (_, above) => before[above] ?? startOf(above));
    counts.push(restart ? Number(restart) : (before[at] ?? startOf(at) - 1) + 1);
    counters.set(list.definition, counts);
    if (!isNumbered(level) || settingOf(level, "numFmt") === "none") return undefined;
    return settingOf(level, "lvlText")?.replace(/%(\d)/g, (_, place) => {
      const format = childOf(level, "isLgl") ? "" : settingOf(list.levels.get(String(place - 1)), "numFmt");
      return spell(counts[place - 1] ?? 1, format);
    });
  }

  for (const level of numbered) DomUtils.removeElement(level);
  return {
    /** The numbering part with only its bullets, which are left to mammoth. */
    bullets: DomUtils.getOuterHTML(part.children, { xmlMode: true }),
    /** Whether a part's XML can have a numbered paragraph, which spares most documents a second parse. */
    mayApplyTo: (text: string) =>
      text.includes(":numPr") || [...styles.keys()].some((id) => inStyle(id) && text.includes(`"${id}"`)),
    /** Writes the numbers into these paragraphs, which come in the document's order. */
    label(paragraphs: readonly XmlNode[]): void {
      for (const paragraph of paragraphs) {
        const properties = childOf(paragraph, "pPr");
        const isDeleted = childOf(childOf(properties, "rPr"), "del");
        const label = properties && !isDeleted && !isInChoice(paragraph) && nextLabel(paragraph);
        if (!label || !elements(paragraph, "t").some(textOf)) continue;
        const text = `${label.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`)} `;
        const [run] = parseDocument(`<w:r><w:t>${text}</w:t></w:r>`, { xmlMode: true }).children;
        if (run) DomUtils.append(properties, run);
      }
    },
  };
}
