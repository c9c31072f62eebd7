import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createCharacter, memoryStore, type Store } from "greenroom";
import { sqliteStore } from "greenroom/sqlite";
import { scriptedModel } from "greenroom/testing";
import { installPeer } from "../install-peer.ts";
import type { SuiteOptions } from "../main.ts";
import { type Chat, makeChat } from "./chat.ts";
import { compareLearning } from "./learning.ts";

const SIZES = [10_000, 100_000];
const AT_ONCE = 1_000;
const room = { id: "room", kind: "group" } as const;

interface Engine {
  search(query: string): unknown;
  close?(): Promise<void>;
}

async function inTurn<Item>(items: readonly Item[], add: (item: Item) => Promise<unknown>): Promise<void> {
  for (let first = 0; first < items.length; first += AT_ONCE)
    await Promise.all(items.slice(first, first + AT_ONCE).map(add));
}

/** Both searches that the `recall` action makes. */
async function greenroom({ lines, facts }: Chat, store: Store): Promise<Engine> {
  const mira = createCharacter({
    persona: { name: "Mira" },
    model: scriptedModel([]),
    store,
    background: "manual",
  });
  await inTurn(lines, (line) => mira.record({ room, ...line }));
  await inTurn(facts, (fact) => mira.memory.remember({ room, ...fact }));
  return {
    search: (query) =>
      Promise.all([mira.memory.search({ room, query }), mira.history.search({ room, query })]),
    close: () => mira.close(),
  };
}

async function miniSearch({ lines, facts }: Chat): Promise<Engine> {
  const { indexTexts } = await import(pathToFileURL(join(installPeer("memory/peer"), "minisearch.mjs")).href);
  const texts = [
    ...lines.map(({ from, text }) => `${from.name} ${text}`),
    ...facts.map(({ about, text }) => `${about.name} ${text}`),
  ];
  return { search: indexTexts(texts) };
}

/** Milliseconds of processor time for one query, in the middle round. An untimed round goes first. */
async function time({ search }: Engine, queries: readonly string[], rounds: number): Promise<number> {
  const means: number[] = [];
  for (let round = 0; round <= rounds; round++) {
    const start = process.cpuUsage();
    for (const query of queries) await search(query);
    const { user, system } = process.cpuUsage(start);
    if (round > 0) means.push((user + system) / 1_000 / queries.length);
  }
  return means.sort((a, b) => a - b)[Math.floor(means.length / 2)] ?? Number.NaN;
}

export async function run({ rounds, peers }: SuiteOptions): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "greenroom-memory-"));
  const engines: Record<string, (chat: Chat) => Promise<Engine>> = {
    "greenroom, in memory": (chat) => greenroom(chat, memoryStore()),
    "greenroom, SQLite": (chat) => greenroom(chat, sqliteStore(join(folder, `${chat.lines.length}.db`))),
    ...((peers?.includes("minisearch") ?? true) && { minisearch: miniSearch }),
  };
  const timings: { kind: string; engine: string; ms: number }[] = [];
  for (const chat of SIZES.map(makeChat)) {
    for (const [name, create] of Object.entries(engines)) {
      const engine = await create(chat);
      for (const [kind, queries] of Object.entries(chat.queries))
        timings.push({ kind, engine: name, ms: await time(engine, queries, rounds) });
      await engine.close?.();
    }
  }
  rmSync(folder, { recursive: true });

  for (const [kind, some] of Map.groupBy(timings, (timing) => timing.kind)) {
    const rows = Array.from(
      Map.groupBy(some, ({ engine }) => engine),
      ([engine, sizes]) => {
        const [small = 0, large = 0] = sizes.map(({ ms }) => ms);
        const figures = { "10,000 messages": small, "100,000 messages": large, growth: large / small };
        return [
          engine,
          Object.fromEntries(
            Object.entries(figures).map(([name, value]) => [name, Number(value.toPrecision(3))]),
          ),
        ];
      },
    );
    console.log(
      `\nmemory: milliseconds to recall by ${kind}, in one room with a fact for every ten messages`,
    );
    console.table(Object.fromEntries(rows));
  }
  await compareLearning();
}
