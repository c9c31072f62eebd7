// Small files of each format, built from their parts.
import { strToU8, zipSync } from "fflate";

export const file = (name, content, more) => ({ name, bytes: Buffer.from(content), ...more });

export const zip = (parts) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(parts).map(([path, part]) => [path, typeof part === "string" ? strToU8(part) : part]),
      ),
    ),
  );

const OFFICE = "http://schemas.openxmlformats.org";
const LINKS = `${OFFICE}/officeDocument/2006/relationships`;

const links = (...all) =>
  `<Relationships xmlns="${OFFICE}/package/2006/relationships">${all.map(([type, target], at) => `<Relationship Id="r${at}" Type="${LINKS}/${type}" Target="${target}"/>`).join("")}</Relationships>`;

const office = (main, parts) => zip({ "_rels/.rels": links(["officeDocument", main]), ...parts });

const WORD = `xmlns:w="${OFFICE}/wordprocessingml/2006/main"`;

export const docxOf = (body, styles = "", numbering = "") =>
  office("word/document.xml", {
    "word/document.xml": `<w:document ${WORD}><w:body>${body}</w:body></w:document>`,
    "word/styles.xml": `<w:styles ${WORD}>${styles}</w:styles>`,
    ...(numbering && { "word/numbering.xml": `<w:numbering ${WORD}>${numbering}</w:numbering>` }),
  });

/** Paragraphs as `[style, text]`. */
export function docx(...paragraphs) {
  const body = paragraphs.map(
    ([style, text]) =>
      `<w:p>${style && `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>`}<w:r><w:t>${text}</w:t></w:r></w:p>`,
  );
  return docxOf(body.join(""));
}

const shape = (text, type) =>
  `<p:sp>${type ? `<p:nvSpPr><p:nvPr><p:ph type="${type}"/></p:nvPr></p:nvSpPr>` : ""}<p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;

/** The slides' files are numbered against their order, as after a reshuffle. */
export function pptx(...slides) {
  const numberOf = (at) => slides.length - at;
  const parts = slides.flatMap(({ title, body, notes = "", chart = "", show = 1 }, at) => [
    [
      `ppt/slides/slide${numberOf(at)}.xml`,
      `<p:sld show="${show}">${shape(body)}${shape(title, "title")}${shape("99", "sldNum")}</p:sld>`,
    ],
    [
      `ppt/slides/_rels/slide${numberOf(at)}.xml.rels`,
      links(["notesSlide", `../notesSlides/n${at}.xml`], ["chart", `../charts/c${at}.xml`]),
    ],
    [`ppt/charts/c${at}.xml`, `<c:chartSpace>${chart}</c:chartSpace>`],
    [`ppt/notesSlides/n${at}.xml`, `<p:notes>${shape(notes, "body")}</p:notes>`],
  ]);
  return office("ppt/presentation.xml", {
    "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${slides.map((_, at) => `<p:sldId id="${256 + at}" r:id="r${at}"/>`).join("")}</p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": links(
      ...slides.map((_, at) => ["slide", `slides/slide${numberOf(at)}.xml`]),
    ),
    ...Object.fromEntries(parts),
  });
}

function cell(value, place) {
  if (value === null) return "";
  if (value.formula) return `<c r="${place}"><f>${value.formula}</f></c>`;
  if (value.hours) return `<c r="${place}" s="2"><v>${value.hours / 24}</v></c>`;
  if (value instanceof Date) return `<c r="${place}" s="1"><v>${value / 86_400_000 + 25_569}</v></c>`;
  return typeof value === "number"
    ? `<c r="${place}"><v>${value}</v></c>`
    : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
}

/** Sheets by name, each `{ rows, merged, state }`. */
export function xlsx(sheets) {
  const main = `xmlns="${OFFICE}/spreadsheetml/2006/main"`;
  const entries = Object.entries(sheets);
  const parts = entries.map(([, { rows, merged }], at) => {
    const data = rows.map(
      (row, y) =>
        `<row r="${y + 1}">${row.map((value, x) => cell(value, "ABCDEFGH"[x] + (y + 1))).join("")}</row>`,
    );
    const merges = merged ? `<mergeCells><mergeCell ref="${merged}"/></mergeCells>` : "";
    return [
      `xl/worksheets/sheet${at}.xml`,
      `<worksheet ${main}><sheetData>${data.join("")}</sheetData>${merges}</worksheet>`,
    ];
  });
  return office("xl/workbook.xml", {
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${LINKS}"><sheets>${entries.map(([name, { state = "visible" }], at) => `<sheet name="${name}" state="${state}" sheetId="${at + 1}" r:id="r${at}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": links(
      ...entries.map((_, at) => ["worksheet", `worksheets/sheet${at}.xml`]),
      ["styles", "styles.xml"],
    ),
    "xl/styles.xml": `<styleSheet ${main}><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="46"/></cellXfs></styleSheet>`,
    ...Object.fromEntries(parts),
  });
}

export const epub = (chapters, more = {}) =>
  zip({
    "META-INF/container.xml":
      '<container><rootfiles><rootfile full-path="书/book.opf"/></rootfiles></container>',
    "书/book.opf": `<package><metadata><dc:title>Tides</dc:title></metadata><manifest>${chapters
      .map((_, at) => `<item id="c${at}" href="part%20${at}.xhtml" media-type="application/xhtml+xml"/>`)
      .reverse()
      .join(
        "",
      )}</manifest><spine>${chapters.map((_, at) => `<itemref idref="c${at}"/>`).join("")}</spine></package>`,
    ...Object.fromEntries(
      chapters.map((html, at) => [
        `书/part ${at}.xhtml`,
        `<html><head><title/></head><body>${html}</body></html>`,
      ]),
    ),
    ...more,
  });

/** Pages, each a list of lines as `[size, text]`. */
export function pdf(pages, trailer = "") {
  const draw = ([size, text]) => `/F ${size} Tf 0 -${size * 1.2} Td (${text}) Tj`;
  return drawnPdf(
    pages.map((lines) => `BT 50 750 Td ${lines.map(draw).join(" ")} ET`),
    {},
    trailer,
  );
}

/** Draws a page that is one grey picture. */
export const SCAN = "q 600 0 0 800 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID 80808080> EI Q\n";

/** Pages as their drawing operations, with the font /F. Its `map` says which letters its glyphs are. */
export function drawnPdf(
  pages,
  { entries = "/Subtype/Type1/BaseFont/Helvetica", map = "" } = {},
  trailer = "",
) {
  const stream = (text) => `<</Length ${text.length}>>\nstream\n${text}\nendstream`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${5 + 2 * at} 0 R`).join(" ")}]>>`,
    `<</Type/Font${entries}${map && "/ToUnicode 4 0 R"}>>`,
    stream(map),
    ...pages.flatMap((drawn, at) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents ${6 + 2 * at} 0 R>>`,
      stream(drawn),
    ]),
  ];
  let text = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(text.length).padStart(10, "0")} 00000 n \n`;
    text += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${text}${table}trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${text.length}\n%%EOF`,
  );
}
