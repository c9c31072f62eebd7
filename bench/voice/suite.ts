import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { memoryStore, type Store } from "greenroom";
import { sqliteStore } from "greenroom/sqlite";
import type { SuiteOptions } from "../main.ts";
import { type Exchange, openCall } from "./latency.ts";

const EXCHANGES_PER_ROUND = 30;
const MINUTES = [10, 60, 120];

function spread([cold = NaN, ...warm]: number[]): string {
  const sorted = warm.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor((sorted.length - 1) * share)]?.toFixed(2);
  return `${at(0.5)} / ${at(0.95)} / ${cold.toFixed(2)}`;
}

async function measure(store: Store, count: number) {
  const call = openCall(store);
  const exchanges: Exchange[] = [];
  await call.begin();
  while (exchanges.length < count) exchanges.push(await call.exchange());
  await call.close();
  return {
    "speech end to first audio": spread(exchanges.map(({ firstAudioMs }) => firstAudioMs)),
    "barge-in to last audio": spread(exchanges.map(({ bargeInMs }) => bargeInMs)),
    "late frames": exchanges.reduce((sum, { lateFrames }) => sum + lateFrames, 0),
    "audio before reply ends": `${exchanges.filter(({ early }) => early).length} of ${count}`,
  };
}

export async function run({ rounds }: SuiteOptions): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "greenroom-bench-"));
  try {
    console.log(
      "\nLive voice with instant engines, in ms: median / 95th percentile / first exchange of the call",
    );
    const count = rounds * EXCHANGES_PER_ROUND;
    console.table({
      sqliteStore: await measure(sqliteStore(join(folder, "call.db")), count),
      memoryStore: await measure(memoryStore(), count),
    });

    console.log("\nConversion through real ffmpeg and an instant converter");
    const script = join(import.meta.dirname, "conversion.ts");
    const convert = (minutes: number) => {
      const args = [
        ...process.execArgv,
        "--expose-gc",
        script,
        mkdtempSync(join(folder, "rvc-")),
        String(minutes),
      ];
      return [`${minutes} minutes`, JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }))];
    };
    console.table(Object.fromEntries(MINUTES.map(convert)));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
