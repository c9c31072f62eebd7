import { type Clock, type Delegator, type ErrorInfo, GreenroomError, type Outcome } from "@greenroom/core";
import type { Hold } from "../../backoff.ts";
import type { Events } from "../../events.ts";
import { recoverHandoffs } from "../../turn/hand-off.ts";
import type { TurnState } from "../../turn/turn-state.ts";
import { workLine } from "../arriving/arrival.ts";
import { PRIVATE_STALE_MS } from "../sending/outbox.ts";
import { recordFailure } from "../stored/failures.ts";
import { nextTurn } from "../stored/open-turn.ts";
import type { RoomDraft } from "../stored/room-draft.ts";
import type { RoomLease } from "../stored/room-lease.ts";
import type { RoomLog } from "../stored/room-log.ts";
import type { Pending, Retry, RoomState } from "../stored/room-state.ts";
import { nextRetry } from "../stored/room-state.ts";
import { closePending } from "../stored/turn-records.ts";
import type { BatchServices } from "./batch.ts";
import { type Batch, isCue, mergeVerdicts, reasonToDrop, turnIdOf } from "./batch.ts";
import type { Callers } from "./callers.ts";

// What becomes of pending lines that get no answer: they are dropped, set aside, or left for a retry.

/** Data is taken from `pending`, since an erasure may have removed it after the batch was read. */
const redoOf = (batch: Batch, pending: readonly Pending[]) => ({
  answer: batch.map(({ seq }) => seq),
  data: batch.flatMap(({ seq, line }) => {
    const data = pending.find((entry) => entry.seq === seq)?.data;
    return data === undefined ? [] : { seq, messageId: line.id, data };
  }),
});

/** @limit Crashes of a turn before its messages are parked */
export const MOST_CRASHES = 3;

export interface RoomParts {
  readonly log: RoomLog;
  readonly lease: RoomLease;
  readonly callers: Callers;
}

/** A room under this process's lease. `state` and `fence` are as they were when its turn began. */
export interface LeasedRoom extends RoomParts {
  readonly state: RoomState;
  readonly fence: number;
}

/** Drops lines that should no longer get a turn. True if there were any. */
export async function dropOutdated(
  leased: LeasedRoom,
  batch: Batch,
  services: BatchServices,
): Promise<boolean> {
  const { log } = leased;
  const reasons = batch.map((entry) => reasonToDrop(entry, leased.state, log.lines, services));
  const reason = reasons.find(Boolean);
  if (!reason) return false;
  const dropped = batch.filter((_, position) => reasons[position] === reason);
  // Lines that went stale while the room waited for a service were lost to its failure.
  const retry = lastRetry(leased.state.pending);
  await closeUnanswered(
    leased,
    // Reports stay pending through a pause, and could fill every batch ahead of the rest.
    reason === "paused" ? leased.state.pending : dropped,
    { status: "dropped", reasons: [reason] },
    services.clock,
    (draft, pending) => {
      if (retry && reason === "stale")
        listUnanswered(draft, dropped, pending, retry.code, services.clock.now());
    },
  );
  return true;
}

/** Puts the room's turn off, and asks no model, while its service is known to be failing. */
export function postponeForOutage({ log, lease, fence }: LeasedRoom, hold: Hold): Promise<void> {
  const change = (draft: RoomDraft) => {
    lease.assert(draft, fence);
    const { state } = draft;
    const last = lastRetry(state.pending);
    const failures = last?.transient ? last.failures : 0;
    const retry = notBefore({ at: 0, failures, code: hold.error.code, transient: true }, hold);
    state.pending = state.pending.map((entry) => ({ ...entry, retry }));
    if (state.outbox.length === 0) state.lease = undefined;
  };
  return log.update(change, { sync: false });
}

/** Sets aside a batch whose turn keeps dying, so that the room can go on. */
export async function park(
  leased: LeasedRoom,
  batch: Batch,
  delegator: Delegator,
  { clock, events }: { clock: Clock; events: Events },
): Promise<void> {
  // Cancels its runs, so that an effect that was under way shows as unknown.
  await recoverHandoffs(delegator, turnIdOf(leased.state), { signal: AbortSignal.abort() });
  const { room, characterId } = leased.state;
  const error = new GreenroomError("batch_parked", {
    message: `A turn in the room "${room.id}" was begun ${MOST_CRASHES} times and never finished, so its messages were set aside.`,
    hint: "Look for what ends the process or breaks the store. `failures.retry` gives them another turn.",
  }).toJSON();
  await closeUnanswered(leased, batch, { status: "failed", error }, clock, (draft, pending) => {
    draft.state.turn = nextTurn(draft.state.turn, leased.state.turn.number);
    const messageIds = batch.map(({ line }) => line.id);
    draft.writes.push(
      recordFailure(
        characterId,
        {
          status: "parked",
          roomId: room.id,
          messageIds,
          code: error.code,
          at: clock.now(),
        },
        redoOf(batch, pending),
      ),
    );
  });
  events.alert("turn.failed", {
    room,
    turnId: turnIdOf(leased.state),
    error,
    forced: batch.some(({ verdict }) => verdict.disposition === "force"),
  });
}

