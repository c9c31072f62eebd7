import { spawn } from "node:child_process";
import type { Writable } from "node:stream";

/** A process group, by its leader's id, or a folder. */
type Leftover = number | string;

/** Each line that it reads lists all there is to clear away. Its input ends when this process does. */
const SCRIPT = `
  let last = "[]";
  const lines = require("node:readline").createInterface({ input: process.stdin });
  lines.on("line", (line) => { last = line; }).on("close", () => {
    const left = JSON.parse(last);
    for (const leader of left.filter(Number.isInteger)) try { process.kill(-leader, "SIGKILL"); } catch {}
    for (const folder of left.filter((each) => typeof each === "string"))
      require("node:fs").rm(folder, { recursive: true, force: true, maxRetries: 5 }, () => {});
  });`;

const leftovers = new Set<Leftover>();
let watchdog: Writable | undefined;

function start(): Writable {
  const child = spawn(process.execPath, ["-e", SCRIPT], {
    detached: true,
    windowsHide: true,
    stdio: ["pipe", "ignore", "ignore"],
    env: { ELECTRON_RUN_AS_NODE: "1" },
  });
  child.on("error", () => {}).on("close", () => (watchdog = undefined));
  child.unref();
  return child.stdin.on("error", () => {});
}

function report(): void {
  watchdog ??= start();
  watchdog.write(`${JSON.stringify([...leftovers])}\n`);
}

/**
 * Clears something away if this process dies, however it dies. Otherwise a program would keep the GPU and write
 * over the work of a restart, and people's speech would stay on disk. Returns its undo.
 */
export function tieToThisProcess(leftover: Leftover): () => void {
  leftovers.add(leftover);
  report();
  return () => {
    leftovers.delete(leftover);
    report();
  };
}
