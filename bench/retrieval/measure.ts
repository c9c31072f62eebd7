import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Store } from "greenroom/core";
import { sqliteStore } from "greenroom/sqlite";
import { installPeer } from "../install-peer.ts";

export type Engine<Query> = (query: Query) => readonly string[] | Promise<readonly string[]>;

export const importPeers = (file: string) =>
  import(pathToFileURL(join(installPeer("retrieval/engines"), file)).href);

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export const rounded = (value: number): number => Number(value.toPrecision(3));

/** Runs `work` on the default store, in a file that is removed afterwards. */
export async function onDisk<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "greenroom-bench-"));
  const store = sqliteStore(join(folder, "bench.db"));
  const release = store.retain();
  try {
    return await work(store);
  } finally {
    await release();
    rmSync(folder, { recursive: true });
  }
}

/** Times the engines in turn, after a round that warms them up and is scored. The first is Greenroom. */
export async function race<Query>(
  engines: Record<string, Engine<Query>>,
  queries: readonly Query[],
  { rounds, score }: { rounds: number; score(found: readonly string[], query: number): number },
) {
  const rows = Object.entries(engines).map(([name, engine]) => ({
    name,
    engine,
    times: [] as number[],
    quality: 0,
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const row of rows) {
      const before = process.cpuUsage();
      const results: (readonly string[])[] = [];
      for (const query of queries) results.push(await row.engine(query));
      const { user, system } = process.cpuUsage(before);
      if (round === 0) row.quality = mean(results.map(score));
      else row.times.push((user + system) / 1_000 / queries.length);
    }
  }
  const ours = percentile(rows[0]?.times ?? [], 0.5);
  return rows.map(({ name, times, quality }) => {
    const ms = percentile(times, 0.5);
    return {
      name,
      "CPU ms a query": rounded(ms),
      "× Greenroom": rounded(ms / ours),
      quality: rounded(quality),
    };
  });
}

export function print(title: string, quality: string, rows: Awaited<ReturnType<typeof race>>): void {
  console.log(`\nretrieval: ${title}`);
  console.table(
    Object.fromEntries(rows.map(({ name, quality: value, ...row }) => [name, { ...row, [quality]: value }])),
  );
}
