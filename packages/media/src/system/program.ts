import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { GreenroomError } from "@greenroom/core";
import { engineFailed, engineMissing } from "./errors.ts";
import { HAS_GROUPS, killGroup, killTree } from "./process-tree.ts";
import { tieToThisProcess } from "./watchdog.ts";

export interface Program {
  /** For messages. */
  readonly name: string;
  /** How to get it, for when it is missing. */
  readonly install: string;
  readonly command: string;
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
}

export interface RunOptions {
  readonly signal?: AbortSignal;
  readonly input?: string;
  readonly timeoutMs?: number;
  /** Sees each line that it prints, progress bars included. */
  onLine?(line: string): void;
}

interface Running {
  /** Must be read, or the program stalls. */
  readonly stdout: Readable;
  /** Resolves to its last lines once it has exited with 0. Settles only when its processes are gone. */
  readonly ended: Promise<string[]>;
  /** Takes standard output as more of its log. */
  logStdout(): void;
  kill(reason: unknown): void;
}

const LOG_LINES = 30;
const NO_MODULE = /No module named|can't open file/;

function failureOf({ name, install }: Program, status: string, log: readonly string[]): GreenroomError {
  const missing = log.find((line) => NO_MODULE.test(line));
  if (missing) return engineMissing(`${name} is not fully installed.`, install, missing);
  const error = engineFailed(`${name} ended with ${status}`, log.at(-1) ?? "", "Its log is in `cause`.");
  return Object.assign(error, { cause: log.join("\n") });
}

const tooSlow = ({ name }: Program, timeoutMs: number) =>
  new GreenroomError("timeout", {
    message: `${name} did not finish within ${timeoutMs} ms.`,
    hint: "Raise its `timeoutMs`, or give it less at a time.",
  });

/** Engines need much of the host's environment (CUDA, conda, locales), but none of its credentials. */
const CREDENTIAL =
  /(^|_)((API)?KEY|TOKEN|SECRET|CREDENTIALS?|SESSDATA|AUTH|PASS|DSN)(_|$)|PASSW(OR)?D|_PWD$|DATABASE_URL/i;
const URL_WITH_PASSWORD = /:\/\/[^/@:]*:[^/@]+@/;

/** A proxy stays, since engines download their models through it. */
const isCredential = ([name, value = ""]: [string, string | undefined]) =>
  CREDENTIAL.test(name) || (URL_WITH_PASSWORD.test(value) && !/_proxy$/i.test(name));
const inherited = () =>
  Object.fromEntries(Object.entries(process.env).filter((variable) => !isCredential(variable)));

function spawnGroup({ command, cwd, env }: Program, args: readonly string[], input: string | undefined) {
  const options = { cwd, env: { ...inherited(), ...env }, detached: HAS_GROUPS, windowsHide: true };
  const child = spawn(command, args, options);
  // A program that exits without reading is judged by its exit.
  child.stdin.on("error", () => {}).end(input);
  return child;
}

/** Starts a program with no shell, in a process group of its own. */
function startProgram(program: Program, args: readonly string[], options: RunOptions = {}): Running {
  const { signal, timeoutMs, onLine } = options;
  signal?.throwIfAborted();
  const child = spawnGroup(program, args, options.input);
  const { pid } = child;
  const log: string[] = [];
  let stopped: { reason: unknown } | undefined;

  const follow = (input: Readable) =>
    void createInterface({ input }).on("line", (line) => {
      if (line.trim() && log.push(line) > LOG_LINES) log.shift();
      onLine?.(line);
    });
  function kill(reason: unknown): void {
    stopped ??= { reason };
    if (pid && child.exitCode === null && child.signalCode === null) killTree(pid);
    // A process that got away must not keep us waiting on its pipes.
    child.stdout.destroy();
    child.stderr.destroy();
  }
  const onAbort = () => kill(signal?.reason);
  const timer = timeoutMs ? setTimeout(() => kill(tooSlow(program, timeoutMs)), timeoutMs) : undefined;
  // Windows ends a dead process's children by itself.
  const untie = pid && HAS_GROUPS ? tieToThisProcess(pid) : undefined;
  signal?.addEventListener("abort", onAbort);
  follow(child.stderr);

  const ended = new Promise<string[]>((resolve, reject) => {
    child.on("error", (cause) =>
      reject(engineMissing(`${program.name} is not installed, or cannot start.`, program.install, cause)),
    );
    child.on("exit", () => pid && killGroup(pid));
    child.on("close", (code, killedBy) => {
      if (stopped) reject(stopped.reason);
      else if (code === 0) resolve(log);
      else reject(failureOf(program, killedBy ?? `code ${code}`, log));
    });
  }).finally(() => {
    clearTimeout(timer);
    untie?.();
    signal?.removeEventListener("abort", onAbort);
  });
  ended.catch(() => {});
  return { stdout: child.stdout, ended, kill, logStdout: () => follow(child.stdout) };
}

/** Runs a program to its end, and resolves to the last lines that it printed. */
export async function runProgram(program: Program, args: readonly string[], options?: RunOptions) {
  const running = startProgram(program, args, options);
  running.logStdout();
  return running.ended;
}

/** A program's standard output. Leaving the loop ends the program. */
export async function* readProgram(
  program: Program,
  args: readonly string[],
  options?: RunOptions,
): AsyncIterable<Uint8Array> {
  const { stdout, ended, kill } = startProgram(program, args, options);
  try {
    yield* stdout;
    await ended;
  } catch (error) {
    await ended;
    throw error;
  } finally {
    kill(undefined);
    await ended.catch(() => {});
  }
}

/** Python that logs as it goes, reads UTF-8 on any system, and reports to nobody. */
export const PYTHON_ENV = {
  PYTHONUNBUFFERED: "1",
  PYTHONUTF8: "1",
  HF_HUB_DISABLE_TELEMETRY: "1",
  GRADIO_ANALYTICS_ENABLED: "False",
};
