import type { Clock, Reply } from "@greenroom/core";
import type { Hold } from "../../backoff.ts";
import type { Events } from "../../events.ts";
import type { Features } from "../../features/features.ts";
import type { TurnResult, TurnState } from "../../turn/turn-state.ts";
import { lineOf, workLineId } from "../arriving/arrival.ts";
import { repeatsErased } from "../stored/erasure.ts";
import { leftUnfinished, nextTurn, startWaiting, stopWaiting } from "../stored/open-turn.ts";
import type { RoomDraft } from "../stored/room-draft.ts";
import type { Self } from "../stored/room-state.ts";
import { hasRetries } from "../stored/room-state.ts";
import { appendRecord, recordOutcome, recordRound, reportsAmong } from "../stored/turn-records.ts";
import type { Batch } from "./batch.ts";
import { holdWork, stopsSince } from "./overtaken.ts";
import type { LeasedRoom } from "./unanswered.ts";
import { postponeFailed, queueReports } from "./unanswered.ts";
import { type WrittenOutcome, writeLines } from "./write-lines.ts";

const DIRECT_WAIT_MS = 10_000;

export interface OutcomeServices {
  readonly features: Features;
  readonly events: Events;
  readonly self: Self;
  readonly roleplay?: boolean;
  readonly clock: Clock;
}

export interface FinishedTurn {
  readonly turn: TurnState;
  readonly batch: Batch;
  readonly result: TurnResult;
  /** Set if it failed because the model's service is down. */
  readonly hold: Hold | undefined;
}

/**
 * Drafts the commit that ends a turn: its lines and deliveries, what stays pending, and its record. Undefined if
 * an erasure overtook a turn that had said nothing, which is then taken again.
 */
export async function writeOutcome(
  draft: RoomDraft,
  { turn, batch, result: reached, hold }: FinishedTurn,
  { log, lease, callers, state: before, fence }: LeasedRoom,
  services: OutcomeServices,
): Promise<WrittenOutcome | undefined> {
  const { state } = draft;
  const { self, roleplay } = services;
  const { history, recovered } = turn.input;
  const now = services.clock.now();
  lease.assert(draft, fence);
  const { wasPaused, wasStopped } = stopsSince(before, state, now);
  // Staff may be speaking by now, so a turn that was overtaken keeps its work and its requests, and sends no words.
  const result: TurnResult = wasStopped && reached.type !== "waiting" ? { type: "stopped" } : reached;

  // Whatever was written with an erased line in view could bring it back.
  const anyErased = async (seqs: readonly number[]) => (await log.bySeq(seqs)).length < seqs.length;
  const sawErased = state.edits !== before.edits && (await anyErased(history.map(({ seq }) => seq)));
  const mustDiscard =
    sawErased &&
    ((await anyErased(turn.selectable)) ||
      (await repeatsErased(log, turn.spoken, history, batch.at(-1)?.line)));
  if (mustDiscard && turn.spoken === "") {
    // What is left of the batch is answered afresh, with the reports of the work done so far.
    if (turn.working && state.turn.number === before.turn.number)
      state.turn = leftUnfinished(state.turn, { crashed: false });
    return undefined;
  }
  if (state.edits === before.edits) state.windowStart = turn.windowStart;
  state.turn = nextTurn(state.turn, before.turn.number);

  // A report may have reached the room another way, and is stored only once.
  const older = recovered.length > 0 ? await log.byId(recovered.map(workLineId)) : [];
  const newWork = turn.work.filter(({ report }) => !lineOf(report, older) && !lineOf(report, draft.lines));
  const failed = result.type === "failed" && !mustDiscard;
  const queued = failed ? queueReports(draft, newWork, batch, turn.input.now) : [];
  const replaces = batch.find((entry) => entry.replaces)?.replaces;
  const [replaced] = replaces ? await log.bySeq([replaces]) : [];
  let written: WrittenOutcome = mustDiscard
    ? { seqs: turn.selectable, outcome: { status: "interrupted", text: turn.spoken } }
    : writeLines(
        { draft, turn, self, roleplay, now, sawErased, wasPaused, wasStopped, replaced },
        result,
        failed ? [] : newWork,
      );
  if (failed) {
    const attended = callers.attended.filter((seq) => before.pending.some((entry) => entry.seq === seq));
    const failure = { error: result.error, hold, now, attended, spoke: turn.spoken !== "" };
    written = { ...written, ...postponeFailed(draft, { ...failure, batch: [...batch, ...queued] }) };
  } else if (hasRetries(state))
    state.pending = state.pending.map((entry) => ({ ...entry, retry: undefined }));
  const reply = services.features.followsReplies && replyOf(turn, written);
  if (reply) draft.writes.push(...(await services.features.replyWrites(reply)));

  const { outcome, seqs, line } = written;
  if (outcome.status === "deferred") {
    state.turn = startWaiting(state.turn, state.room.kind === "group" ? undefined : now + DIRECT_WAIT_MS);
    // If the pending lines changed during the turn, what the character waits for has already happened.
    const unchanged = state.pending.length > 0 && state.pending.every(({ seq }) => seqs.includes(seq));
    if (!unchanged) state.turn = stopWaiting(state.turn);
  } else state.pending = state.pending.filter(({ seq }) => !seqs.includes(seq));
  if (wasPaused && result.type === "stopped" && !mustDiscard) holdWork(draft, batch, newWork, now);

  const targets = result.type === "decided" && line ? result.decision.targets : undefined;
  appendRecord(draft, {
    turnId: turn.input.turnId,
    at: turn.input.now,
    seqs,
    outcome: recordOutcome(outcome, line?.id),
    gate: turn.input.verdict,
    rounds: turn.actions.map(recordRound),
    usage: turn.usage,
    durationMs: now - turn.input.now,
    ...(targets?.length && seqs.some((seq) => !targets.includes(seq)) && { targets }),
    ...reportsAmong([...batch, ...queued].map((entry) => entry.line)),
  });
  if (state.outbox.length === 0 && (state.pending.length === 0 || state.turn.status === "waiting"))
    state.lease = undefined;
  return written;
}

/** The reply that a turn ended with, if it did, as features are told of it. */
export const replyOf = ({ input, tags }: TurnState, { outcome, line }: WrittenOutcome): Reply | undefined =>
  outcome.status === "replied" && line
    ? { room: input.room, line, tags, batch: input.batch.map((entry) => entry.line) }
    : undefined;
