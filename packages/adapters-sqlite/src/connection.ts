import type { SQLInputValue, StatementSync } from "node:sqlite";
import { escapeId } from "@greenroom/core";
import { openDatabase } from "./open.ts";
import { checkFormat } from "./schema.ts";

const CACHED_NAMES = 20_000;

/** A value for a `?`, or the values of all `:named` parameters. */
type Bound = SQLInputValue | Record<string, SQLInputValue>;

/** What a transaction's work returns to have its writes undone. */
export const UNDO = Symbol("undo");

/** A collection, log or index of one scope. Rows refer to it by number. */
export interface Name {
  readonly tenant: string;
  readonly kind: "records" | "log" | "text" | "vectors";
  readonly name: string;
}

/** An open database. Every method is synchronous, and throws rather than wait for a lock. */
export interface Connection {
  /** The file's real path, which its sidecars are named after. Null in memory. */
  readonly file: string | null;
  get<Row>(sql: string, ...values: Bound[]): Row | undefined;
  all<Row>(sql: string, ...values: Bound[]): Row[];
  /** Gives the number of rows changed. */
  run(sql: string, ...values: Bound[]): number;
  /** The name's number, or 0, which no row has, if nothing was ever written under it. */
  lookUp(name: Name): number;
  /** The name's number, new if need be. Only for use in a write. */
  intern(name: Name): number;
  /** Runs `work` in a transaction, or in a savepoint inside one. Throwing undoes it, as does `UNDO`. */
  transaction<Result>(mode: "DEFERRED" | "IMMEDIATE", work: () => Result): Result;
  inTransaction(): boolean;
  close(): void;
}

export function connect(path: string): Connection {
  const db = openDatabase(path);
  const statements = new Map<string, StatementSync>();
  const numbers = new Map<string, number>();
  let interned = 0;

  function prepare(sql: string): StatementSync {
    if (!statements.has(sql)) statements.set(sql, db.prepare(sql));
    return statements.get(sql) as StatementSync;
  }

  const connection: Connection = {
    file: db.location(),
    get: <Row>(sql: string, ...values: Bound[]) =>
      prepare(sql).get(...(values as SQLInputValue[])) as Row | undefined,
    all: <Row>(sql: string, ...values: Bound[]) => prepare(sql).all(...(values as SQLInputValue[])) as Row[],
    run: (sql, ...values) => Number(prepare(sql).run(...(values as SQLInputValue[])).changes),
    lookUp: (name) => lookUp(connection, numbers, name),
    intern(name) {
      const known = connection.lookUp(name);
      if (known) return known;
      interned++;
      connection.run("INSERT INTO names (tenant, kind, name) VALUES (?, ?, ?)", ...columns(name));
      return connection.lookUp(name);
    },
    transaction(mode, work) {
      const before = interned;
      return transaction(connection, mode, work, () => {
        // A number that was rolled back will go to another name.
        if (interned !== before) numbers.clear();
      });
    },
    inTransaction: () => db.isTransaction,
    close: () => db.close(),
  };
  return connection;
}

const columns = ({ tenant, kind, name }: Name) => [escapeId(tenant), kind, escapeId(name)];

function lookUp(sql: Connection, numbers: Map<string, number>, name: Name): number {
  const key = nameKey(name);
  const cached = numbers.get(key);
  if (cached) return cached;
  const row = sql.get<{ number: number }>(
    "SELECT number FROM names WHERE tenant = ? AND kind = ? AND name = ?",
    ...columns(name),
  );
  if (!row) return 0;
  if (numbers.size >= CACHED_NAMES) numbers.clear();
  numbers.set(key, row.number);
  return row.number;
}

/** Distinct for distinct names, since a tenant holds no space. */
export const nameKey = ({ tenant, kind, name }: Name): string => `${tenant} ${kind} ${name}`;

/** A newer Greenroom may have migrated the file since it was opened. */
function checkStillCurrent(sql: Connection): void {
  if (sql.file)
    checkFormat(sql.file, sql.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0);
}

function transaction<Result>(sql: Connection, mode: string, work: () => Result, onUndo: () => void): Result {
  const nested = sql.inTransaction();
  let kept = false;
  sql.run(nested ? "SAVEPOINT part" : `BEGIN ${mode}`);
  try {
    if (!nested) checkStillCurrent(sql);
    const result = work();
    if (result !== UNDO) sql.run(nested ? "RELEASE part" : "COMMIT");
    kept = result !== UNDO;
    return result;
  } finally {
    if (!kept) onUndo();
    // Some failures, such as a full disk, have already rolled everything back.
    if (!kept && sql.inTransaction()) {
      sql.run(nested ? "ROLLBACK TO part" : "ROLLBACK");
      if (nested) sql.run("RELEASE part");
    }
  }
}
