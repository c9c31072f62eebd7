import {
  checkVector,
  escapeId,
  GreenroomError,
  unescapeId,
  unitScale,
  type VectorEntry,
  type VectorStore,
} from "@greenroom/core";
import type { Sql } from "./database.ts";
import { keyOf, numberOf, sqlLimit } from "./keys.ts";

/** @limit Dimensions of a vector in Postgres, as pgvector allows */
const MOST_DIMENSIONS = 16_000;

const ownerOf = (tenant: string, index: string) => keyOf("vectors", tenant, index);
const readersOf = (owner: string, audience: readonly string[]) => audience.map((key) => keyOf(owner, key));

function toDirection(vector: Float32Array): string {
  const scale = unitScale(vector);
  // Nine digits are all that a 32-bit float holds.
  return `[${Array.from(vector, (number) => (number * scale).toPrecision(9))}]`;
}

/** `locked` is false only where the caller has the whole table locked. */
export async function putVectors(
  sql: Sql,
  { tenant, index, locked = true }: { tenant: string; index: string; locked?: boolean },
  entries: readonly VectorEntry[],
): Promise<void> {
  const first = entries[0]?.vector;
  if (!first) return;
  for (const { vector } of entries) checkVector(vector, first.length);
  if (first.length > MOST_DIMENSIONS) {
    throw new GreenroomError("too_large", {
      message: `A vector has ${first.length} dimensions, and pgvector holds up to ${MOST_DIMENSIONS}.`,
      hint: "Ask the embedder for fewer.",
    });
  }
  const owner = ownerOf(tenant, index);
  const rows = Array.from(new Map(entries.map((entry) => [entry.id, entry])).values(), (entry) => [
    keyOf(owner, entry.id),
    escapeId(entry.id),
    `{${readersOf(owner, entry.audience)}}`,
    toDirection(entry.vector),
  ]);
  const [stored] = await sql.query<{ dimensions: number }>(
    `SELECT ${sql.schema}.put_vectors($1, $2, $3, $4) AS dimensions`,
    [owner, locked ? [numberOf(owner)] : [], first.length, JSON.stringify(rows)],
  );
  checkVector(first, stored?.dimensions);
}

export function vectorStore(sql: Sql, tenant: string): VectorStore {
  async function remove(index: string, ids?: readonly string[]): Promise<void> {
    const owner = ownerOf(tenant, index);
    const keys = ids?.map((id) => keyOf(owner, id));
    await sql.query(`SELECT ${sql.schema}.remove_vectors($1, $2, $3)`, [owner, numberOf(owner), keys]);
  }
  return {
    upsert: (index, entries) => putVectors(sql, { tenant, index }, entries),
    remove,
    drop: (index) => remove(index),
    async search(index, { vector, audience, limit }) {
      checkVector(vector);
      const owner = ownerOf(tenant, index);
      const [head, ...rows] = await sql.query<{ dimensions: number | null; match: string; score: number }>(
        `SELECT * FROM ${sql.schema}.nearest($1, $2, $3, $4, $5)`,
        [owner, readersOf(owner, audience), toDirection(vector), vector.length, sqlLimit(limit)],
      );
      checkVector(vector, head?.dimensions ?? undefined);
      return rows.map(({ match, score }) => ({ id: unescapeId(match), score }));
    },
  };
}
