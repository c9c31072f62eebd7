import {
  type Citation,
  clip,
  type Job,
  type Lease,
  moveRun,
  NO_USAGE,
  type RunReport,
  type RunStatus,
  type Usage,
  type Versioned,
} from "@greenroom/core";
import type { Runtime } from "../runtime.ts";
import { Journal, withEvent } from "../stored/journal.ts";
import { abandonEffects, isUnsettled } from "../stored/ledger.ts";
import type { Effect, Ending, RunRecord, Step, StoredReport } from "../stored/records.ts";
import { reportText } from "./report-text.ts";
import { type Evidence, judge } from "./verdict.ts";

export interface Conclusion {
  readonly ending: Ending;
  readonly now: number;
  readonly durationMs?: number;
  /** What this stretch spent, and cited outside any tool. */
  readonly usage?: Usage;
  readonly citations?: readonly Citation[];
  /** The run's jobs, if they are not to be waited for. */
  readonly jobs?: readonly Job[];
  /** Held by the caller that gets the report and will acknowledge it. */
  readonly teller?: Lease;
}

const MOST_CITATIONS = 20;
const CITATION_LENGTH = 2_000;
const KEPT_TASK_LENGTH = 500;

const RUN_STATUS: Record<RunReport["status"], RunStatus> = {
  completed: "completed",
  insufficient: "completed",
  started: "paused",
  // On another run's request: that run goes on, and this one is not needed.
  waiting: "cancelled",
  denied: "cancelled",
  cancelled: "cancelled",
  failed: "failed",
  outcome_unknown: "failed",
};

export const expiry = (): Ending => ({
  kind: "cancelled",
  error: {
    code: "request_expired",
    message: "The request expired before anyone answered it.",
    hint: "Ask for the work again.",
  },
});

/** What becomes of a step that its run will not come back to. */
export function abandonStep(step: Step): Step {
  if (!isUnsettled(step)) return step;
  if (step.status === "awaiting_approval") return { ...step, status: "denied" };
  return { ...step, status: step.guarded ? "outcome_unknown" : "failed" };
}

function withLateResult(step: Step, effects: readonly Effect[]): Step {
  const effect = effects[step.effect ?? Number.NaN];
  if (step.status === "completed" || effect?.status !== "completed") return step;
  return { ...step, status: "completed", result: effect.result, late: true };
}

/** One entry for each effect, as it last stood. */
export const effectsOf = (steps: readonly Step[]): RunReport["effects"] =>
  steps
    .filter(
      ({ guarded, effect }, position) =>
        guarded &&
        (effect === undefined || steps.findLastIndex((other) => other.effect === effect) === position),
    )
    .map(({ name, status }) => ({ tool: name, status }));

const unique = <Item extends { id: string }>(items: readonly Item[]) =>
  items.filter((item, position) => items.findIndex(({ id }) => id === item.id) === position);

function handedOver(run: RunRecord, { ending, citations = [], jobs = [] }: Conclusion) {
  if (ending.kind === "waiting") return { citations: [], artifacts: [] };
  // What the tools gave has gone out with the report that paused the run, unless that one was never told.
  const isTold = run.status === "paused" && !run.untold;
  const results = isTold
    ? []
    : run.steps.flatMap(({ status, result }) => (status === "completed" && result) || []);
  const cited = unique([...results.flatMap((result) => result.citations ?? []), ...citations]);
  return {
    citations: cited
      .slice(0, MOST_CITATIONS)
      .map((cite) => ({ ...cite, text: clip(cite.text, CITATION_LENGTH) })),
    artifacts: unique(
      [...results, ...jobs.map(({ result }) => result)].flatMap((result) => result?.artifacts ?? []),
    ),
  };
}

/** A run that has ended keeps what it did, and drops its transcript and payloads. */
function slimmed(run: RunRecord): RunRecord {
  const { input: _input, attachments: _attachments, task, ...handoff } = run.handoff;
  return {
    ...run,
    handoff: { ...handoff, task: task && clip(task, KEPT_TASK_LENGTH) },
    steps: run.steps.map(({ input: _stepInput, result, ...step }) =>
      result?.error ? { ...step, result: { error: result.error } } : step,
    ),
  };
}

