/** The content of one cell of a table. */
export type Value = string | number | null;

export interface Column {
  /** Its name in SQL. */
  readonly name: string;
  /** Its header, as written. */
  readonly label: string;
  /** A `date` is `YYYY-MM-DD`, a `datetime` adds ` HH:MM:SS`, and a `boolean` is 1 or 0. */
  readonly type: "integer" | "real" | "date" | "datetime" | "boolean" | "text";
  /** The currency that was written with its numbers, or `%`, in which case 12% is 0.12. */
  readonly unit?: string | undefined;
}

/**
 * A table's name, typed columns and size, with a few sample rows.
 *
 * The labels of a header of up to four rows are joined. A new header after an empty row starts another table, such as
 * `sales_2`, and so does an empty column with a table of its own beyond it. A merged cell's words are repeated in
 * each of its rows and columns, but its number counts once unless it begins the row. Times with an offset become UTC,
 * two-digit years run from 1930 to 2029, and numbers of over 15 digits stay text.
 */
export interface TableSchema {
  /** Its name in SQL. */
  readonly name: string;
  readonly columns: readonly Column[];
  readonly rowCount: number;
  /** Its first rows, with long text clipped. */
  readonly sample: readonly (readonly Value[])[];
  /** What may make a count or a sum differ from the file's own, such as a row that was taken for a total. */
  readonly warnings?: readonly string[];
}

export interface Table extends TableSchema {
  /** The rows as JSON, which only the SQL process needs to parse. */
  readonly data: Uint8Array;
}

/** Needed only where a whole file leaves the matter open. */
export interface TableOptions {
  /** The decimal mark: whether 1.234 is a little over one, or over a thousand. */
  readonly decimal?: "." | "," | undefined;
  /** Whether 01/02/2024 is in February (`"dmy"`) or January (`"mdy"`), or 24/01/05 in 2024 (`"ymd"`). */
  readonly dateOrder?: "dmy" | "mdy" | "ymd" | undefined;
}

export const rowsOf = (data: Uint8Array): Value[][] => JSON.parse(new TextDecoder().decode(data));

const NAME_LENGTH = 60;

/** A label as an SQL name: lower case, with only letters, digits and underscores. */
export function sqlName(label: string, fallback: string): string {
  const words = label
    .normalize("NFKC")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [fallback];
  return [...words.join("_").replace(/^(?=\d|sqlite_)/, "_")].slice(0, NAME_LENGTH).join("");
}

/** Gives each name as it is the first time, and then with `_2`, `_3` and so on. */
export function createNamer(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    let free = name;
    let count = counts.get(name) ?? 1;
    while (counts.has(free)) free = `${name}_${++count}`;
    counts.set(free, 1).set(name, count);
    return free;
  };
}
