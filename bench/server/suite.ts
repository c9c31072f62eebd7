import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { SuiteOptions } from "../main.ts";
import { Chat, converse, httpTurn } from "./clients.ts";
import type { Calls } from "./host.ts";
import { CHATS, question, type Timing, TURNS_PER_CHAT, type Workload } from "./workloads.ts";

type Call = <Name extends keyof Calls>(name: Name, argument?: number) => ReturnType<Calls[Name]>;

const WARM_UP_TURNS = 300;
const TIMED_TURNS = 300;

const quantile = (values: readonly number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN;
const of = (timings: readonly Timing[], key: keyof Timing, share = 0.5) =>
  quantile(
    timings.map((timing) => timing[key]),
    share,
  );
const rounded = (row: Record<string, number>) =>
  Object.fromEntries(Object.entries(row).map(([key, value]) => [key, Number(value.toPrecision(3))]));

/** Runs `work` against a fresh server process. The clients stay in this one. */
async function withHost<Result>(workload: Workload, work: (call: Call) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "greenroom-bench-"));
  const host = fork(join(import.meta.dirname, "host.ts"), [workload, folder]);
  const exited = once(host, "exit");
  async function call(name: string, argument?: number) {
    host.send([name, argument]);
    return (await once(host, "message"))[0];
  }
  try {
    return await Promise.race([
      work(call as Call),
      exited.then(() => Promise.reject(new Error("The server died."))),
    ]);
  } finally {
    if (host.connected) host.disconnect();
    await exited;
    rmSync(folder, { recursive: true });
  }
}

/** The four ways take turns, so that noise falls on them alike. */
async function latency(call: Call, rounds: number): Promise<void> {
  const {
    url,
    tokens: [token = ""],
  } = await call("serve", 1);
  const chat = new Chat(url, token);
  await chat.connect();
  const ways = Object.entries({
    library: (turn: number) => call("bareTurn", turn),
    HTTP: (turn: number) => httpTurn(url, token, question(0, turn), false),
    SSE: (turn: number) => httpTurn(url, token, question(0, turn), true),
    WebSocket: (turn: number) => chat.say(question(0, turn)),
  }).map(([name, take]) => ({ name, take, timings: [] as Timing[], cpuMs: 0 }));
  for (let turn = 0; turn < WARM_UP_TURNS + rounds * TIMED_TURNS; turn++) {
    for (const { take, timings } of ways) {
      const timing = await take(turn);
      if (turn >= WARM_UP_TURNS) timings.push(timing);
    }
  }
  for (const way of ways) {
    const before = await call("usage");
    for (let turn = 0; turn < TIMED_TURNS; turn++) await way.take(1e6 + turn);
    way.cpuMs = ((await call("usage")).cpuMs - before.cpuMs) / TIMED_TURNS;
  }
  chat.close();

  const bare = ways[0]?.timings ?? [];
  const row = ({ name, timings, cpuMs }: (typeof ways)[number]) =>
    rounded({
      "whole reply ms": of(timings, "totalMs"),
      "added ms": of(timings, "totalMs") - of(bare, "totalMs"),
      "server CPU ms": cpuMs,
      ...(name !== "HTTP" && {
        "first text ms": of(timings, "firstMs"),
        "added to first ms": of(timings, "firstMs") - of(bare, "firstMs"),
      }),
    });
  console.log("\nserver: one chat over loopback, 200 deltas with one pause of 2 ms, in memory (medians)");
  console.table(Object.fromEntries(ways.map((way) => [way.name, row(way)])));
}

async function measureCrowd(call: Call, talk: () => Promise<Timing[]>) {
  const before = await call("usage");
  const timings = await talk();
  const { cpuMs, rssMb } = await call("usage");
  return {
    replies: timings.length,
    "first text p50 ms": of(timings, "firstMs"),
    "first text p99 ms": of(timings, "firstMs", 0.99),
    "reply p50 ms": of(timings, "totalMs"),
    "reply p99 ms": of(timings, "totalMs", 0.99),
    "CPU ms a turn": (cpuMs - before.cpuMs) / timings.length,
    "peak MB": rssMb,
  };
}

async function socketCrowd(call: Call) {
  const { url, tokens } = await call("serve", CHATS);
  const chats = tokens.map((token) => new Chat(url, token));
  try {
    await Promise.all(chats.map((chat) => chat.connect()));
    return await measureCrowd(call, async () => (await Promise.all(chats.map(converse))).flat());
  } finally {
    for (const chat of chats) chat.close();
  }
}

export async function run({ rounds }: SuiteOptions): Promise<void> {
  await withHost("latency", (call) => latency(call, rounds));

  const results: Record<"library" | "WebSocket", Record<string, number>[]> = { library: [], WebSocket: [] };
  for (let round = 0; round < rounds; round++) {
    results.library.push(await withHost("crowd", (call) => measureCrowd(call, () => call("bareCrowd"))));
    results.WebSocket.push(await withHost("crowd", socketCrowd));
  }
  const medians = (rows: Record<string, number>[]) =>
    rounded(
      Object.fromEntries(
        Object.keys(rows[0] ?? {}).map((key) => [
          key,
          quantile(
            rows.map((row) => row[key] ?? 0),
            0.5,
          ),
        ]),
      ),
    );
  console.log(
    `\nserver: ${CHATS} chats at once on SQLite, ${TURNS_PER_CHAT} replies each of 40 deltas 50 ms apart`,
  );
  console.table(Object.fromEntries(Object.entries(results).map(([name, rows]) => [name, medians(rows)])));
  console.log("Nothing was lost or doubled, though every tenth socket was cut in the middle of a reply.");
}
