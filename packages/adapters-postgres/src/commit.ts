import type { CommitResult, Write } from "@greenroom/core";
import { createBatches } from "./batches.ts";
import type { Sql } from "./database.ts";
import { keyOf, numberOf } from "./keys.ts";
import { MIGRATIONS } from "./schema.ts";
import { type Encoded, encode } from "./writes.ts";

/** Each commit is a subtransaction, and past 64 of them every other session's reads slow down. */
const MOST_COMMITS = 60;
const MOST_CHARACTERS = 4_000_000;
/** The server's lock table is small, so past this many in one family, the family is locked instead. */
const MOST_LOCKS = 128;
/** The server's share of the timeout. The rest is for the journey and the sync. */
const PATIENCE = 0.9;

interface Commit {
  readonly writes: readonly Encoded[];
  readonly json: string;
}

/** Sorted, each with whether it is exclusive. */
function locksFor(writes: readonly Encoded[]): [number, boolean][] {
  const locks = new Map<number, boolean>();
  const take = (key: string, exclusive: boolean) =>
    locks.set(numberOf(key), exclusive || (locks.get(numberOf(key)) ?? false));
  for (const [family, members] of Map.groupBy(writes, (write) => write.family)) {
    const isWhole = new Set(members.map(({ lock }) => lock)).size > MOST_LOCKS;
    take(keyOf(family), isWhole);
    if (!isWhole) for (const { lock, exclusive } of members) take(lock, exclusive);
  }
  return [...locks].sort(([a], [b]) => a - b);
}

/** One round trip. Each commit is a JSON list of rows, and succeeds or fails by itself. */
export async function commitAll(
  sql: Sql,
  commits: readonly string[],
  locks: readonly [number, boolean][],
  patienceMs?: number,
): Promise<CommitResult[]> {
  const rows = await sql.query<{ failed: number }>(
    `SELECT unnest(${sql.schema}.commit_all($1, $2, $3, $4, $5)) AS failed`,
    [
      MIGRATIONS.length,
      locks.map(([lock]) => lock),
      locks.map(([, exclusive]) => exclusive),
      `[${commits}]`,
      patienceMs,
    ],
  );
  return rows.map(({ failed }) => (failed < 0 ? { ok: true } : { ok: false, failed }));
}

/** Concurrent commits, of any scope, share one round trip and one sync. None is ever sent twice. */
export function createCommits(sql: Sql, timeoutMs: number) {
  const batches = createBatches<Commit, CommitResult>(
    (commits) =>
      commitAll(
        sql,
        commits.map(({ json }) => json),
        locksFor(commits.flatMap(({ writes }) => writes)),
        timeoutMs * PATIENCE,
      ),
    ({ json }) => Math.max(1 / MOST_COMMITS, json.length / MOST_CHARACTERS),
  );
  return {
    settled: batches.settled,
    async commit(tenant: string, given: readonly Write[]): Promise<CommitResult> {
      const writes = given.map((write) => encode(tenant, write));
      return batches.add({ writes, json: JSON.stringify(writes.map(({ row }) => row)) });
    },
  };
}
