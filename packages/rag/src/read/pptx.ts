import { clip } from "@greenroom/core";
import { type Archive, elements, linksOf, listedParts, localName, textOf, type XmlNode } from "./archive.ts";
import type { Content } from "./document.ts";
import { createOutline } from "./outline.ts";

/** Placeholders that repeat on every slide. */
const FURNITURE = new Set(["sldNum", "dt", "ftr", "hdr"]);

const placeholderOf = (shape: XmlNode) => elements(shape, "ph")[0]?.attribs.type ?? "";
const isTitle = (shape: XmlNode) => /^(?:title|ctrTitle)$/.test(placeholderOf(shape));

function runText(run: XmlNode): string {
  if (localName(run) === "br") return "\n";
  const text = textOf(elements(run, "t")[0]);
  const { baseline, strike = "noStrike" } = elements(run, "rPr")[0]?.attribs ?? {};
  if (strike !== "noStrike") return `~~${text}~~`;
  // Without the mark, 10² would read as 102.
  return Number(baseline) > 0 && /^[-−\d]/.test(text) ? `^${text}` : text;
}

const linesOf = (body: XmlNode): string[] =>
  elements(body, "p").map((paragraph) => elements(paragraph, "r", "fld", "br").map(runText).join(""));

/** A chart's series, as its name and each value under its label. */
function seriesText(series: XmlNode): string {
  const [names = [], labels = [], values = []] = ["tx", "cat", "val"].map((name) =>
    elements(series, name)
      .slice(0, 1)
      .flatMap((part) => elements(part, "pt")),
  );
  const labelAt = new Map(
    labels.toReversed().map((label) => [label.attribs.idx, `${textOf(label).trim()}: `]),
  );
  const points = values.map((value) => (labelAt.get(value.attribs.idx) ?? "") + textOf(value).trim());
  return [...names.map((name) => textOf(name).trim()), ...points].join(" | ");
}

function shapeText(shape: XmlNode): string {
  if (localName(shape) === "ser") return seriesText(shape);
  if (localName(shape) !== "tbl") return linesOf(shape).join("\n");
  const cellsOf = (row: XmlNode) => elements(row, "tc").map((cell) => linesOf(cell).join(" "));
  return elements(shape, "tr")
    .map((row) => cellsOf(row).join(" | "))
    .join("\n");
}

/** Each slide is a page under its title, followed by its diagrams, its charts and the speaker's notes. */
export function readPptx(archive: Archive, main: string): Content {
  const outline = createOutline();
  const hidden: number[] = [];
  for (const [index, { path }] of listedParts(archive, main, "sldId").entries()) {
    const slide = archive.xml(path);
    if (/^(?:0|false)$/.test(elements(slide, "sld")[0]?.attribs.show ?? "")) {
      hidden.push(index + 1);
      continue;
    }
    const extras = linksOf(archive, path).filter(({ type }) =>
      /^(?:notesSlide|diagramData|chart)$/.test(type),
    );
    const shapes = [slide, ...extras.map((link) => archive.xml(link.path))]
      .flatMap((part) => elements(part, "sp", "tbl", "pt", "ser"))
      .filter((shape) => !FURNITURE.has(placeholderOf(shape)));
    const title = shapes.find(isTitle);
    outline.page(index + 1);
    outline.heading(1, title ? shapeText(title) : "");
    for (const shape of shapes) if (shape !== title) outline.paragraph(shapeText(shape));
  }
  const warning = `These hidden slides were left out: ${clip(hidden.join(", "), 200)}.`;
  return { sections: outline.finish(), warnings: hidden.length ? [warning] : [] };
}
