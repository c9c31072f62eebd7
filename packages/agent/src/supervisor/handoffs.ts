import {
  GreenroomError,
  type Handoff,
  moveRun,
  NO_USAGE,
  type RunOptions,
  type RunReport,
  sleep,
  type Versioned,
} from "@greenroom/core";
import { route } from "./dispatch.ts";
import { execute, interimReport } from "./execute.ts";
import { reportOf } from "./reports/conclude.ts";
import { isOrphaned, loadRun, newLease, type Runtime } from "./runtime.ts";
import { Journal } from "./stored/journal.ts";
import { toJson } from "./stored/payloads.ts";
import type { RunRecord } from "./stored/records.ts";

const LEASE_POLL_MS = 100;
/** A run that keeps taking its process down with it is given up after this many. */
const MOST_CRASHES = 3;

export function refuseIfClosed({ closing }: Runtime): void {
  if (!closing.aborted) return;
  throw new GreenroomError("closed", { message: "The supervisor is closed.", hint: "Create a new one." });
}

/** The run under a lease of ours. Only a commit makes that true. */
function taken(runtime: Runtime, run: RunRecord): RunRecord {
  const fence = run.fence + 1;
  const status = moveRun(run.status, "running");
  return { ...run, status, fence, lease: newLease(runtime, fence), request: undefined, untold: undefined };
}

/** Opens a stored run to go on with it, under the policy and in the room as they are now. */
export async function reopen(runtime: Runtime, run: RunRecord, version: number): Promise<Journal> {
  const { handoff } = run;
  const [room = handoff.room] = await Promise.all([
    runtime.currentRoom?.(handoff.room.id),
    runtime.policy.get(),
  ]);
  return Journal.open(runtime, taken(runtime, { ...run, handoff: { ...handoff, room } }), version);
}

/** Continues a run whose holder is gone. Undefined if someone else got there first. */
export async function takeOver(
  runtime: Runtime,
  { value, version }: Versioned<RunRecord>,
  options: RunOptions & { unattended?: boolean },
): Promise<RunReport | undefined> {
  const wasHandedBack = value.lease?.expiresAt === 0;
  const crashes = (value.crashes ?? 0) + (wasHandedBack ? 0 : 1);
  const journal = await reopen(runtime, { ...value, crashes }, version);
  if (runtime.live.has(value.handoff.runId)) return undefined;
  const givenUp = new GreenroomError("worker_failed", {
    message: `The process ended ${crashes} times while "${value.worker}" was working.`,
    hint: "See why it ends, then ask for the work again.",
  });
  const found = crashes > MOST_CRASHES ? givenUp : route(runtime, value.handoff);
  return execute(runtime, journal, { ...options, route: found, claim: (stretch) => stretch.save() });
}

/** Resolves when `work` settles, or at once when `signal` aborts. */
export function settledOrAborted(work: Promise<unknown>, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      signal?.removeEventListener("abort", done);
      resolve();
    };
    signal?.addEventListener("abort", done);
    work.then(done, done);
    if (signal?.aborted) done();
  });
}

export async function recover(
  runtime: Runtime,
  runId: string,
  options: RunOptions = {},
): Promise<RunReport | undefined> {
  const { clock, live, closing } = runtime;
  while (true) {
    const local = live.get(runId);
    if (local) await settledOrAborted(local.report, options.signal);
    const found = await loadRun(runtime, runId);
    const run = live.get(runId)?.record() ?? found?.value;
    if (!run) return undefined;
    if (!live.has(runId) && run.status !== "running") return reportOf(run);
    if (found && !closing.aborted && (await isOrphaned(runtime, run))) {
      const report = await takeOver(runtime, found, options);
      if (report) return report;
    } else if (options.signal?.aborted || closing.aborted) return interimReport(run, [], clock.now());
    else if (!live.has(runId)) await sleep(clock, LEASE_POLL_MS, options.signal);
  }
}

function newRun(runtime: Runtime, handoff: Handoff, worker: string): RunRecord {
  const now = runtime.clock.now();
  const { characterId } = runtime;
  const status = "queued";
  const progress = { steps: [], events: [], usage: NO_USAGE, fence: 0, revision: 0 };
  return { characterId, handoff, worker, status, createdAt: now, updatedAt: now, ...progress };
}

export async function delegate(
  runtime: Runtime,
  asked: Handoff,
  options: RunOptions = {},
): Promise<RunReport> {
  while (true) {
    refuseIfClosed(runtime);
    const [known] = await Promise.all([recover(runtime, asked.runId, options), runtime.policy.get()]);
    if (known) return known;
    const found = route(runtime, asked);
    const valid = found instanceof GreenroomError ? undefined : found;
    // From here on `tool` says that the handoff is direct.
    const handoff = { ...asked, tool: valid?.tool?.name, input: valid?.tool && toJson(asked.input) };
    const journal = await Journal.open(
      runtime,
      taken(runtime, newRun(runtime, handoff, valid?.worker.name ?? "")),
      0,
    );
    const report = runtime.live.has(asked.runId)
      ? undefined
      : await execute(runtime, journal, { ...options, route: found });
    if (report) return report;
  }
}
