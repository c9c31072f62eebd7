import { GreenroomError } from "@greenroom/core";
import type { Cell, Convention, Survey } from "./columns.ts";
import { readDate, withYearFirst } from "./dates.ts";
import type { TableOptions, Value } from "./table.ts";

export type Conventions = Record<Survey["kind"], Convention | undefined>;

const HINTS: Record<Survey["kind"], string> = {
  number: 'Say which mark is the decimal one, with `decimal` set to "." or ",".',
  date: 'Say which part comes first, with `dateOrder` set to "dmy", "mdy" or "ymd".',
};

const CHOSEN: Partial<Record<string, Convention>> = {
  ".": "first",
  ",": "second",
  dmy: "first",
  mdy: "second",
};

function ambiguous(kind: Survey["kind"], cell: string, ...readings: (Value | undefined)[]): GreenroomError {
  const meanings = readings.map((value) => String(value).replace(" 00:00:00", "")).join(" or ");
  return new GreenroomError("ambiguous_document", {
    message: `${cell} is ambiguous: it may mean ${meanings}.`,
    hint: HINTS[kind],
  });
}

/** The one convention that the file's unambiguous columns of this kind follow. */
function shownBy(surveys: readonly Survey[], kind: Survey["kind"]): Convention | undefined {
  const shown = new Set<Convention>();
  for (const { readings } of surveys.filter((survey) => survey.kind === kind)) {
    if (!readings.first !== !readings.second) shown.add(readings.first ? "first" : "second");
  }
  return shown.size === 1 ? [...shown][0] : undefined;
}

/** What decides a column that could be read both ways: the caller, then the file's other columns. */
export const conventionsOf = (
  surveys: readonly Survey[],
  { decimal, dateOrder }: TableOptions,
): Conventions => ({
  number: CHOSEN[decimal ?? ""] ?? shownBy(surveys, "number"),
  date: CHOSEN[dateOrder ?? ""] ?? shownBy(surveys, "date"),
});

/** A column's values, or undefined if no one convention reads them all. `cellAt` quotes and places a cell. */
export function settle(
  { kind, readings }: Survey,
  conventions: Conventions,
  cellAt: (row: number) => string,
): Value[] | undefined {
  const { first, second } = readings;
  if (!first || !second) return first ?? second;
  const row = first.findIndex((value, at) => value !== second[at]);
  const convention = row < 0 ? "first" : conventions[kind];
  if (convention) return readings[convention];
  throw ambiguous(kind, cellAt(row), first[row], second[row]);
}

const countYears = (dates: readonly Value[]) => new Set(dates.map((date) => `${date}`.slice(0, 4))).size;

/** Refuses dates such as 24/01/05 if, read with the year first, they all exist and fall in no more years. */
export function refuseYearFirst(
  cells: readonly Cell[],
  dates: readonly Value[],
  cellAt: (row: number) => string,
): void {
  const others: Value[] = [];
  for (const [row, cell] of cells.entries()) {
    const spelledOut = withYearFirst(cell);
    const other = dates[row] ? spelledOut !== cell && readDate(spelledOut)?.first : null;
    if (other === undefined || other === false) return;
    others.push(other);
  }
  const row = others.findIndex((other, at) => other !== dates[at]);
  if (row < 0 || countYears(others) > countYears(dates)) return;
  throw ambiguous("date", cellAt(row), dates[row], others[row]);
}
