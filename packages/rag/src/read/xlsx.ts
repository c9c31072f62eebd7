import readExcelFile from "read-excel-file/node";
import { spelled } from "../tables/dates.ts";
import { type Cell, readSheets } from "../tables/sheet.ts";
import { type Archive, listedParts } from "./archive.ts";
import type { Content, DocumentFile } from "./document.ts";

const MERGE = /mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"/g;
/** How programs write a formula that nothing has calculated yet. */
const NO_RESULT = ["</f></c>", "</f><v></v>", "</f><v />"];
const UNCALCULATED =
  "Some formulas have no stored result, and are read as empty. Saving the file in a spreadsheet fills them in.";

const columnIndex = (letters: string) =>
  [...letters].reduce((index, letter) => index * 26 + letter.charCodeAt(0) - 64, 0) - 1;

function toCell(value: unknown): Cell {
  // A spreadsheet keeps 15 digits, and shows 0.1 + 0.2 as 0.3.
  if (typeof value === "number") return Number.isInteger(value) ? value : Number(value.toPrecision(15));
  if (!(value instanceof Date)) return String(value ?? "").trim();
  const written = spelled(value.getTime());
  // A time with no date is stored as a time on the day before the calendar starts.
  return written.startsWith("1899-") ? written.slice(11) : written.replace(" 00:00:00", "");
}

/** A cell merged down several rows holds for each of them. */
function fillMerged(rows: Cell[][], sheetXml: Buffer): void {
  const merges = sheetXml.indexOf("mergeCells");
  if (merges < 0) return;
  for (const [, letters = "", top, bottom] of sheetXml.toString("utf8", merges).matchAll(MERGE)) {
    const column = columnIndex(letters);
    const [first, ...others] = rows.slice(Number(top) - 1, Number(bottom));
    for (const row of others) if (column < row.length) row[column] = first?.[column] ?? "";
  }
}

export async function readXlsx(
  file: DocumentFile & { bytes: Buffer },
  archive: Archive,
  main: string,
): Promise<Content> {
  const parts = new Map(
    listedParts(archive, main, "sheet").map(({ node, path }) => [node.attribs.name, path]),
  );
  const sheets = (await readExcelFile(file.bytes)).map(({ sheet: name, data }) => {
    const rows = data.map((row) => row.map(toCell));
    const part = parts.get(name);
    if (part) fillMerged(rows, archive.bytes(part));
    return { name, rows };
  });
  const { warnings = [], ...content } = readSheets(sheets, file);
  const isUncalculated = [...parts.values()].some((part) =>
    NO_RESULT.some((mark) => archive.bytes(part).includes(mark)),
  );
  return { ...content, warnings: isUncalculated ? [...warnings, UNCALCULATED] : warnings };
}
