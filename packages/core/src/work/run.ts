import { type ErrorInfo, GreenroomError } from "../base/errors.ts";
import type { Person } from "../base/message.ts";
import type { Usage } from "../models/model.ts";
import type { EffectStatus, OpenRequest, RunReport, WorkEvent } from "./report.ts";

/** Every status that a run can have. */
export const RUN_STATUSES = [
  "queued",
  "running",
  "waiting_approval",
  "paused",
  "completed",
  "failed",
  "cancelled",
] as const;

/** How a run stands. `waiting_approval` also covers missing input. A `paused` run waits for its jobs. */
export type RunStatus = (typeof RUN_STATUSES)[number];
/** How one step of a run stands. */
export type StepStatus = RunStatus | "skipped";

const MOVES: Record<RunStatus, readonly RunStatus[]> = {
  queued: ["running", "failed", "cancelled"],
  running: ["waiting_approval", "paused", "completed", "failed", "cancelled"],
  waiting_approval: ["running", "paused", "failed", "cancelled"],
  paused: ["running", "failed", "cancelled"],
  completed: [],
  failed: [],
  cancelled: [],
};

/** Whether a run with this status is over for good. */
export const hasEnded = (status: RunStatus): boolean => MOVES[status].length === 0;

/** Staying put is always legal, so that a repeated write is harmless. */
export const canMove = (from: RunStatus, to: RunStatus): boolean => from === to || MOVES[from].includes(to);

/** Returns `to`, or throws `conflict` if a run cannot get there in one move. */
export function moveRun(from: RunStatus, to: RunStatus): RunStatus {
  if (canMove(from, to)) return to;
  throw new GreenroomError("conflict", {
    message: `A run that is ${from} cannot become ${to}.`,
    hint: "Read the run again to see how it stands.",
  });
}

const STEP_STATUS: Record<EffectStatus, StepStatus> = {
  running: "running",
  awaiting_approval: "waiting_approval",
  completed: "completed",
  failed: "failed",
  outcome_unknown: "failed",
  denied: "skipped",
};

export const stepStatusOf = (status: EffectStatus): StepStatus => STEP_STATUS[status];

/** One tool call, or one question to the requester. */
export interface RunStep {
  /** Counts from 1. */
  readonly seq: number;
  readonly name: string;
  readonly status: StepStatus;
  /** The id of the person who approved or declined it. */
  readonly answeredBy?: string;
  readonly error?: ErrorInfo;
}

/** What a run was asked to do. Its status mirrors the run's. */
export interface RunTask {
  readonly worker: string;
  /** The tool of a direct handoff. */
  readonly tool?: string;
  readonly text?: string;
  readonly status: RunStatus;
}

/** One handoff, as the host sees it. */
export interface Run {
  readonly id: string;
  readonly roomId: string;
  readonly requester: Person;
  readonly messageId: string;
  readonly status: RunStatus;
  /** The status of its latest report, which tells a denial or an unknown outcome from other failures. */
  readonly outcome?: RunReport["status"];
  readonly task: RunTask;
  readonly steps: readonly RunStep[];
  /** Its calls that change something or need approval. */
  readonly effects: RunReport["effects"];
  /** The files that it made, whether or not a reply has handed them over. */
  readonly artifacts: RunReport["artifacts"];
  readonly jobIds: readonly string[];
  readonly request?: OpenRequest;
  readonly error?: ErrorInfo;
  /** All that it spent. Tokens spent between two pauses belong to no turn, and show only here. */
  readonly usage: Usage;
  readonly createdAt: number;
  readonly updatedAt: number;
}

/**
 * One entry of a run's event log. `seq` counts from 1. Newer progress replaces the progress before it, which leaves
 * a gap. Events are stored with the run's next commit, so a crash can lose the latest and reuse their numbers.
 */
export type RunEvent = WorkEvent & { readonly seq: number; readonly at: number };
