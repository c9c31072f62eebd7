import {
  checkIndexEntries,
  escapeId,
  type IndexEntry,
  mergeListings,
  type RecordQuery,
  type RecordReader,
  unescapeId,
  type Write,
} from "@greenroom/core";
import type { Connection } from "./connection.ts";
import type { Database } from "./database.ts";
import { readEach, sqlLimit } from "./queries.ts";

type RecordWrite = Extract<Write, { collection: string }>;

interface Row {
  readonly version: number;
  readonly value: string;
}

/** A record keeps a copy of its index entries, so that finding them takes no second B-tree. */
const encodeEntries = (entries: readonly IndexEntry[]): string =>
  JSON.stringify(entries.map(({ key, order }) => [escapeId(key), order]));

function relist(sql: Connection, collection: number, id: string, before: string, after: string): void {
  if (before === after) return;
  const stale = new Map<string, number>(JSON.parse(before));
  const wanted = new Map<string, number>(JSON.parse(after));
  for (const [key, order] of stale) {
    if (wanted.get(key) === order) continue;
    sql.run(
      "DELETE FROM listings WHERE collection = ? AND key = ? AND position = ? AND id = ?",
      ...[collection, key, order, id],
    );
  }
  for (const [key, order] of wanted) {
    if (stale.get(key) !== order)
      sql.run("INSERT INTO listings VALUES (?, ?, ?, ?)", collection, key, order, id);
  }
}

/** False if the write's condition does not hold. */
export function writeRecord(sql: Connection, tenant: string, write: RecordWrite): boolean {
  const name = { tenant, kind: "records", name: write.collection } as const;
  const collection = write.op === "put" ? sql.intern(name) : sql.lookUp(name);
  const id = escapeId(write.id);
  const before = sql.get<{ rowid: number; version: number; listed: string }>(
    "SELECT rowid, version, listed FROM records WHERE collection = ? AND id = ?",
    collection,
    id,
  );
  if (write.ifVersion !== undefined && write.ifVersion !== (before?.version ?? 0)) return false;
  if (write.op === "put") {
    checkIndexEntries(write.collection, write.indexes ?? []);
    const listed = encodeEntries(write.indexes ?? []);
    const value = JSON.stringify(write.value ?? null);
    if (before) {
      const update = "UPDATE records SET version = version + 1, listed = ?, value = ? WHERE rowid = ?";
      sql.run(update, listed, value, before.rowid);
    } else sql.run("INSERT INTO records VALUES (?, ?, 1, ?, ?)", collection, id, listed, value);
    relist(sql, collection, id, before?.listed ?? "[]", listed);
  } else if (write.op === "delete" && before) {
    sql.run("DELETE FROM records WHERE rowid = ?", before.rowid);
    relist(sql, collection, id, before.listed, "[]");
  }
  return true;
}

const listingSql = (past: ">=" | "<", within: "<=" | ">=", direction: "ASC" | "DESC") => `
  SELECT position AS "order", id, version, value FROM listings CROSS JOIN records USING (collection, id)
  WHERE collection = ? AND key = ? AND (position, id) ${past} (?, ?) AND position ${within} ?
  ORDER BY position ${direction}, id ${direction} LIMIT ?`;
const ASCENDING = listingSql(">=", "<=", "ASC");
const DESCENDING = listingSql("<", ">=", "DESC");

/** SQLite sorts blobs after all text. */
const AFTER_EVERY_ID = new Uint8Array(1);

function list(sql: Connection, collection: number, key: string, query: RecordQuery) {
  const { min = -Infinity, max = Infinity, after, descending, limit } = query;
  const resumes = after && (descending ? after.order <= max : after.order >= min);
  const edge = descending ? [max, AFTER_EVERY_ID] : [min, ""];
  // No stored id lies between an id and that id followed by \x01.
  const start = resumes ? [after.order, escapeId(after.id) + (descending ? "" : "\x01")] : edge;
  return sql.all<Row & { order: number; id: string }>(
    descending ? DESCENDING : ASCENDING,
    ...[collection, escapeId(key), ...start, descending ? min : max, sqlLimit(limit)],
  );
}

export const recordReader = (database: Database, tenant: string): RecordReader => ({
  get: (name, ids) =>
    database.read((sql) => {
      const collection = sql.lookUp({ tenant, kind: "records", name });
      return readEach(sql, ids, (id) => {
        const select = "SELECT version, value FROM records WHERE collection = ? AND id = ?";
        const row = sql.get<Row>(select, collection, escapeId(id));
        return row && { id, version: row.version, value: JSON.parse(row.value) };
      });
    }),
  find: (name, query) =>
    database.read((sql) => {
      const collection = sql.lookUp({ tenant, kind: "records", name });
      const listings = readEach(sql, query.keys, (key) => list(sql, collection, key, query));
      return mergeListings(listings, query).map(({ id, version, value, order }) => ({
        id: unescapeId(id),
        version,
        value: JSON.parse(value),
        order,
      }));
    }),
});
