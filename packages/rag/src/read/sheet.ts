import { parse as parsePath } from "node:path";
import { clip, GreenroomError } from "@greenroom/core";
import { DOCUMENT_LIMITS } from "../limits.ts";
import { type Cell, survey, typed, untyped } from "../tables/columns.ts";
import { type Conventions, conventionsOf, refuseYearFirst, settle } from "../tables/conventions.ts";
import { filledCells, type Layout, layOut, type Row, rowsIn } from "../tables/layout.ts";
import { splitSides, usedColumns } from "../tables/side-by-side.ts";
import { createNamer, sqlName, type Table, type Value } from "../tables/table.ts";
import type { Content, DocumentFile, Section } from "./document.ts";
import { tooLarge } from "./refusals.ts";

export type { Cell };

export interface Sheet {
  /** Absent in a file that is one table. */
  readonly name?: string;
  readonly rows: readonly (readonly Cell[])[];
  readonly formats?: readonly Row["formats"][];
  readonly separator?: string;
}

const MOST_WARNINGS = 10;
const SAMPLE_ROWS = 3;
const SAMPLE_LENGTH = 60;

/** A cell past the last header means that a separator inside a value has shifted its neighbours. */
export function refuseShifted(fileName: string, { header, body }: Layout, separator: string): void {
  const width = header?.cells.length ?? Number.POSITIVE_INFINITY;
  const row = body.find(({ cells }) => cells.length > width && cells.slice(width).some(Boolean));
  if (!row) return;
  throw new GreenroomError("ambiguous_document", {
    message: `Row ${row.number} of "${fileName}" has ${row.cells.length} cells, but its header has ${width}.`,
    hint: `Put quotes around values that contain ${JSON.stringify(separator)}, or give every column a header.`,
  });
}

function surveyTable({ name, separator }: Sheet, layout: Layout, file: DocumentFile) {
  const { header, body } = layout;
  if (separator) refuseShifted(file.name, layout, separator);
  const used = usedColumns(header ? [header, ...body] : body);
  const { tableColumns } = DOCUMENT_LIMITS;
  if (used.length > tableColumns) throw tooLarge(file.name, `has a table of over ${tableColumns} columns`);
  const columns = used.map((at) => {
    const cells = body.map((row) => row.cells[at] ?? "");
    const label = String(header?.cells[at] ?? "").replace(/\s+/g, " ");
    return { at, label, cells, found: survey(cells, label, file) };
  });
  return { name, layout, columns };
}

type Surveyed = ReturnType<typeof surveyTable>;

function surveySheet(sheet: Sheet, file: DocumentFile): Surveyed[] {
  const { sheetTables } = DOCUMENT_LIMITS;
  const tables: Surveyed[] = [];
  const blocks: (readonly Row[])[] = [rowsIn(sheet.rows, sheet.formats)];
  for (let rows = blocks.shift(); rows; rows = blocks.shift()) {
    if (tables.length + blocks.length >= sheetTables)
      throw tooLarge(file.name, `has over ${sheetTables} tables in one sheet`);
    const sides = splitSides(rows);
    if (sides) {
      blocks.unshift(...sides);
      continue;
    }
    const layout = layOut(rows);
    tables.push(surveyTable(sheet, layout, file));
    if (layout.below.length > 0) blocks.unshift(layout.below);
  }
  return tables;
}

/** Each row names its columns, so that a passage cut from the middle still makes sense. */
function toSection({ name, layout: { above, header, body, aside }, columns }: Surveyed): Section {
  const labels = new Map(columns.map(({ at, label }) => [at, label && `${clip(label, SAMPLE_LENGTH)}: `]));
  const written = ({ cells, formats }: Row, before?: typeof labels) =>
    cells
      .flatMap((cell, at) => (cell === "" ? [] : `${before?.get(at) ?? ""}${formats?.[at]?.text || cell}`))
      .join(" | ");
  const plain = (row: Row) => written(row);
  const labelled = (row: Row) => written(row, labels);
  const after = aside.map((row) => (filledCells(row).length > 1 ? labelled(row) : plain(row)));
  const lines = [...[...above, ...(header ? [header] : [])].map(plain), ...body.map(labelled), ...after];
  return { text: lines.join("\n\n"), headings: name ? [name] : [] };
}

