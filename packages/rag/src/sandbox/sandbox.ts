import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { GreenroomError } from "@greenroom/core";
import PQueue from "p-queue";
import { DOCUMENT_LIMITS, inMiB } from "../limits.ts";
import type { Reply, Tasks } from "./sandbox-child.ts";

export interface TaskLimits {
  /** Names the task in an error. */
  readonly what: string;
  readonly hint: string;
  readonly timeoutMs: number;
  readonly memoryBytes: number;
}

export type RunTask = <Name extends keyof Tasks>(
  task: Name,
  input: Parameters<Tasks[Name]>[0],
  limits: TaskLimits,
) => Promise<Awaited<ReturnType<Tasks[Name]>>>;

/** Child processes for work that cannot be interrupted or bounded in this one. */
export interface Sandbox {
  /** Lends a process to `work`. Passing a limit, or an abort, kills it. */
  use<Result>(work: (run: RunTask) => Promise<Result>, signal?: AbortSignal): Promise<Result>;
}

const PROCESSES = 2;
const IDLE_MS = 30_000;

const cannotStart = (cause?: unknown) =>
  new GreenroomError("internal_error", {
    message: "Greenroom could not start the child process that reads documents and runs SQL.",
    hint: "Allow child processes, and if you bundle your app, mark Greenroom as external.",
    cause,
  });

/** The child's next message, or undefined if it dies first. */
async function nextReply(child: ChildProcess, signal?: AbortSignal): Promise<Reply | undefined> {
  if (!child.connected) return undefined;
  const settled = new AbortController();
  const options = { signal: signal ? AbortSignal.any([signal, settled.signal]) : settled.signal };
  try {
    const died = once(child, "exit", options).then(() => []);
    return (await Promise.race([once(child, "message", options), died]))[0];
  } finally {
    settled.abort();
  }
}

async function start(): Promise<ChildProcess> {
  const { url } = await import("./sandbox-child.ts");
  // Inlined in someone's bundle, the module is their whole app, which must not start again.
  if (!/\/sandbox-child[^/]*$/.test(url)) throw cannotStart();
  const heap = `--max-old-space-size=${DOCUMENT_LIMITS.readMemoryBytes / 2 ** 20}`;
  const child = spawn(
    process.execPath,
    [heap, "-e", "import(process.argv[1]).then((it) => it.serve())", url],
    {
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
      // It handles other people's files, and needs none of the host's secrets.
      env: { ELECTRON_RUN_AS_NODE: "1", LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
      windowsHide: true,
    },
  );
  const ready = await nextReply(child).catch((cause) => Promise.reject(cannotStart(cause)));
  if (!ready) throw cannotStart();
  // A failed send shows as the exit that caused it.
  return child.on("error", () => {});
}

function runnerOf(child: ChildProcess, signal?: AbortSignal): RunTask {
  return async (task, input, { what, hint, timeoutMs, memoryBytes }) => {
    const late = AbortSignal.timeout(timeoutMs);
    child.send({ task, input, memoryBytes }, () => {});
    const reply = await nextReply(child, signal ? AbortSignal.any([signal, late]) : late).catch(() => {
      child.kill("SIGKILL");
      signal?.throwIfAborted();
      throw new GreenroomError("timeout", { message: `${what} took over ${timeoutMs} ms.`, hint });
    });
    if (!reply) {
      const message = `${what} needs more than ${inMiB(memoryBytes)} of memory, or than the machine has free.`;
      throw new GreenroomError("too_large", { message, hint });
    }
    if ("error" in reply) throw new GreenroomError(reply.error.code, reply.error);
    return reply.value as never;
  };
}

/** Starts no process until it is used. An idle one is kept for a while, but never keeps the host alive. */
export function createSandbox(): Sandbox {
  const queue = new PQueue({ concurrency: PROCESSES });
  const idle = new Map<ChildProcess, NodeJS.Timeout>();

  async function borrow(): Promise<ChildProcess> {
    for (const [child, timer] of [...idle].reverse()) {
      clearTimeout(timer);
      idle.delete(child);
      if (child.killed || !child.connected) continue;
      child.ref();
      child.channel?.ref();
      return child;
    }
    return start();
  }

  function giveBack(child: ChildProcess): void {
    child.unref();
    child.channel?.unref();
    idle.set(child, setTimeout(() => child.kill("SIGKILL"), IDLE_MS).unref());
  }

  return {
    use: (work, signal) =>
      queue.add(
        async () => {
          const child = await borrow();
          return work(runnerOf(child, signal)).finally(() => giveBack(child));
        },
        { signal },
      ),
  };
}
