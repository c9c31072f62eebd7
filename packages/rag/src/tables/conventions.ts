import { GreenroomError } from "@greenroom/core";
import type { Convention, Survey } from "./columns.ts";
import type { TableOptions, Value } from "./table.ts";

export type Conventions = Record<Survey["kind"], Convention | undefined>;

const HINTS: Record<Survey["kind"], string> = {
  number: 'Say which mark is the decimal one, with `decimal` set to "." or ",".',
  date: 'Say whether the day or the month comes first, with `dateOrder` set to "dmy" or "mdy".',
};

/** The one convention that the file's unambiguous columns of this kind follow. */
function shownBy(surveys: readonly Survey[], kind: Survey["kind"]): Convention | undefined {
  const shown = new Set<Convention>();
  for (const { readings } of surveys.filter((survey) => survey.kind === kind)) {
    if (!readings.first !== !readings.second) shown.add(readings.first ? "first" : "second");
  }
  return shown.size === 1 ? [...shown][0] : undefined;
}

/** What decides a column that could be read both ways: the caller, then the file's other columns. */
export function conventionsOf(
  surveys: readonly Survey[],
  { decimal, dateOrder }: TableOptions,
  separator: string | undefined,
): Conventions {
  // Where the comma is the decimal mark, spreadsheets separate with something else.
  const bySeparator = separator === "," ? "first" : undefined;
  return {
    number: decimal ? (decimal === "." ? "first" : "second") : (shownBy(surveys, "number") ?? bySeparator),
    date: dateOrder ? (dateOrder === "dmy" ? "first" : "second") : shownBy(surveys, "date"),
  };
}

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
  const [one, other] = [first[row], second[row]].map((value) => String(value).replace(" 00:00:00", ""));
  throw new GreenroomError("ambiguous_document", {
    message: `${cellAt(row)} is ambiguous: it may mean ${one} or ${other}.`,
    hint: HINTS[kind],
  });
}
