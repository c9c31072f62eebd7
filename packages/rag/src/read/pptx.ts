import { type Archive, elements, linksOf, listedParts, localName, textOf, type XmlNode } from "./archive.ts";
import type { Content } from "./document.ts";
import { createOutline } from "./outline.ts";

/** Placeholders that repeat on every slide. */
const FURNITURE = new Set(["sldNum", "dt", "ftr", "hdr"]);

const placeholderOf = (shape: XmlNode) => elements(shape, "ph")[0]?.attribs.type ?? "";
const isTitle = (shape: XmlNode) => /^(?:title|ctrTitle)$/.test(placeholderOf(shape));

const linesOf = (body: XmlNode): string[] =>
  elements(body, "p").map((paragraph) =>
    elements(paragraph, "t", "br")
      .map((run) => (localName(run) === "br" ? "\n" : textOf(run)))
      .join(""),
  );

function shapeText(shape: XmlNode): string {
  if (localName(shape) !== "tbl") return linesOf(shape).join("\n");
  const cellsOf = (row: XmlNode) => elements(row, "tc").map((cell) => linesOf(cell).join(" "));
  return elements(shape, "tr")
    .map((row) => cellsOf(row).join(" | "))
    .join("\n");
}

/** Each slide is a page under its title, followed by its diagrams and the speaker's notes. */
export function readPptx(archive: Archive, main: string): Content {
  const outline = createOutline();
  for (const [index, { path }] of listedParts(archive, main, "sldId").entries()) {
    const extras = linksOf(archive, path).filter(({ type }) => /^(?:notesSlide|diagramData)$/.test(type));
    const shapes = [path, ...extras.map((link) => link.path)]
      .flatMap((part) => elements(archive.xml(part), "sp", "tbl", "pt"))
      .filter((shape) => !FURNITURE.has(placeholderOf(shape)));
    const title = shapes.find(isTitle);
    outline.page(index + 1);
    outline.heading(1, title ? shapeText(title) : "");
    for (const shape of shapes) if (shape !== title) outline.paragraph(shapeText(shape));
  }
  return { sections: outline.finish() };
}
