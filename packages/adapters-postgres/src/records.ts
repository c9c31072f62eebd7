import { escapeId, mergeListings, type RecordQuery, type RecordReader, unescapeId } from "@greenroom/core";
import { createBatches } from "./batches.ts";
import { type Sql, WITH_EXACT_FLOATS } from "./database.ts";
import { listKey, recordKey, sqlLimit } from "./keys.ts";

interface Row {
  readonly version: number;
  readonly value: string;
}

interface Listed extends Row {
  readonly asked: number;
  readonly order: number;
  readonly id: string;
}

type Find = ReturnType<typeof toFind>;

const MOST_ROWS_AT_ONCE = 2_000;
/** An escaped id has no character this high. */
const AFTER_EVERY_ID = "\u{10ffff}";

/** Bounds go as text, since JSON has no Infinity. */
function toFind(lists: string[], { min = -Infinity, max = Infinity, after, descending, limit }: RecordQuery) {
  const resumes = after && (descending ? after.order <= max : after.order >= min);
  const edge = descending ? [max, AFTER_EVERY_ID] : [min, ""];
  // No stored id lies between an id and that id followed by \x01.
  const [start, id] = resumes ? [after.order, escapeId(after.id) + (descending ? "" : "\x01")] : edge;
  const finish = descending ? min : max;
  return { lists, descending, start: `${start}`, start_id: id, finish: `${finish}`, most: sqlLimit(limit) };
}

async function getAll(sql: Sql, requests: readonly string[][]): Promise<(Row | undefined)[][]> {
  const rows = await sql.query<Row & { key: string }>(
    `SELECT key, version, value FROM ${sql.schema}.records WHERE key = ANY ($1::uuid[])`,
    [[...new Set(requests.flat())]],
  );
  const byKey = new Map(rows.map((row) => [row.key.replaceAll("-", ""), row]));
  return requests.map((keys) => keys.map((key) => byKey.get(key)));
}

async function findAll(sql: Sql, finds: readonly Find[]): Promise<Listed[][]> {
  const queries = JSON.stringify(finds.map((find, asked) => ({ ...find, asked })));
  const rows = await sql.query<Listed>(`SELECT * FROM ${sql.schema}.find_all($1) ${WITH_EXACT_FLOATS}`, [
    queries,
  ]);
  const byQuery = Map.groupBy(rows, ({ asked }) => asked);
  return finds.map((_, asked) => byQuery.get(asked) ?? []);
}

/** Concurrent gets, of any scope, share one round trip, and so do concurrent finds. */
export function createRecords(sql: Sql) {
  const gets = createBatches(
    (requests: string[][]) => getAll(sql, requests),
    (keys) => keys.length / MOST_ROWS_AT_ONCE,
  );
  const finds = createBatches(
    (requests: Find[]) => findAll(sql, requests),
    ({ most }) => most / MOST_ROWS_AT_ONCE,
  );
  const reader = (tenant: string): RecordReader => ({
    async get(collection, ids) {
      const rows = ids.length > 0 ? await gets.add(ids.map((id) => recordKey(tenant, collection, id))) : [];
      return ids.map((id, at) => {
        const row = rows[at];
        return row && { id, version: row.version, value: JSON.parse(row.value) };
      });
    },
    async find(collection, query) {
      const lists = query.keys.map((key) => listKey(tenant, collection, key));
      const rows = lists.length > 0 ? await finds.add(toFind(lists, query)) : [];
      const found = rows.map(({ id, version, value, order }) => [
        { id: unescapeId(id), version, value: JSON.parse(value), order },
      ]);
      return mergeListings(found, query);
    },
  });
  return { reader, settled: () => Promise.all([gets.settled(), finds.settled()]) };
}
