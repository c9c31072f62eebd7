import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { SuiteOptions } from "./main.ts";

const CLI = join(import.meta.dirname, "../dist/cli.js");
const SPEAKERS = ["ann", "bob", "chen", "Mira", "dee"];

const lines = (count: number, line: (i: number) => string) =>
  `${Array.from({ length: count }, (_, i) => line(i)).join("\n")}\n`;
const remark = (i: number) => `parcel ${i} went to shelf ${(i * 7) % 90} on day ${i % 28}`;

/** Each command at its usual size. It is also run at ten times that. */
const COMMANDS: Record<
  string,
  { size: number; prepare(size: number, dir: string): { args: string[]; input?: string } }
> = {
  "chat, messages": {
    size: 20,
    prepare: (size, dir) => ({ args: ["chat", "--rehearse", "--data", dir], input: lines(size, remark) }),
  },
  "replay, lines": {
    size: 2_000,
    prepare: (size) => ({
      args: ["replay", "-", "--summary"],
      input: lines(size, (i) => `<${SPEAKERS[(i * i) % 5]}> ${remark(i)}${i % 9 ? "" : ", Mira?"}`),
    }),
  },
  "ingest, paragraphs": {
    size: 5_000,
    prepare(size, dir) {
      writeFileSync(
        join(dir, "notes.md"),
        lines(size, (i) => `${i % 10 ? "" : `## Week ${i}\n\n`}The ${remark(i)}. It was signed for.\n`),
      );
      return { args: ["ingest", join(dir, "notes.md"), "--data", join(dir, "data")] };
    },
  },
};

/** The median wall time of the built command, from spawn to exit, each time in a new data folder. */
function time(rounds: number, prepare: (dir: string) => { args: string[]; input?: string }): number {
  const times = Array.from({ length: rounds }, () => {
    const dir = mkdtempSync(join(tmpdir(), "greenroom-bench-"));
    const { args, input } = prepare(dir);
    const start = performance.now();
    execFileSync(process.execPath, [CLI, ...args], { input, env: {}, stdio: ["pipe", "ignore", "pipe"] });
    const ms = performance.now() - start;
    rmSync(dir, { recursive: true });
    return ms;
  });
  return Math.round(times.toSorted((a, b) => a - b)[Math.floor(rounds / 2)] ?? Number.NaN);
}

export function run({ rounds }: SuiteOptions): void {
  const rows = Object.entries(COMMANDS).map(([name, { size, prepare }]) => [
    name,
    {
      size,
      ms: time(rounds, (dir) => prepare(size, dir)),
      "ms at 10×": time(rounds, (dir) => prepare(size * 10, dir)),
    },
  ]);
  console.log(`\ncli: whole commands; --help takes ${time(rounds, () => ({ args: ["--help"] }))} ms`);
  console.table(Object.fromEntries(rows));
}
