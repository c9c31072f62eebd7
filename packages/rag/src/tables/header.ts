// A header may have several rows, in which a label stands over a group of columns.
import { type Cell, isMissing } from "./columns.ts";
import { readDate } from "./dates.ts";
import type { Row } from "./layout.ts";
import { readNumber } from "./numbers.ts";

/** @limit Rows of a table's header */
const MOST_ROWS = 4;

export const isValue = (cell: Cell = ""): boolean => Boolean(readNumber(cell) ?? readDate(cell));
export const isYear = (cell: Cell = ""): boolean => /^(?:19|20)\d\d$/.test(String(cell));
const isLabels = ({ cells }: Row) => !cells.some((cell) => isValue(cell) && !isYear(cell));

/** Where a label starts that is merged across columns. */
const mergedAt = ({ formats = [] }: Row) =>
  formats.flatMap((format, at) => ((format?.span ?? 1) > 1 ? at : []));

/** The label that `row` has over a column: its own, or that of the group which the column continues. */
function labelOver(row: Row, column: number, groupStart: number): { label: Cell; start: number } {
  let start = column;
  while (start > groupStart && (row.cells[start] ?? "") === "") start--;
  // A CSV file does not say how far a label reaches, but a workbook with merged cells does.
  const span = row.formats?.[start]?.span ?? (mergedAt(row).length > 0 ? 1 : Number.POSITIVE_INFINITY);
  const label = start + span > column ? (row.cells[start] ?? "") : "";
  return { label, start: label === "" ? groupStart : start };
}

/** One row of labels, each of them made of all that stands over its column. */
export function joinHeader(rows: readonly Row[]): Row | undefined {
  const last = rows.at(-1);
  if (!last || rows.length === 1) return last;
  const cells = Array.from({ length: Math.max(...rows.map((row) => row.cells.length)) }, (_, column) => {
    const depth = rows.findLastIndex((row) => (row.cells[column] ?? "") !== "");
    let groupStart = 0;
    const labels = rows.slice(0, depth + 1).map((row) => {
      const { label, start } = labelOver(row, column, groupStart);
      groupStart = start;
      return label;
    });
    return [...new Set(labels)].filter((label) => label !== "").join(" ");
  });
  return { number: last.number, cells };
}

/** Whether `upper` names groups of the columns of `header`, and is no title. */
function isOver(upper: Row, header: readonly Row[]): boolean {
  const filled = upper.cells.filter((cell) => cell !== "");
  if (upper.number + 1 !== header[0]?.number || filled.some((cell) => /[:：]/.test(`${cell}`))) return false;
  const { cells = [] } = joinHeader(header) ?? {};
  const left = cells.findIndex((cell) => cell !== "");
  if (mergedAt(upper).some((at) => at > left + (filled.length > 1 ? 0 : 1))) return true;
  const labels = cells.filter((cell) => cell !== "");
  return filled.length > 1 && new Set(labels).size < labels.length;
}

/** Whether `lower` labels the columns of groups that `upper` names. */
function isUnder(lower: Row, upper: Row, isSecond: boolean): boolean {
  const { cells } = upper;
  const spans =
    mergedAt(upper).length > 0 || cells.some((cell, at) => at > 1 && (cell === "" || cell === cells[at - 1]));
  const continues = lower.cells[0] === "" || lower.cells[0] === cells[0];
  const fillsGap = isSecond && cells.includes("", 1) && !lower.cells.some(isMissing);
  return ((spans && continues) || fillsGap) && isLabels(lower);
}

/** The range of `rows` that makes the header, given one row that is certainly in it. */
export function headerAround(rows: readonly Row[], known: number): { start: number; end: number } {
  let [start, end] = [known, known + 1];
  const grows = (row: Row | undefined): row is Row => row !== undefined && end - start < MOST_ROWS;
  for (let row = rows[end]; grows(row) && isUnder(row, rows[end - 1] as Row, end === known + 1); )
    row = rows[++end];
  // Over words alone, a row of labels cannot be told from a row of data.
  if (!rows[end]?.cells.some(isValue)) end = known + 1;
  for (let row = rows[start - 1]; grows(row) && isOver(row, rows.slice(start, end)); )
    row = rows[--start - 1];
  return { start, end };
}
