import { type Cell, isMissing } from "./columns.ts";
import { readDate } from "./dates.ts";
import { readNumber } from "./numbers.ts";
import { isTotal, sumsAmong } from "./totals.ts";

export interface Row {
  /** As a spreadsheet would number it. */
  readonly number: number;
  readonly cells: readonly Cell[];
}

/** Where the table lies in a sheet. */
export interface Layout {
  /** Titles and remarks before it. */
  readonly above: readonly Row[];
  readonly header: Row | undefined;
  readonly body: readonly Row[];
  /** Units, totals and footnotes, which would spoil a SUM or a COUNT. */
  readonly aside: readonly Row[];
  /** Another table, further down. */
  readonly below: readonly Row[];
}

const SAMPLE_ROWS = 200;
const TITLE_ROWS = 2;

export const filledCells = ({ cells }: Row): Cell[] => cells.filter((cell) => cell !== "");
const reach = ({ cells }: Row) => cells.findLastIndex((cell) => cell !== "");
const isValue = (cell: Cell = "") => Boolean(readNumber(cell) ?? readDate(cell));
const isYear = (cell: Cell = "") => /^(?:19|20)\d\d$/.test(String(cell));
const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;

/** The first row that is about as full, and reaches as far, as most. A title is neither. */
function firstTableRow(rows: readonly Row[]): number {
  const sample = rows.slice(0, SAMPLE_ROWS);
  const wide = sample.filter((row) => filledCells(row).length > 1);
  if (wide.length < 2 || wide.length < sample.length / 4) return 0;
  const [usualReach, usualCount] = [
    median(wide.map(reach)),
    median(wide.map((row) => filledCells(row).length)),
  ];
  const isFull = (row: Row) => {
    const { length } = filledCells(row);
    return length > usualCount / 2 && (reach(row) >= usualReach || length >= Math.max(3, usualCount - 1));
  };
  // "Exported:, 2024-01-02" is as full as a row of a narrow table.
  const isCaption = (row: Row) =>
    filledCells(row).length === 2 && /^#\s|[:：]$/.test(`${filledCells(row)[0]}`);
  const isUnderIndex = (row: Row) => usualCount === 2 && row.cells[0] === "" && reach(row) === usualReach;
  return Math.max(
    0,
    sample.findIndex((row) => (isFull(row) && !isCaption(row)) || isUnderIndex(row)),
  );
}

/** A first row is data if it has numbers and dates just where the next has, unless they count up as labels do. */
function isData({ cells }: Row, next: Row | undefined): boolean {
  const values = cells.filter(isValue);
  if (!next || values.length === 0) return false;
  const countsUp = values.length > 2 && values.every((value, at) => Number(value) === Number(values[0]) + at);
  const labelsColumn = (cell: Cell, below: Cell = "") =>
    below !== "" &&
    (isValue(cell) !== isValue(below) ||
      isYear(cell) > isYear(below) ||
      !readDate(cell) !== !readDate(below));
  return !countsUp && !cells.some((cell, at) => labelsColumn(cell, next.cells[at]));
}

/** A header that spans columns, joined with the row of labels under it. Undefined if that row is data. */
function withSubheader(header: Row, [labels, data]: readonly Row[]): Row | undefined {
  const spans = header.cells.some((cell, at) => at > 1 && (cell === "" || cell === header.cells[at - 1]));
  const continues = labels?.cells[0] === "" || labels?.cells[0] === header.cells[0];
  const fillsGap = header.cells.includes("", 1) && !labels?.cells.some(isMissing);
  if (!((spans && continues) || fillsGap) || !labels || !data?.cells.some(isValue)) return undefined;
  if (labels.cells.some((cell) => isValue(cell) && !isYear(cell))) return undefined;
  const cells = labels.cells.map((label, at) => {
    const over =
      label === "" ? header.cells[at] : header.cells.slice(0, at + 1).findLast((cell) => cell !== "");
    return [...new Set([over, label])].join(" ").trim();
  });
  return { number: labels.number, cells };
}

/** Words such as "kg" over columns of numbers, and nothing over the others. */
function isUnits({ cells }: Row, next: Row | undefined): boolean {
  const isUnit = (cell: Cell, at: number) =>
    !isValue(cell) && `${cell}`.length <= 12 && isValue(next?.cells[at]);
  return cells.every((cell, at) => isMissing(cell) || isUnit(cell, at));
}

/** Where the footnotes start: lone cells at the end, set apart by an empty row or by their form. */
function footerStart(rows: readonly Row[], width: number): number {
  const start = rows.findLastIndex((row) => filledCells(row).length > 1) + 1;
  if (width < 2 || start === 0) return rows.length;
  const found = rows.findIndex((row, at) => {
    const before = rows[at - 1];
    if (at < start || !before) return false;
    return (
      row.number > before.number + 1 ||
      isTotal(before) ||
      /^[#*]|\p{L}(?:: |：)/u.test(`${filledCells(row)[0]}`)
    );
  });
  return found < 0 ? rows.length : found;
}

/** Where another table starts: after an empty row, with a row of words over numbers or dates. */
function nextTableStart(rows: readonly Row[]): number {
  const isWide = (row: Row) => filledCells(row).length > 1;
  for (let at = 2; at < rows.length - 1; at++) {
    const [earlier, last, row] = [rows[at - 2], rows[at - 1], rows[at]] as [Row, Row, Row];
    if (row.number === last.number + 1 || last.number > earlier.number + 1) continue;
    const ahead = rows.slice(at, at + TITLE_ROWS + 2);
    const [labels, data] = ahead.slice(Math.max(0, ahead.findIndex(isWide)));
    if (!labels || !isWide(labels) || filledCells(labels).some((cell) => isValue(cell) || isMissing(cell)))
      continue;
    if (data?.cells.some((cell, column) => isValue(cell) && labels.cells[column])) return at;
  }
  return rows.length;
}

export const rowsIn = (grid: readonly (readonly Cell[])[]): Row[] =>
  grid.map((cells, at) => ({ number: at + 1, cells })).filter((row) => reach(row) >= 0);

export function layOut(rows: readonly Row[]): Layout {
  const start = firstTableRow(rows);
  const first = rows[start];
  const top = first && !isData(first, rows[start + 1]) ? first : undefined;
  const joined = top && withSubheader(top, rows.slice(start + 1, start + 3));
  const header = joined ?? top;
  const repeatsHeader = ({ cells }: Row) => header?.cells.every((label, at) => label === (cells[at] ?? ""));
  const rest = rows.slice(start + (joined ? 2 : top ? 1 : 0)).filter((row) => !repeatsHeader(row));
  const below = rest.splice(nextTableStart(rest));
  const sums = sumsAmong(rest);
  const end = footerStart(rest, first ? filledCells(first).length : 0);
  // A firm may be called Total, so amid the rows only a line that adds up or has gaps counts as one.
  const isSum = (row: Row, at: number) =>
    sums.has(row) ||
    (isTotal(row) && (at === end - 1 || filledCells(row).length < filledCells(first ?? row).length));
  const { body = [], aside = [] } = Object.groupBy(rest, (row, at) =>
    at >= end || isSum(row, at) || (at === 0 && header && isUnits(row, rest[1])) ? "aside" : "body",
  );
  return { above: rows.slice(0, start), header, body, aside, below };
}
