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

async function linesOf(pdf: Pdf, number: number): Promise<PdfLine[]> {
  const page = await pdf.getPage(number);
  const lines: PdfLine[] = [];
  let line: PdfLine | undefined;
  for (const item of (await page.getTextContent()).items) {
    if (!("str" in item)) continue;
    const size = Math.round(Math.hypot(item.transform[2], item.transform[3]) * 2) / 2;
    if (item.str.trim()) {
      line ??= { text: "", size, y: item.transform[5] };
      if (line !== lines.at(-1)) lines.push(line);
      line.size = Math.min(line.size, size);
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
