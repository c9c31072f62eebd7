import { GreenroomError, type MoveTarget, type StoreEntry } from "@greenroom/core";
import { commitAll } from "./commit.ts";
import type { Database, Sql } from "./database.ts";
import { writeFile } from "./files.ts";
import { putVectors } from "./vectors.ts";
import { encode } from "./writes.ts";

const TABLES = ["records", "log_entries", "documents", "vectors", "files"];
const PAGE = 500;

type Vector = Extract<StoreEntry, { op: "vector" }>;
type Row = Exclude<StoreEntry, { op: "vector" | "file" }>;

const toRow = (entry: Row): object =>
  entry.op === "record"
    ? { ...encode(entry.tenant, { ...entry, op: "put" }).row, version: entry.version }
    : encode(entry.tenant, entry).row;

async function storePage(sql: Sql, page: readonly (Row | Vector)[]): Promise<void> {
  const rows = page.filter((entry) => entry.op !== "vector");
  const [result] = await commitAll(sql, [JSON.stringify(rows.map(toRow))], []);
  if (!result?.ok) {
    const message = "A log of the source has a gap or a repeated id.";
    throw new GreenroomError("storage_error", { message, hint: "Restore the source from a backup." });
  }
  const vectors = page.filter((entry) => entry.op === "vector");
  for (const group of Map.groupBy(vectors, ({ tenant, index }) => `${tenant} ${index}`).values()) {
    const { tenant, index } = group[0] as Vector;
    await putVectors(sql, { tenant, index, locked: false }, group);
  }
}

async function receive(sql: Sql, moveId: string, entries: AsyncIterable<StoreEntry>): Promise<void> {
  const tables = TABLES.map((table) => `${sql.schema}.${table}`);
  await sql.query(`LOCK ${tables} IN EXCLUSIVE MODE`);
  const used = tables.map((table) => `EXISTS (SELECT FROM ${table})`).join(" OR ");
  const [found] = await sql.query<{ move: string | null; used: boolean }>(
    `SELECT move, ${used} AS used FROM ${sql.schema}.store`,
  );
  if (found?.move === moveId) return;
  if (found?.used) {
    throw new GreenroomError("conflict", {
      message: "The Postgres store already holds data, and two stores cannot be merged.",
      hint: "Move into a new database or schema, before any server starts on it.",
    });
  }
  const page: (Row | Vector)[] = [];
  for await (const entry of entries) {
    if (entry.op === "file") await writeFile(sql, { ...entry, locked: false }, entry.bytes);
    else if (page.push(entry) >= PAGE) await storePage(sql, page.splice(0));
  }
  await storePage(sql, page);
  await sql.query(`UPDATE ${sql.schema}.store SET move = $1`, [moveId]);
  await sql.query(`ANALYZE ${tables}, ${sql.schema}.listings`);
}

export const moveTarget = (database: Database): MoveTarget => ({
  async identity() {
    const [found] = await database.query<{ identity: string }>(
      `SELECT identity FROM ${database.schema}.store`,
    );
    return String(found?.identity);
  },
  receive: (moveId, entries) => database.transaction((sql) => receive(sql, moveId, entries)),
});
