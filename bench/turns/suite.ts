import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { installPeer } from "../install-peer.ts";
import type { SuiteOptions } from "../main.ts";

type Figures = Record<string, number>;

const SDKS = ["openai-agents", "langgraph", "ai", "mastra"];

const WORKLOADS = {
  w1: {
    title: "a reply of 200 deltas after 20 messages",
    peers: ["greenroom", "greenroom:ongoing", "floor", "pi", ...SDKS],
  },
  w2: {
    title: "the same, delegated: four model calls and a tool",
    peers: ["greenroom", "greenroom:ongoing", "floor", "pi", ...SDKS],
  },
  w3: {
    title: "w2 on SQLite, in one long thread",
    // "exit" is LangGraph's fastest documented mode. It saves nothing until the turn is over.
    peers: ["greenroom", "langgraph", "langgraph:exit", "mastra"],
  },
  w4: { title: "1,000 conversations at once", peers: ["greenroom", "floor", "pi", ...SDKS] },
  w5: { title: "cold import", peers: ["greenroom", "pi", ...SDKS] },
};

const median = (values: number[]) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;

function measure(peer: string, workload: string): Figures {
  const [name = "", variant = ""] = peer.split(":");
  const build = name === "langgraph" && workload === "w3" ? ["better-sqlite3"] : [];
  const folder =
    name === "greenroom"
      ? join(import.meta.dirname, "../peers/greenroom")
      : installPeer(`peers/${name}`, { build });
  const output = execFileSync(
    process.execPath,
    [join(installPeer("turns"), "run.mjs"), folder, workload, variant],
    { encoding: "utf8" },
  );
  return JSON.parse(output.trim().split("\n").at(-1) ?? "");
}

/** Runs each peer in fresh processes, interleaved, and prints the medians beside their ratio to Greenroom's. */
export const turnSuite = (workload: keyof typeof WORKLOADS) => ({
  run({ rounds, peers: chosen }: SuiteOptions): void {
    const { title, peers } = WORKLOADS[workload];
    const runs = new Map(
      peers
        .filter((peer) => peer.startsWith("greenroom") || (chosen?.includes(peer.replace(/:.*/, "")) ?? true))
        .map((peer) => [peer, [] as Figures[]]),
    );
    for (let round = 0; round < rounds; round++)
      for (const [peer, results] of runs) results.push(measure(peer, workload));

    const of = (peer: string, key: string) =>
      median(runs.get(peer)?.map((figures) => figures[key] ?? Number.NaN) ?? []);
    const keys = Object.keys(runs.get("greenroom")?.[0] ?? {});
    const [headline = ""] = keys;
    const row = (peer: string) => ({
      ...Object.fromEntries(keys.map((key) => [key, Number(of(peer, key).toPrecision(3))])),
      [`${headline} ÷ ours`]: Number((of(peer, headline) / of("greenroom", headline)).toFixed(2)),
    });
    console.log(`\n${workload}: ${title}`);
    console.table(Object.fromEntries([...runs.keys()].map((peer) => [peer, row(peer)])));
  },
});
