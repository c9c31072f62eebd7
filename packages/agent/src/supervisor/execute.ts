import { GreenroomError, type RunOptions, type RunReport } from "@greenroom/core";
import { shutdown } from "../jobs/pump.ts";
import { isPending } from "../jobs/record.ts";
import { traced } from "../tracing.ts";
import type { Route } from "./dispatch.ts";
import { conclude, jobsOf, reportOf } from "./reports/conclude.ts";
import { newLease, type Runtime } from "./runtime.ts";
import type { Journal } from "./stored/journal.ts";
import { asText, CODED_RESULT_LENGTH, RESULT_LENGTH } from "./stored/payloads.ts";
import type { Effect, Ending, RunRecord } from "./stored/records.ts";
import { failure, Stretch } from "./stretch.ts";
import { runCoded } from "./worker/coded-handoff.ts";
import { runOpen } from "./worker/open-handoff.ts";
import { Replay } from "./worker/replay.ts";

export interface Execution extends RunOptions {
  readonly route: Route | GreenroomError;
  /** The first commit, which makes a stored run ours. An approval has none: its intent is its claim. */
  readonly claim?: (stretch: Stretch) => Promise<unknown>;
  /** No caller waits for the report, so the sweep offers it. */
  readonly unattended?: boolean;
}

/** Stops a stretch without ending its run, which is left for whoever recovers it. */
export const HAND_BACK: Ending = { kind: "cancelled", error: shutdown().toJSON() };

const endingFor = (reason: unknown): Ending =>
  reason instanceof GreenroomError && (reason.code === "closed" || reason.code === "lease_lost")
    ? HAND_BACK
    : { kind: "cancelled" };

/** How a run stands for a caller that has to leave before it ends. Nothing is stored, so the revision stays. */
export function interimReport(
  run: RunRecord,
  effects: readonly Effect[],
  now: number,
): RunReport | undefined {
  const ended = conclude({ ...run, status: "running" }, effects, { ending: HAND_BACK, now }).run;
  const report = reportOf({ ...ended, revision: run.revision });
  return report && { ...report, interim: true };
}

async function work(stretch: Stretch, replay: Replay, { route, claim }: Execution): Promise<Ending> {
  if (claim) await claim(stretch);
  if (route instanceof GreenroomError) throw route;
  const { worker, tool } = route;
  await replay.catchUp();
  if (!tool) return worker.run ? runCoded(stretch, replay, worker) : runOpen(stretch, replay, worker);
  const { result } = await replay.call(tool.name, stretch.journal.run.handoff.input);
  return { kind: "answered", answer: asText(result?.output) };
}

async function workUntilStopped(stretch: Stretch, execution: Execution): Promise<Ending> {
  const { route, signal } = execution;
  const valid = route instanceof GreenroomError ? undefined : route;
  const replay = new Replay(stretch, valid?.worker.run && !valid.tool ? CODED_RESULT_LENGTH : RESULT_LENGTH);
  const onAbort = () => stretch.stop(endingFor(signal?.reason));
  signal?.addEventListener("abort", onAbort);
  if (signal?.aborted) onAbort();
  if (stretch.runtime.closing.aborted) stretch.stop(HAND_BACK);
  if (stretch.journal.isErased) stretch.stop({ kind: "cancelled" });
  if (valid) {
    stretch.limitTo(valid.worker, valid.worker.timeoutMs);
    stretch.emit({ type: "worker.started" });
  }
  const reached = stretch.ending ?? (await stretch.race(work(stretch, replay, execution)).catch(failure));
  stretch.stop(reached);
  signal?.removeEventListener("abort", onAbort);
  await replay.idle();
  return stretch.ending ?? reached;
}

async function handBack(stretch: Stretch): Promise<RunReport | undefined> {
  const { journal, runtime } = stretch;
  const release = (run: RunRecord) => ({
    run: { ...run, lease: run.lease && { ...run.lease, expiresAt: 0 } },
  });
  if (journal.commits > 0) await stretch.save({ change: release });
  return interimReport(journal.run, journal.effects, runtime.clock.now());
}

async function finish(stretch: Stretch, execution: Execution): Promise<RunReport | undefined> {
  const { runtime, journal } = stretch;
  const startedAt = runtime.clock.now();
  const ending = await workUntilStopped(stretch, execution);
  if (ending === HAND_BACK) return handBack(stretch);

  const { detached, fence, handoff } = journal.run;
  const isOver = journal.isErased || journal.run.jobs?.every(({ joined }) => joined);
  const known = isOver && journal.run.jobs ? await jobsOf(runtime, journal.run) : undefined;
  const jobs = known?.some(isPending) && !journal.isErased ? undefined : known;
  const teller = detached && !execution.unattended ? newLease(runtime, fence) : undefined;
  const now = runtime.clock.now();
  const { usage, citations } = stretch;
  const conclusion = { ending, now, durationMs: now - startedAt, usage, citations, jobs, teller };
  // A request must outlast a power cut. Anything else can be worked out again, and the room's commit syncs it.
  await stretch.save({
    sync: ending.kind === "waiting",
    change: (run, effects) => conclude(run, effects, conclusion),
  });
  if (teller) runtime.telling.add(handoff.runId);
  if (journal.run.status === "paused") runtime.wake();
  return reportOf(journal.run);
}

/** Works on a run until it ends or pauses. Resolves to undefined if the run turns out to be someone else's. */
export function execute(
  runtime: Runtime,
  journal: Journal,
  execution: Execution,
): Promise<RunReport | undefined> {
  const { worker, handoff } = journal.run;
  const stretch = new Stretch(runtime, journal, execution.onEvent);
  const attributes = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": worker,
    "greenroom.run.id": handoff.runId,
  };
  const { promise: report, resolve } = Promise.withResolvers<RunReport | undefined>();
  const live = {
    report,
    record: () => journal.run,
    isStopped: () => !!stretch.ending,
    stop: stretch.stop.bind(stretch),
  };
  runtime.live.set(handoff.runId, live);
  resolve(
    traced(`invoke_agent ${worker}`, attributes, async (span) => {
      try {
        const finished = await finish(stretch, execution);
        span.set({ "greenroom.run.status": finished?.status });
        if (finished?.error) span.fail(finished.error.code);
        return finished;
      } catch (error) {
        if (journal.isLost) return undefined;
        throw error;
      } finally {
        span.usage(stretch.usage);
        runtime.live.delete(handoff.runId);
      }
    }),
  );
  return report;
}
