// Each feature at two sizes, by CPU time, to show which costs grow with the store. `--only TOPIC` runs one topic.
import type { SuiteOptions } from "../main.ts";
import * as chats from "./chats.ts";
import * as collections from "./collections.ts";
import { type Call, INTERFACES, openWorld, type Task, type Topic } from "./world.ts";

const TOPICS: Record<string, Topic> = { ...chats, ...collections };
const SCALE = 10;
/** A round ends after this many calls or this much CPU, so that a small store stays small. */
const ROUND = { calls: 6, ms: 40 };
/** The most that a ratio may be, with room for noise and for a deeper index. */
const ALLOWED = { flat: 3, linear: 2 * SCALE };

/** The mean CPU time of a round of calls, with any that a child process reports. */
async function cpuMs(call: Call, prepare: Task["prepare"]): Promise<number> {
  let [calls, ms] = [0, 0];
  for (; calls < ROUND.calls && ms < ROUND.ms; calls++) {
    await prepare?.();
    const before = process.cpuUsage();
    const { childMs = 0 } = Object(await call());
    const { user, system } = process.cpuUsage(before);
    ms += (user + system) / 1_000 + childMs;
  }
  return ms / calls;
}

/** The two sizes take turns, so that both meet the same compiled code and the same machine. */
async function compare(small: Task, large: Task, rounds: number) {
  const row: Record<string, string> = { cost: small.linear ? "linear" : "flat" };
  for (const via of INTERFACES) {
    const [few, many] = [small[via], large[via]];
    if (!few || !many) continue;
    let [low, high] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
    for (let round = 0; round < rounds; round++) {
      low = Math.min(low, await cpuMs(few, small.prepare));
      high = Math.min(high, await cpuMs(many, large.prepare));
    }
    const grows = high / low > ALLOWED[small.linear ? "linear" : "flat"];
    row[via] = `${Number(low.toPrecision(2))} → ${Number(high.toPrecision(2))}${grows ? " GROWS" : ""}`;
  }
  return row;
}

async function measure({ size, roleplay, fill }: Topic, rounds: number) {
  const worlds = [openWorld({ roleplay }), openWorld({ roleplay })] as const;
  try {
    const [small, large] = [await fill(worlds[0], size), await fill(worlds[1], SCALE * size)];
    const rows: Record<string, unknown> = {};
    for (const [name, task] of Object.entries(small))
      rows[name] = await compare(task, large[name] as Task, rounds);
    return rows;
  } finally {
    for (const world of worlds) await world.close();
  }
}

export async function run({ rounds, only }: SuiteOptions): Promise<void> {
  if (only && !Object.hasOwn(TOPICS, only)) throw new Error(`Choose one of ${Object.keys(TOPICS)}.`);
  for (const [name, topic] of Object.entries(TOPICS)) {
    if (only && name !== only) continue;
    console.log(`\nfeatures, ${name}: CPU ms with ${topic.size} → ${SCALE * topic.size} ${topic.of}`);
    console.table(await measure(topic, rounds));
  }
}
