import { escapeId, mergeListings, type RecordQuery, type RecordReader, unescapeId } from "@greenroom/core";
import { type Batches, createBatches } from "./batches.ts";
import type { Sql } from "./database.ts";
import { listKey, recordKey, sqlLimit } from "./keys.ts";
import { ID_PREFIX } from "./schema.ts";

interface Row {
  readonly version: number;
  readonly value: string;
}

type Gets = Batches<readonly string[], (Row | undefined)[]>;

const MOST_KEYS = 500;

/** Concurrent reads by key, of any scope, share one round trip. */
export const createGets = (sql: Sql): Gets =>
  createBatches(
    async (requests) => {
      const rows = await sql.query<Row & { key: string }>(
        `SELECT key, version, value FROM ${sql.schema}.records WHERE key = ANY ($1::uuid[])`,
        [[...new Set(requests.flat())]],
      );
      const byKey = new Map(rows.map((row) => [row.key.replaceAll("-", ""), row]));
      return requests.map((keys) => keys.map((key) => byKey.get(key)));
    },
    (keys) => keys.length / MOST_KEYS,
  );

/** Each list gives its first few from the index, and only the best of all those have their values read. */
function listing(schema: string, { descending, after }: RecordQuery): string {
  const [way, past] = descending ? ["DESC", "<"] : ["ASC", ">"];
  const prefix = `left(id, ${ID_PREFIX})`;
  const resumed = `AND (position, ${prefix}) ${past}= ($5, left($6, ${ID_PREFIX})) AND (position, id) ${past} ($5, $6)`;
  return `
    SELECT position AS "order", best.id, version, value FROM (
      SELECT DISTINCT listed.* FROM unnest($1::uuid[]) AS wanted, LATERAL (
        SELECT position, id, record FROM ${schema}.listings
        WHERE list = wanted AND position BETWEEN $2 AND $3 ${after ? resumed : ""}
        ORDER BY position ${way}, ${prefix} ${way}, id ${way} LIMIT $4
      ) listed ORDER BY position ${way}, id ${way} LIMIT $4
    ) best JOIN ${schema}.records ON key = record`;
}

export const recordReader = (sql: Sql, gets: Gets, tenant: string): RecordReader => ({
  async get(collection, ids) {
    const rows = ids.length > 0 ? await gets.add(ids.map((id) => recordKey(tenant, collection, id))) : [];
    return ids.map((id, at) => {
      const row = rows[at];
      return row && { id, version: row.version, value: JSON.parse(row.value) };
    });
  },
  async find(collection, query) {
    const { keys, min = -Infinity, max = Infinity, after, limit } = query;
    if (keys.length === 0) return [];
    const rows = await sql.query<Row & { order: number; id: string }>(listing(sql.schema, query), [
      keys.map((key) => listKey(tenant, collection, key)),
      ...[min, max, sqlLimit(limit)],
      ...(after ? [after.order, escapeId(after.id)] : []),
    ]);
    const found = rows.map(({ id, version, value, order }) => [
      { id: unescapeId(id), version, value: JSON.parse(value), order },
    ]);
    return mergeListings(found, query);
  },
});