function toTable(name: string, sheet: Surveyed, conventions: Conventions, file: DocumentFile): Table {
  const { body } = sheet.layout;
  const where = sheet.name ? `sheet "${sheet.name}" of "${file.name}"` : `"${file.name}"`;
  const unique = createNamer();
  const columns = sheet.columns.flatMap(({ label, cells, found }, at) => {
    const column = { name: unique(sqlName(label, `column_${at + 1}`)), label: clip(label, 200) };
    const cellAt = (row: number) =>
      `"${cells[row]}" in row ${body[row]?.number} (${column.name}) of ${where}`;
    const values = found && settle(found, conventions, cellAt);
    if (!values) return [{ ...column, ...untyped(cells) }];
    if (found.kind === "date" && !file.dateOrder) refuseYearFirst(cells, values, cellAt);
    const main = { ...column, ...typed(found, values) };
    if (found.remarks.size === 0) return [main];
    const remarks = untyped(cells.map((_, row) => found.remarks.get(row) ?? ""));
    return [main, { ...column, name: unique(`${column.name}_note`), ...remarks }];
  });
  const rows = body.map((_, row) => columns.map(({ values }) => values[row] ?? null));
  const shorten = (value: Value) => (typeof value === "string" ? clip(value, SAMPLE_LENGTH) : value);
  return {
    name,
    columns: columns.map(({ values: _, ...column }) => column),
    rowCount: rows.length,
    sample: rows.slice(0, SAMPLE_ROWS).map((row) => row.map(shorten)),
    data: new TextEncoder().encode(JSON.stringify(rows)),
  };
}

/** Columns that SQL will not see as their author meant them. */
const warningsOf = ({ columns }: Surveyed): string[] =>
  columns.flatMap(({ label, found }) => {
    if (!found) return [];
    const { kind, readings, remarks } = found;
    const column = `Column "${clip(label, SAMPLE_LENGTH)}"`;
    if (!readings.first && !readings.second)
      return `${column} mixes ways of writing a ${kind}, and is kept as text.`;
    return remarks.size
      ? `${column} has words for a ${kind} in ${remarks.size} of its rows. They are in a note column.`
      : [];
  });

/** Where a sheet holds more than one table and its title, or a row may be a total. */
function layoutWarnings(
  { name, layout: { above, header, totals }, columns }: Surveyed,
  before: Surveyed | undefined,
): string[] {
  const isWide = (row: Row) => filledCells(row).length > 1;
  const where = name ? ` of "${name}"` : "";
  const leftOut = `Rows ${above[0]?.number} to ${above.at(-1)?.number}${where} can be searched, but are not in the table.`;
  const start = `Row ${header?.number}${where}, from "${clip(columns[0]?.label ?? "", SAMPLE_LENGTH)}" on,`;
  return [
    ...(above.filter(isWide).length > 1 ? [leftOut] : []),
    ...(header && before && before.name === name ? [`${start} is read as the header of another table.`] : []),
    ...totals.unlabelled.map((row) =>
      totals.rows.has(row)
        ? `Row ${row.number}${where} adds up other rows, and is left out of the table as their total.`
        : `Row ${row.number}${where} equals the sum of the others, but is kept. If it is their total, label it "Total".`,
    ),
  ];
}

/** Each sheet as text to search and as a typed table to query. */
export function readSheets(sheets: readonly Sheet[], file: DocumentFile): Content {
  const surveyed = sheets
    .flatMap((sheet) => surveySheet(sheet, file))
    .filter(({ columns }) => columns.length);
  const surveys = surveyed.flatMap(({ columns }) => columns.flatMap(({ found }) => found ?? []));
  const conventions = conventionsOf(surveys, file);
  const tabular = surveyed.filter(({ layout }) => layout.body.length > 0);
  const stem = parsePath(file.name).name;
  const unique = createNamer();
  const hasSheets = tabular.some(({ name }) => name !== tabular[0]?.name);
  const nameOf = ({ name }: Surveyed) => unique(sqlName(hasSheets ? `${stem} ${name}` : stem, "sheet"));
  const tables = tabular.map((sheet, at): Table => {
    const warnings = [...layoutWarnings(sheet, tabular[at - 1]), ...warningsOf(sheet)].slice(
      0,
      MOST_WARNINGS,
    );
    return { ...toTable(nameOf(sheet), sheet, conventions, file), ...(warnings.length > 0 && { warnings }) };
  });
  return {
    sections: surveyed.map(toSection),
    warnings: tables.flatMap(({ warnings = [] }) => warnings).slice(0, MOST_WARNINGS),
    tables,
  };
}
