import { DATE_LABEL, MISSING } from "../locale.ts";
import { readDate, spelled, withYearFirst } from "./dates.ts";
import { type Readings, readNumber } from "./numbers.ts";
import type { Column, TableOptions, Value } from "./table.ts";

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

/** "TBD", "about 12" or "<5", but not a code such as "A12". */
const REMARK = /^\P{Nd}*$|^[#~≈<>≤≥]|^\p{Ll}{2,}\.? /u;
/** Spreadsheets count days from here, and write the count when a date cell loses its format. */
const SERIAL = { zero: Date.UTC(1899, 11, 30), least: 18_264, most: 73_050, dayMs: 86_400_000 };

export const isMissing = (cell: Cell) =>
  typeof cell === "string" && (!cell || MISSING.has(cell.toLowerCase()));

function surveyAs(
  kind: Survey["kind"],
  read: (cell: Cell) => Readings<Value> | undefined,
  cells: readonly Cell[],
): Survey | undefined {
  const readings: Survey["readings"] = { first: [], second: [] };
  const remarks = new Map<number, string>();
  let unit: string | undefined;
  let count = 0;
  let hasBareAmount = false;
  for (const [row, cell] of cells.entries()) {
    const found = cell === "" ? null : (read(cell) ?? (REMARK.test(String(cell)) ? null : undefined));
    if (found === undefined || (found?.unit && unit && found.unit !== unit)) return undefined;
    if (found) count++;
    else if (!isMissing(cell)) remarks.set(row, String(cell));
    unit ??= found?.unit;
    hasBareAmount ||= !found?.unit && Number(found?.first ?? found?.second) > 1;
    for (const convention of ["first", "second"] as const) {
      const value = found ? found[convention] : null;
      if (value === undefined) readings[convention] = undefined;
      else readings[convention]?.push(value);
    }
    if (remarks.size > cells.length * MOST_REMARKS) return undefined;
  }
  const isTyped = count > 0 && remarks.size <= (count + remarks.size) * MOST_REMARKS;
  // Beside 5%, a bare 7 may be 7% or 700%.
  return isTyped
    ? { kind, readings: unit === "%" && hasBareAmount ? {} : readings, unit, remarks }
    : undefined;
}

/** A day from 1950 to 2099, as its number. */
function readSerial(cell: Cell): Readings<string> | undefined {
  const days =
    typeof cell === "number" || /^\d{5}(?:[.,]\d+)?$/.test(cell) ? Number(`${cell}`.replace(",", ".")) : 0;
  if (days < SERIAL.least || days > SERIAL.most) return undefined;
  const written = spelled(SERIAL.zero + days * SERIAL.dayMs);
  return { first: written, second: written };
}

/** Undefined if the column holds neither numbers nor dates. */
export function survey(
  cells: readonly Cell[],
  label: string,
  { dateOrder }: TableOptions,
): Survey | undefined {
  const readDay = dateOrder === "ymd" ? (cell: Cell) => readDate(withYearFirst(cell)) : readDate;
  const readLabelled = (cell: Cell) => readDay(cell) ?? readSerial(cell);
  return (
    (DATE_LABEL.test(label) ? surveyAs("date", readLabelled, cells) : undefined) ??
    surveyAs("number", readNumber, cells) ??
    surveyAs("date", readDay, cells)
  );
}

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
  return {
    type: "text",
    values: cells.map((cell) => String(cell).normalize().replaceAll("\xa0", " ") || null),
  };
}
