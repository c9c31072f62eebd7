import { isAbandoned, type Job, type Versioned } from "@greenroom/core";
import type { Chore, Chores } from "../jobs/pump.ts";
import { isPending } from "../jobs/record.ts";
import { takeOver } from "./handoffs.ts";
import { endRun, expiry, jobsOf } from "./reports/conclude.ts";
import { offer } from "./reports/telling.ts";
import { isOrphaned, type Runtime } from "./runtime.ts";
import { withEvent } from "./stored/journal.ts";
import { canonical } from "./stored/payloads.ts";
import { type RunRecord, runKeys, runRecords } from "./stored/records.ts";

/** Each report may cost the character a turn, so a backlog is worked off a few at a time. */
const MOST_AT_ONCE = 8;

/** Passes on the progress of the first job that is still going, as that of the tool that started it. */
async function relayProgress(runtime: Runtime, { id, version, value }: Versioned<RunRecord>, job: Job) {
  const { progress } = job;
  const last = value.events.at(-1);
  const tool = value.jobs?.find((started) => started.id === job.id)?.tool;
  if (
    !progress ||
    !tool ||
    (last?.type === "tool.progressed" && canonical(last.progress) === canonical(progress))
  )
    return;
  const run = withEvent(value, { type: "tool.progressed", tool, progress }, runtime.clock.now());
  const event = run.events.at(-1);
  const { ok } = await runtime.store.commit([runRecords.put(id, run, version)], { sync: false });
  if (ok && event)
    runtime.publish({ runId: run.handoff.runId, worker: run.worker, ...event }, run.handoff.room);
}

async function isTellable({ clock, store }: Runtime, { untold }: RunRecord): Promise<boolean> {
  if (!untold || untold.dueAt > clock.now()) return false;
  return !untold.lease || isAbandoned(untold.lease, clock.now(), store.presence);
}

async function choreFor(runtime: Runtime, found: Versioned<RunRecord>): Promise<Chore | undefined> {
  const run = found.value;
  // Whether or not it won its commit, the run has changed and is worth another look.
  const chore =
    (work: (signal: AbortSignal) => Promise<unknown>): Chore =>
    (signal) =>
      work(signal).then(() => true);
  if (await isOrphaned(runtime, run))
    return chore((signal) => takeOver(runtime, found, { signal, unattended: true }));
  if (run.request && run.request.expiresAt <= runtime.clock.now())
    return chore(() => endRun(runtime, found, expiry()));
  if (await isTellable(runtime, run)) return (signal) => offer(runtime, found, signal);
  // A report that is being told goes first, so that the room hears "started" before "finished", and each once.
  const { ending } = run;
  if (!ending || run.untold?.lease) return undefined;
  const jobs = await jobsOf(runtime, run);
  const pending = jobs.find(isPending);
  if (!pending) return chore(() => endRun(runtime, found, ending, jobs));
  await relayProgress(runtime, found, pending);
  return undefined;
}

/** Looks after detached runs: crashed ones, expired requests, ended jobs and reports that nobody has taken. */
export function createSweep(runtime: Runtime): (chores: Chores) => Promise<undefined> {
  const { store, clock, characterId, live, policy } = runtime;
  let running = 0;
  return async (chores) => {
    await policy.get();
    for await (const found of runRecords.scan(store, {
      keys: [runKeys.due(characterId)],
      max: clock.now(),
    })) {
      if (running >= MOST_AT_ONCE) return;
      if (!chores.isFree(found.id) || live.has(found.value.handoff.runId)) continue;
      const chore = await choreFor(runtime, found);
      if (!chore) continue;
      running++;
      chores.spawn(found.id, (signal) => chore(signal).finally(() => running--));
    }
  };
}
