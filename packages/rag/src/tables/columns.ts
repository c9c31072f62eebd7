import { MISSING } from "../locale.ts";
import { readDate } from "./dates.ts";
import { type Readings, readNumber } from "./numbers.ts";
import type { Column, Value } from "./table.ts";

/** A spreadsheet's own numbers stay numbers. An empty cell is `""`. */
export type Cell = string | number;
export type Convention = "first" | "second";

/** A column of numbers or dates, as each convention would read it. A convention that fails a cell is absent. */
export interface Survey {
  readonly kind: "number" | "date";
  readonly readings: Partial<Record<Convention, Value[]>>;
  readonly unit: string | undefined;
  /** Words that stand in place of a value, such as "TBD", by row. */
  readonly remarks: ReadonlyMap<number, string>;
}

/** Past this share of words among its values, a column is text. */
const MOST_REMARKS = 1 / 3;

const isMissing = (cell: Cell) => typeof cell === "string" && (!cell || MISSING.has(cell.toLowerCase()));

function surveyAs(
  kind: Survey["kind"],
  read: (cell: Cell) => Readings<Value> | undefined,
  cells: readonly Cell[],
): Survey | undefined {
  const readings: Survey["readings"] = { first: [], second: [] };
  const remarks = new Map<number, string>();
  let unit: string | undefined;
  let count = 0;
  for (const [row, cell] of cells.entries()) {
    const hasDigit = typeof cell === "number" || /\p{Nd}/u.test(cell);
    const found = hasDigit && cell !== "#DIV/0!" ? read(cell) : null;
    if (found === undefined || (found?.unit && unit && found.unit !== unit)) return undefined;
    if (found) count++;
    else if (!isMissing(cell)) remarks.set(row, String(cell));
    unit ??= found?.unit;
    for (const convention of ["first", "second"] as const) {
      const value = found ? found[convention] : null;
      if (value === undefined) readings[convention] = undefined;
      else readings[convention]?.push(value);
    }
    if (remarks.size > cells.length * MOST_REMARKS) return undefined;
  }
  const isTyped = count > 0 && remarks.size <= (count + remarks.size) * MOST_REMARKS;
  return isTyped ? { kind, readings, unit, remarks } : undefined;
}

/** Undefined if the column holds neither numbers nor dates. */
export const survey = (cells: readonly Cell[]): Survey | undefined =>
  surveyAs("number", readNumber, cells) ?? surveyAs("date", readDate, cells);

export interface Typed extends Pick<Column, "type" | "unit"> {
  readonly values: readonly Value[];
}

export function typed({ kind, unit }: Survey, values: readonly Value[]): Typed {
  if (kind === "number") {
    const isWhole = values.every((value) => value === null || Number.isSafeInteger(value));
    return { type: isWhole ? "integer" : "real", values, ...(unit && { unit }) };
  }
  if (values.some((value) => value && !String(value).endsWith("00:00:00")))
    return { type: "datetime", values };
  return { type: "date", values: values.map((value) => value && String(value).slice(0, 10)) };
}

export function untyped(cells: readonly Cell[]): Typed {
  const flagOf = (cell: Cell) => ["false", "true"].indexOf(String(cell).toLowerCase());
  const isFlag = (cell: Cell) => flagOf(cell) >= 0;
  if (cells.every((cell) => isFlag(cell) || isMissing(cell)) && cells.some(isFlag)) {
    return { type: "boolean", values: cells.map((cell) => (isFlag(cell) ? flagOf(cell) : null)) };
  }
  return { type: "text", values: cells.map((cell) => String(cell) || null) };
}