/** Gives pending lines an outcome for which no model is asked. */
export function closeUnanswered(
  leased: LeasedRoom,
  entries: RoomState["pending"],
  outcome: Outcome,
  clock: Clock,
  also?: (draft: RoomDraft, wasPending: readonly Pending[]) => void,
): Promise<void> {
  const { log, lease, callers } = leased;
  const seqs = entries.map(({ seq }) => seq);
  const close = (draft: RoomDraft) => {
    lease.assert(draft, leased.fence);
    const { pending } = draft.state;
    closePending(draft, seqs, outcome, clock.now());
    also?.(draft, pending);
  };
  return log.update(close, { sync: false, onCommitted: () => callers.settle(seqs, outcome) });
}

/**
 * Whatever the error, a report is tried for this long, and this often at least.
 * @limit Retrying the turn that reports finished work
 */
const REPORT_PATIENCE_MS = 3_600_000;
const FEWEST_REPORT_ATTEMPTS = 3;

/**
 * Delays a retry until the hold ends, and by a millisecond more for each failure. Rooms are taken up in order of
 * time, so a room whose own prompt always fails is not always the one that tests whether the service is back.
 */
const notBefore = (retry: Retry, hold: Hold): Retry => ({
  ...retry,
  at: Math.max(retry.at, hold.until + Math.min(Math.max(0, retry.failures - 1), 1_000)),
});

/** The lines of a room are tried together, so they count their failures together. */
const lastRetry = (pending: readonly Pending[]) => pending.find(({ retry }) => retry)?.retry;

/** Adds lines to `failures.list`. The character's own cues are left out, since their source repeats or reports them. */
function listUnanswered(
  draft: RoomDraft,
  lines: Batch,
  pending: readonly Pending[],
  code: ErrorInfo["code"],
  at: number,
): void {
  const listed = lines.filter(({ line }) => !isCue(line));
  if (listed.length === 0) return;
  const messageIds = listed.map(({ line }) => line.id);
  const redo = { ...redoOf(listed, pending), disposition: mergeVerdicts(listed).disposition };
  const failure = { status: "unanswered", roomId: draft.state.room.id, messageIds, code, at } as const;
  draft.writes.push(recordFailure(draft.state.characterId, failure, redo));
}

/**
 * Stores the reports of a failed turn as pending lines, like those of work that ends outside a turn. The next
 * attempt then starts from what was done, and owes the room its result.
 */
export function queueReports(draft: RoomDraft, work: TurnState["work"], batch: Batch, now: number): Batch {
  // New reports take the age of the first, or a model that delegates and then fails each time would never be given up.
  const heardAt = batch.find(({ line }) => line.kind === "work")?.heardAt ?? now;
  const verdict = { disposition: "force", reasons: ["pending_thread"] } as const;
  return work.map(({ report }) => {
    const line = draft.append(workLine(report, now));
    const entry = { seq: line.seq, verdict, heardAt, data: report.data, complete: true } as const;
    draft.state.pending = [...draft.state.pending, entry];
    return { ...entry, line };
  });
}

interface FailedTurn {
  /** With the reports that it queued. */
  readonly batch: Batch;
  readonly error: ErrorInfo;
  /** Set if the failure was transient. */
  readonly hold: Hold | undefined;
  /** Part of a reply has been released, so it cannot be begun again. */
  readonly spoke: boolean;
  /** The lines that host code awaited as the turn began, even past the end of its batch. */
  readonly attended: readonly number[];
  readonly now: number;
}

export interface Postponed {
  readonly until: number;
  /** Host code is told of the failure at once. It decides what becomes of its message, but a report still waits. */
  readonly attended: readonly number[];
}

/** Leaves pending the lines that are to be tried again, and lists those given up. `seqs` are those that it closes. */
export function postponeFailed(
  draft: RoomDraft,
  { batch, error, hold, spoke, attended, now }: FailedTurn,
): { seqs: number[]; postponed?: Postponed } {
  const next = nextRetry(lastRetry(batch), error, now);
  const retry = hold ? notBefore(next, hold) : next;
  function waits({ line, heardAt }: Batch[number]): boolean {
    const ageMs = now - heardAt;
    if (retry.transient) return ageMs <= PRIVATE_STALE_MS && (line.kind === "work" || !spoke);
    return line.kind === "work" && (ageMs < REPORT_PATIENCE_MS || retry.failures < FEWEST_REPORT_ATTEMPTS);
  }
  const isReport = (seq: number) => draft.lines.some((line) => line.seq === seq && line.kind === "work");
  const handedBack = attended.filter((seq) => !isReport(seq));
  const others = batch.filter(({ seq }) => !handedBack.includes(seq));
  const givenUp = others.filter((entry) => !waits(entry));
  listUnanswered(draft, givenUp, draft.state.pending, error.code, now);
  if (givenUp.length === others.length) return { seqs: batch.map(({ seq }) => seq) };

  const { state } = draft;
  const seqs = [...handedBack, ...givenUp.map(({ seq }) => seq)];
  // What was spent on behalf of the batch has been counted in this attempt.
  const usageOf = ({ seq, usage }: Pending) => (batch.some((entry) => entry.seq === seq) ? undefined : usage);
  state.pending = state.pending.map((entry) => ({ ...entry, usage: usageOf(entry), retry }));
  return { seqs, postponed: { until: retry.at, attended } };
}
