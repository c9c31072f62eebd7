import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { query, startPostgres } from "../../tests/support/postgres.ts";
import type { SuiteOptions } from "../main.ts";
import type { Order, Tally } from "./node.ts";

const ROOMS = 120;
const WARM_UP_MS = 4_000;
const ROUND_MS = 2_000;

const round = (value: number, digits = 2) => Number(value.toFixed(digits));

async function answerOf(node: ChildProcess): Promise<Tally> {
  const ended = new AbortController();
  const abort = () => ended.abort("A node of the benchmark ended.");
  node.once("exit", abort);
  return (await once(node, "message", { signal: ended.signal }).finally(() => node.off("exit", abort)))[0];
}

/** The server's CPU time is known only where it runs on this Linux machine. */
async function serverTotals(url: string) {
  const [{ wal = 0, disk = 0, pids = [] } = {}] = await query<{ wal: number; disk: number; pids: number[] }>(
    url,
    `SELECT (pg_current_wal_lsn() - '0/0')::float8 AS wal, pg_database_size(current_database())::float8 AS disk,
       ARRAY(SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()) AS pids`,
  );
  const paths = pids.map((pid) => `/proc/${pid}/schedstat`).filter((path) => existsSync(path));
  const cpuMs = paths.reduce((sum, path) => sum + Number.parseFloat(readFileSync(path, "utf8")) / 1e6, 0);
  return { wal, disk, cpuMs: process.env.GREENROOM_TEST_DATABASE_URL ? Number.NaN : cpuMs };
}

async function work(nodes: readonly ChildProcess[], roomsOf: (node: number) => string[], durationMs: number) {
  const tallies = await Promise.all(
    nodes.map((node, at) => {
      node.send({ rooms: roomsOf(at), durationMs } satisfies Order);
      return answerOf(node);
    }),
  );
  return (field: keyof Tally) => tallies.reduce((sum, tally) => sum + tally[field], 0);
}

async function measure(url: string, nodes: ChildProcess[], roomsOf: (node: number) => string[], ms: number) {
  await work(nodes, roomsOf, WARM_UP_MS);
  const before = await serverTotals(url);
  const startedAt = performance.now();
  const total = await work(nodes, roomsOf, ms);
  const seconds = (performance.now() - startedAt) / 1_000;
  const after = await serverTotals(url);
  const turns = total("turns");
  return {
    "turns/s": round(turns / seconds, 0),
    "round trips": round(total("roundTrips") / turns),
    "node CPU ms": round(total("cpuMs") / turns),
    "Postgres CPU ms": round((after.cpuMs - before.cpuMs) / turns),
    "WAL kB": round((after.wal - before.wal) / turns / 1_000, 1),
    "disk kB": round((after.disk - before.disk) / turns / 1_000, 1),
  };
}

const roomsNamed = (prefix: string, count: number) =>
  Array.from({ length: count }, (_, at) => `${prefix}-${at}`);

export async function run({ rounds }: SuiteOptions): Promise<void> {
  const postgres = await startPostgres();
  const { url } = postgres;
  const nodes: ChildProcess[] = [];
  const rows: Record<string, object> = {};
  const idle: number[] = [];
  const ms = rounds * ROUND_MS;
  try {
    for (const count of [1, 2, 3]) {
      const node = fork(join(import.meta.dirname, "node.ts"), [url]);
      nodes.push(node);
      await answerOf(node);
      const own = (at: number) => roomsNamed(`own-${count}-${at}`, ROOMS / count);
      rows[`nodes: ${count}, rooms: ${ROOMS}, each on one node`] = await measure(url, nodes, own, ms);
      const everywhere = () => roomsNamed(`shared-${count}`, ROOMS / count);
      const name =
        count === 1 ? "nodes: 1, rooms: 1" : `nodes: ${count}, rooms: ${ROOMS / count}, each on all nodes`;
      rows[name] = await measure(url, nodes, count === 1 ? () => ["alone"] : everywhere, ms);
      idle.push(round((await work(nodes, () => [], ms))("roundTrips") / (ms / 1_000), 1));
    }
  } finally {
    for (const node of nodes) node.kill();
    await postgres.stop();
  }
  console.log("\nPlain turns on Postgres with an instant model. All but turns/s are for one turn.");
  console.table(rows);
  console.log(`Round trips a second of one, two and three idle nodes, in all: ${idle.join(", ")}`);
}
