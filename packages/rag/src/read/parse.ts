import { stripVTControlCharacters } from "node:util";
import { DOCUMENT_LIMITS } from "../limits.ts";
import type { Content, DocumentFile, Parsed, ScannedFile } from "./document.ts";
import { readText } from "./encoding.ts";
import { asBuffer, containerOf, type TextFormat } from "./formats.ts";
import { readJson } from "./json.ts";
import { markdownSections } from "./markdown.ts";
import { asRefusal, empty, NEEDS_OCR, tooLarge, unsupported } from "./refusals.ts";

type Found = Content & Pick<Parsed, "format" | "encoding">;

const TEXT_READERS: Record<TextFormat, (file: DocumentFile, text: string) => Promise<Content>> = {
  csv: async (file, text) => (await import("./csv.ts")).readCsv(file, text),
  html: async (_, text) => (await import("./html.ts")).readHtml(text),
  json: async ({ name }, text) => readJson(name, text),
  markdown: async (_, text) => ({ sections: markdownSections(text) }),
  text: async (_, text) => ({ sections: [{ text: text.trim(), headings: [] }] }),
};

async function readZipped(file: DocumentFile): Promise<Found> {
  const { name } = file;
  const bytes = asBuffer(file.bytes);
  const { openArchive, linksOf } = await import("./archive.ts");
  const archive = await openArchive(name, bytes);
  const main = linksOf(archive, "").find(({ type }) => type === "officeDocument")?.path ?? "";
  if (main.startsWith("word/") || archive.has("word/document.xml")) {
    return { format: "docx", ...(await (await import("./docx.ts")).readDocx(archive)) };
  }
  if (main.startsWith("ppt/"))
    return { format: "pptx", ...(await import("./pptx.ts")).readPptx(archive, main) };
  if (archive.has("xl/workbook.xml"))
    return { format: "xlsx", ...(await import("./workbook.ts")).readXlsx(file, archive) };
  if (archive.has("mimetype") && archive.text("mimetype").includes("opendocument.spreadsheet"))
    return { format: "ods", ...(await import("./workbook.ts")).readOds(file, archive) };
  const { EPUB_CONTAINER, readEpub } = await import("./epub.ts");
  if (archive.has(EPUB_CONTAINER)) return { format: "epub", ...(await readEpub(name, archive)) };
  throw unsupported(name, "a ZIP archive, or a format packed in one");
}

async function read(file: ScannedFile): Promise<Found> {
  const format = containerOf(file);
  if (format === "zip") return readZipped(file);
  if (format === "pdf") return { format, ...(await (await import("./pdf.ts")).readPdf(file)) };
  if (format === "xls") return { format, ...(await (await import("./workbook.ts")).readXls(file)) };
  if (format === "picture") throw unsupported(file.name, "a picture", NEEDS_OCR);
  const { text, encoding, warnings = [] } = await readText(file);
  const content = await TEXT_READERS[format](file, stripVTControlCharacters(text));
  return { format, encoding, ...content, warnings: [...warnings, ...(content.warnings ?? [])] };
}

/** Applies the rules that hold for every reader: coded errors, and neither too little text nor too much. */
export async function checkReading(file: DocumentFile, reading: Promise<Found>): Promise<Parsed> {
  const { title, sections, tables = [], warnings = [], ...found } = await reading.catch(asRefusal(file.name));
  const length = sections.reduce((sum, { text }) => sum + text.length, 0);
  if (length === 0) throw empty(file.name);
  if (length > DOCUMENT_LIMITS.textLength) throw tooLarge(file.name, "holds too much text");
  return { ...found, title: title || file.name, sections, tables, warnings };
}

/** Reads a file on the calling thread, loading only the parser that it needs. */
export const parse = (file: ScannedFile): Promise<Parsed> => checkReading(file, read(file));
