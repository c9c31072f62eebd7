import { DatabaseSync, type SQLOutputValue, type StatementSync } from "node:sqlite";
import { GreenroomError } from "@greenroom/core";
import { type Column, rowsOf, type Table, type Value } from "./table.ts";

// This module runs in the sandbox: nothing can interrupt SQLite but the end of its process.

export interface Load {
  /** Names this set of tables. */
  readonly key: string;
  readonly tables: readonly Pick<Table, "name" | "columns" | "data">[];
}

export interface Select {
  readonly key: string;
  readonly sql: string;
  readonly maxRows: number;
}

export interface Selected {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Value[])[];
  /** More rows matched than are given. */
  readonly truncated: boolean;
  /** The tables that the query read. */
  readonly tables: readonly string[];
}

const KEPT_DATABASES = 4;
/** @limit Characters of a SQL result as JSON, which is then `truncated` */
const RESULT_LENGTH = 256_000;
const BLANK = /\s+|--.*|\/\*[\s\S]*?\*\//g;

const SQL_TYPES: Record<Column["type"], string> = {
  integer: "INTEGER",
  real: "REAL",
  boolean: "INTEGER",
  date: "TEXT",
  datetime: "TEXT",
  text: "TEXT",
};

/** Oldest first. Each holds only the tables that one query named and its reader may see. */
const databases = new Map<string, DatabaseSync>();

export const isLoaded = (key: string): boolean => databases.has(key);

export function load({ key, tables }: Load): void {
  const database = new DatabaseSync(":memory:");
  database.exec("PRAGMA temp_store = MEMORY; BEGIN");
  for (const { name, columns, data } of tables) {
    const declared = columns.map((column) => `"${column.name}" ${SQL_TYPES[column.type]}`);
    database.exec(`CREATE TABLE "${name}" (${declared})`);
    const insert = database.prepare(`INSERT INTO "${name}" VALUES (${columns.map(() => "?")})`);
    for (const row of rowsOf(data)) insert.run(...row);
  }
  database.exec("COMMIT; PRAGMA query_only = ON");
  databases.set(key, database);
  for (const [old, stale] of [...databases].slice(0, -KEPT_DATABASES)) {
    stale.close();
    databases.delete(old);
  }
}

const refused = (message: string) =>
  new GreenroomError("not_allowed", { message, hint: "Write one SELECT over the listed tables." });

/** Reads the compiled program rather than the SQL, so no spelling gets past. Node 22 has no authorizer. */
function tablesRead(database: DatabaseSync, sql: string): string[] {
  const listed = database.prepare("SELECT rootpage, name FROM sqlite_schema").all();
  const names = new Map(listed.map(({ rootpage, name }) => [rootpage, String(name)]));
  const read = new Set<string>();
  for (const { opcode, p2, p3 } of database.prepare(`EXPLAIN ${sql}`).all()) {
    if (opcode === "Transaction" && p2 !== 0) throw refused("The tables are read-only.");
    if (opcode !== "OpenRead" && opcode !== "VOpen") continue;
    const name = opcode === "OpenRead" && p3 === 0 && names.get(p2);
    if (!name) throw refused("The query reads something other than the registered tables.");
    read.add(name);
  }
  return [...read];
}

function prepare(database: DatabaseSync, sql: string): StatementSync {
  // Before preparing, since some pragmas act as soon as they are compiled.
  if (!/^\s*(?:select|with|values)\b/i.test(sql.replace(BLANK, " ")))
    throw refused("Only SELECT may be run.");
  const statement = database.prepare(sql);
  const rest = sql.slice(statement.sourceSQL.length).replace(BLANK, "");
  if (/[^;]/.test(rest)) throw refused("Only one statement may be run.");
  statement.setReadBigInts(true);
  statement.setReturnArrays(true);
  return statement;
}

function toValue(value: SQLOutputValue): Value {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  // Sums of decimals are off in the last binary digit.
  if (typeof value === "number") return Number.isFinite(value) ? Number(value.toPrecision(15)) : null;
  return typeof value === "string" || value === null ? value : `(${value.length} bytes)`;
}

function fetchRows(statement: StatementSync, maxRows: number): Pick<Selected, "rows" | "truncated"> {
  const rows: Value[][] = [];
  let length = 0;
  for (const found of statement.iterate()) {
    const row = Object.values(found).map(toValue);
    length += JSON.stringify(row).length;
    if (rows.length === maxRows || length > RESULT_LENGTH) return { rows, truncated: true };
    rows.push(row);
  }
  return { rows, truncated: false };
}

export function select({ key, sql, maxRows }: Select): Selected {
  const database = databases.get(key) as DatabaseSync;
  try {
    const statement = prepare(database, sql);
    const tables = tablesRead(database, sql);
    return { columns: statement.columns().map(({ name }) => name), ...fetchRows(statement, maxRows), tables };
  } catch (error) {
    if (error instanceof GreenroomError) throw error;
    throw new GreenroomError("invalid_input", {
      message: `The query failed: ${(error as Error).message}.`,
      hint: "Write SQLite's dialect, with the listed names in double quotes and text in single quotes.",
    });
  }
}
