import type { ErrorInfo, Job, RunReport } from "@greenroom/core";
import type { Effect, Ending, Step } from "../stored/records.ts";

/** All that a report is drawn from. */
export interface Evidence {
  readonly ending: Ending;
  /** The tool calls and questions, in order. */
  readonly steps: readonly Step[];
  readonly effects: readonly Effect[];
  readonly hasJobs: boolean;
  /** The run's jobs, once they are no longer waited for. */
  readonly jobs: readonly Job[] | undefined;
}

export interface Verdict {
  readonly status: RunReport["status"];
  /** The steps that fell short and were not made good. */
  readonly shortfalls: readonly Step[];
  readonly error?: ErrorInfo;
}

export const effectOf = ({ effects }: Pick<Evidence, "effects">, { effect }: Step): Effect | undefined =>
  effect === undefined ? undefined : effects[effect];

/** A call that repeats one of unknown outcome leaves the doubt standing unless it completes. */
export const isInDoubt = (evidence: Evidence, step: Step): boolean =>
  step.status === "outcome_unknown" ||
  (step.status !== "completed" && effectOf(evidence, step)?.repeat === true);

function isMadeGood(evidence: Evidence, step: Step, position: number): boolean {
  const { steps, ending } = evidence;
  const later = steps.slice(position + 1).filter(({ status }) => status === "completed");
  const effect = effectOf(evidence, step);
  if (effect)
    return later.some((other) => effectOf(evidence, other)?.idempotencyKey === effect.idempotencyKey);
  if (step.status !== "failed") return false;
  if (step.guarded) return later.some(({ name }) => name === step.name);
  if (step.result?.error?.code === "illegal_action") return later.length > 0;
  // A read that fails spoils nothing if the answer rests on another, or on code that handled the failure.
  return (ending.kind === "answered" && !!ending.coded) || steps.some(({ status }) => status === "completed");
}

function statusOf(evidence: Evidence, shortfalls: readonly Step[]): RunReport["status"] {
  const { ending, hasJobs, jobs } = evidence;
  const hasJob = (status: Job["status"]) => jobs?.some((job) => job.status === status);
  if (ending.kind === "waiting") return "waiting";
  if (shortfalls.some((step) => isInDoubt(evidence, step))) return "outcome_unknown";
  if (ending.kind === "cancelled" || hasJob("cancelled")) return "cancelled";
  if (shortfalls.some(({ status }) => status === "denied")) return "denied";
  if (ending.kind === "failed" || shortfalls.length > 0 || hasJob("failed")) return "failed";
  if (hasJobs && !jobs) return "started";
  return ending.kind === "insufficient" ? "insufficient" : "completed";
}

/** How a run stands, judged from its journal alone. */
export function judge(evidence: Evidence): Verdict {
  const { steps, ending, jobs } = evidence;
  const shortfalls = steps.filter(
    (step, position) => step.status !== "completed" && !isMadeGood(evidence, step, position),
  );
  const status = statusOf(evidence, shortfalls);
  if (status === "waiting") return { status, shortfalls };
  const error =
    ("error" in ending ? ending.error : undefined) ??
    shortfalls.find(({ result }) => result?.error)?.result?.error ??
    jobs?.find((job) => job.status === "failed")?.error;
  return { status, shortfalls, error };
}
