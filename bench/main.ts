import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { turnSuite } from "./turns/suite.ts";

export interface SuiteOptions {
  /** How many times to repeat each measurement. */
  readonly rounds: number;
  /** The peers to compare with, or undefined for all. */
  readonly peers?: readonly string[];
  /** The one workload to run, in a suite that has several. */
  readonly only?: string;
}

interface Suite {
  run(options: SuiteOptions): void | Promise<void>;
}

const SUITES: Record<string, () => Suite | Promise<Suite>> = {
  w1: () => turnSuite("w1"),
  w2: () => turnSuite("w2"),
  w3: () => turnSuite("w3"),
  w4: () => turnSuite("w4"),
  w5: () => turnSuite("w5"),
  wire: () => import("./wire/suite.ts"),
  cache: () => import("./cache/suite.ts"),
  memory: () => import("./memory/suite.ts"),
  store: () => import("./store/suite.ts"),
  rooms: () => import("./rooms/suite.ts"),
  groups: () => import("./groups/suite.ts"),
  scenes: () => import("./scenes.ts"),
  lore: () => import("./lore.ts"),
  features: () => import("./features/suite.ts"),
  channels: () => import("./channels/suite.ts"),
  server: () => import("./server/suite.ts"),
  cli: () => import("./cli.ts"),
  install: () => import("./install.ts"),
  cluster: () => import("./cluster/suite.ts"),
  retrieval: () => import("./retrieval/suite.ts"),
  readers: () => import("./readers.ts"),
  voice: () => import("./voice/suite.ts"),
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: "string", default: "3" }, peers: { type: "string" }, only: { type: "string" } },
});
const rounds = Number(values.rounds);
if (positionals.some((name) => !Object.hasOwn(SUITES, name)) || !(rounds >= 1)) {
  console.error(
    `Usage: pnpm bench [${Object.keys(SUITES).join(" | ")}]... [--rounds N] [--peers a,b] [--only WORKLOAD]`,
  );
  process.exit(2);
}

console.log(`Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  await (await SUITES[name]?.())?.run({ rounds, peers: values.peers?.split(","), only: values.only });
}