function draftReport(run: RunRecord, evidence: Evidence, conclusion: Conclusion): StoredReport {
  const { ending, usage = NO_USAGE } = conclusion;
  const verdict = judge(evidence);
  const given = handedOver({ ...run, steps: evidence.steps }, conclusion);
  return {
    status: verdict.status,
    text: reportText(evidence, verdict, given),
    effects: effectsOf(evidence.steps),
    ...given,
    ...(ending.kind === "waiting" && { request: ending.request }),
    ...(verdict.error && { error: verdict.error }),
    usage,
  };
}

function untoldOf(run: RunRecord, { teller, jobs, ending }: Conclusion): RunRecord["untold"] {
  const isToldByAnother =
    jobs && ending.kind !== "cancelled" && !teller && run.jobs?.every(({ joined }) => joined);
  return run.detached && !isToldByAnother ? { dueAt: 0, failures: 0, lease: teller } : undefined;
}

/** Ends or suspends a run, and gives it its next report. */
export function conclude(run: RunRecord, ledger: readonly Effect[], conclusion: Conclusion) {
  const { ending, jobs, now, durationMs = 0 } = conclusion;
  const { runId } = run.handoff;
  const request = ending.kind === "waiting" && ending.request.runId === runId ? ending.request : undefined;
  const effects = request ? ledger : abandonEffects(ledger, runId);
  const calls = run.steps.filter(({ kind }) => kind !== "model");
  const steps =
    ending.kind === "waiting" ? calls : calls.map((step) => withLateResult(abandonStep(step), effects));
  const hasJobs = run.jobs !== undefined;
  const report = draftReport(run, { ending, steps, effects, hasJobs, jobs }, conclusion);
  const status = request ? "waiting_approval" : hasJobs && !jobs ? "paused" : RUN_STATUS[report.status];

  const cutOff = calls.find((step) => step.status === "running");
  let next: RunRecord = {
    ...run,
    status: moveRun(run.status === "paused" ? moveRun(run.status, "running") : run.status, status),
    // A step still open in a run that only joined a request is the other run's to show.
    steps: request ? run.steps : steps.filter((step) => !isUnsettled(step)),
    lease: undefined,
    detached: run.detached || status === "waiting_approval" || status === "paused" || undefined,
    request,
    requestIds: request ? [...(run.requestIds ?? []), request.id] : run.requestIds,
    ending: status !== "paused" ? undefined : ending.kind === "waiting" ? { kind: "cancelled" } : ending,
    revision: run.revision + 1,
    report,
    untold: untoldOf(run, conclusion),
  };
  if (cutOff) {
    next = withEvent(
      next,
      { type: "tool.ended", tool: cutOff.name, status: abandonStep(cutOff).status, durationMs },
      now,
    );
  }
  if (run.worker) next = withEvent(next, { type: "worker.ended", status: report.status, durationMs }, now);
  return { run: next.request || next.ending ? next : slimmed(next), effects };
}

export function reportOf({ handoff, worker, revision, report }: RunRecord): RunReport | undefined {
  const { runId, room, requester, messageId, data } = handoff;
  return (
    report && {
      runId,
      revision,
      room,
      requester,
      messageId,
      ...(data !== undefined && { data }),
      worker,
      ...report,
    }
  );
}

/** Concludes a run that no stretch is working on here. False if someone else changed it first. */
export async function endRun(
  runtime: Runtime,
  { value, version }: Versioned<RunRecord>,
  ending: Ending,
  jobs?: readonly Job[],
): Promise<boolean> {
  const journal = await Journal.open(runtime, value, version);
  const now = runtime.clock.now();
  try {
    await journal.commit({
      sync: true,
      change: (run, effects) => conclude(run, effects, { ending, jobs, now }),
    });
  } catch (error) {
    if (journal.isLost) return false;
    throw error;
  }
  const { runId, room } = value.handoff;
  const fresh = journal.run.events.filter(({ seq }) => seq > (value.events.at(-1)?.seq ?? 0));
  for (const event of fresh) runtime.publish({ runId, worker: value.worker, ...event }, room);
  runtime.wake();
  return true;
}

/** The run's jobs as they stand. */
export async function jobsOf({ jobs }: Runtime, run: RunRecord): Promise<Job[]> {
  const found = await Promise.all((run.jobs ?? []).map(({ id }) => jobs.get(id)));
  return found.filter((job) => job !== undefined);
}
