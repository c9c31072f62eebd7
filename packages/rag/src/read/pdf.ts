import { clip, GreenroomError } from "@greenroom/core";
import { getDocumentProxy } from "unpdf";
import type { Content } from "./document.ts";
import { type PdfLine, pdfSections } from "./pdf-lines.ts";
import { encrypted } from "./refusals.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

/** What a font with no character map yields. */
const UNMAPPED = /[\p{Co}\ufffd]|[^\P{Cc}\s]/gu;
/** Some fonts map ideographs to the radicals that look like them, which no query would match. */
const RADICALS = /[\u2e80-\u2fdf]/g;

/** In type sizes. A wider space lies between columns. */
const COLUMN_GAP = 1.5;

const isRaised = (line: PdfLine, size: number, y: number) => size < line.size && y > line.y + size / 5;

/** What keeps two figures apart: 10² is not 102, and 4 beside 500 is not 4 500. */
function markBetween(line: PdfLine, size: number, y: number, gap: number): string {
  if (!/\d ?$/.test(line.text.slice(-2))) return "";
  if (gap > COLUMN_GAP * size) return line.text.endsWith(" ") ? "| " : " | ";
  return isRaised(line, size, y) ? "^" : "";
}

async function linesOf(pdf: Pdf, number: number): Promise<PdfLine[]> {
  const page = await pdf.getPage(number);
  const lines: PdfLine[] = [];
  let line: PdfLine | undefined;
  let right = 0;
  for (const item of (await page.getTextContent()).items) {
    if (!("str" in item)) continue;
    const size = Math.round(Math.hypot(item.transform[2], item.transform[3]) * 2) / 2;
    if (item.str.trim()) {
      const [x, y] = item.transform.slice(4);
      if (line && /^\d/.test(item.str)) line.text += markBetween(line, size, y, x - right);
      right = x + item.width;
      line ??= { text: "", size, y };
      if (line !== lines.at(-1)) lines.push(line);
      if (!isRaised(line, size, y)) line.size = Math.min(line.size, size);
    }
    if (line) line.text += item.str.replace(RADICALS, (radical) => radical.normalize("NFKC"));
    if (item.hasEOL) line = undefined;
  }
  page.cleanup();
  const text = lines.map((each) => each.text).join("");
  const isLegible = text.replace(UNMAPPED, "").length > text.length / 2;
  return isLegible ? lines.map((each) => ({ ...each, text: each.text.trim() })) : [];
}

export async function readPdf(name: string, bytes: Uint8Array): Promise<Content> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes)).catch((error) => {
    throw error?.name === "PasswordException" ? encrypted(name) : error;
  });
  const pages: PdfLine[][] = [];
  try {
    for (let number = 1; number <= pdf.numPages; number++) pages.push(await linesOf(pdf, number));
  } finally {
    await pdf.loadingTask.destroy();
  }
  const blank = pages.flatMap((lines, index) => (lines.length ? [] : [index + 1]));
  if (blank.length === pages.length) {
    throw new GreenroomError("empty_document", {
      message: `"${name}" has no text layer. It is probably a scan.`,
      hint: "Run OCR on it, for example with OCRmyPDF, and add the result.",
    });
  }
  const warning = `These pages are blank or scanned, and were left out: ${clip(blank.join(", "), 200)}.`;
  return { sections: pdfSections(pages), warnings: blank.length ? [warning] : [] };
}
