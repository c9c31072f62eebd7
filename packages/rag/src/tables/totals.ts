import { TOTAL_IN_LABEL, TOTAL_LABEL } from "../locale.ts";
import { type Cell, isMissing } from "./columns.ts";
import type { Row } from "./layout.ts";
import { readNumber } from "./numbers.ts";

/** For each column, a sum with a decimal point and one with a decimal comma. */
type Sums = { first: number; second: number }[];

/** A total of rounded figures may be off by this share. */
const ROUNDING = 0.001;

/** A label such as "Total" followed by nothing but numbers. */
export function isTotal({ cells }: Row): boolean {
  if (!TOTAL_LABEL.test(`${cells.find((cell) => cell !== "")}`)) return false;
  const others = cells.filter((cell) => !isMissing(cell)).slice(1);
  return others.length > 0 && others.every((cell) => readNumber(cell));
}

const namesTotal = ({ cells }: Row) =>
  cells.some((cell) => typeof cell === "string" && TOTAL_IN_LABEL.test(cell));

function add(sums: Sums, cells: readonly Cell[]): void {
  for (const [at, cell] of cells.entries()) {
    const { first = 0, second = 0 } = readNumber(cell) ?? {};
    sums[at] = { first: first + (sums[at]?.first ?? 0), second: second + (sums[at]?.second ?? 0) };
  }
}

/** Half of its numbers are enough, since a row of totals may also hold an average. */
function addsUp({ cells }: Row, sums: Sums): boolean {
  const isNear = (value = 0, sum = 0) => value !== 0 && Math.abs(value - sum) <= ROUNDING * Math.abs(sum);
  const verdicts = cells.flatMap((cell, at) => {
    const { first, second } = readNumber(cell) ?? {};
    return first || second ? isNear(first, sums[at]?.first) || isNear(second, sums[at]?.second) : [];
  });
  return verdicts.includes(true) && 2 * verdicts.filter(Boolean).length >= verdicts.length;
}

/** Rows such as "North Total" whose numbers add up the rows since the last such one, or all of them. */
export function sumsAmong(rows: readonly Row[]): Set<Row> {
  const found = new Set<Row>();
  const all: Sums = [];
  let group: Sums = [];
  let count = 0;
  for (const row of rows.slice(0, rows.findLastIndex(namesTotal) + 1)) {
    // A product called Total Gym may well cost the same as the one row above it.
    const mayBeSum = namesTotal(row) && (count !== 1 || isTotal(row) || row.cells.includes(""));
    if (mayBeSum && (addsUp(row, group) || addsUp(row, all))) {
      found.add(row);
      [group, count] = [[], 0];
    } else {
      for (const sums of [all, group]) add(sums, row.cells);
      count++;
    }
  }
  return found;
}
