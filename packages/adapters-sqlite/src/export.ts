import { createReadStream } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { type StoreEntry, unescapeId } from "@greenroom/core";
import { listFiles } from "./files.ts";
import { LAST_POSITION } from "./queries.ts";
import { unpackTerms } from "./terms.ts";

interface Named {
  readonly tenant: string;
  readonly name: string;
  readonly id: string;
}

const NEWLINE = 10;

function* rows<Row>(db: DatabaseSync, select: string): Iterable<Row & Named> {
  for (const row of db.prepare(select).iterate() as Iterable<unknown> as Iterable<Row & Named>) {
    yield { ...row, tenant: unescapeId(row.tenant), name: unescapeId(row.name), id: unescapeId(row.id) };
  }
}

function* records(db: DatabaseSync): Iterable<StoreEntry> {
  const select =
    "SELECT tenant, name, id, version, listed, value FROM records JOIN names ON number = collection";
  for (const { name, listed, value, ...row } of rows<{ version: number; listed: string; value: string }>(
    db,
    select,
  )) {
    const entries: [string, number][] = JSON.parse(listed);
    const indexes = entries.map(([key, order]) => ({ key: unescapeId(key), order }));
    yield { op: "record", ...row, collection: name, indexes, value: JSON.parse(value) };
  }
}

function* logs(db: DatabaseSync): Iterable<StoreEntry> {
  const select = `
    SELECT tenant, name, id, key & ${LAST_POSITION} AS seq, value
    FROM log_entries JOIN names ON number = log ORDER BY key`;
  for (const { name, value, ...row } of rows<{ seq: number; value: string }>(db, select)) {
    yield { op: "append", ...row, log: name, value: JSON.parse(value) };
  }
}

function* searchEntries(db: DatabaseSync): Iterable<StoreEntry> {
  const select = `
    SELECT tenant, name, id, audience, body FROM search_entries JOIN names ON number = owner
    WHERE body NOT NULL ORDER BY key`;
  for (const { name, audience, body, ...row } of rows<{ audience: string; body: string | Uint8Array }>(
    db,
    select,
  )) {
    const entry = { ...row, index: name, audience: JSON.parse(audience) };
    yield typeof body === "string"
      ? { op: "index", ...entry, terms: unpackTerms(body) }
      : { op: "vector", ...entry, vector: new Float32Array(body.slice().buffer) };
  }
}

async function fileEntry(path: string): Promise<StoreEntry> {
  let head = Buffer.alloc(0);
  for await (const chunk of createReadStream(path)) {
    head = Buffer.concat([head, chunk]);
    if (chunk.includes(NEWLINE)) break;
  }
  const start = head.indexOf(NEWLINE) + 1;
  const [tenant, id] = JSON.parse(head.toString("utf8", 0, start));
  return { op: "file", tenant, id, bytes: createReadStream(path, { start }) };
}

/** Everything in every scope, a row at a time. Nothing may write to the store meanwhile. */
export async function* exportEntries(db: DatabaseSync): AsyncIterable<StoreEntry> {
  yield* records(db);
  yield* logs(db);
  yield* searchEntries(db);
  const folder = `${db.location()}-files`;
  for (const name of await listFiles(folder)) yield await fileEntry(join(folder, name));
}
