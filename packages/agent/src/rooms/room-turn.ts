import { GreenroomError, type Outcome, type TurnEvent, triage } from "@greenroom/core";
import { overLimit, payerOf } from "../spending/admit-turn.ts";
import { recoverHandoffs } from "../turn/hand-off.ts";
import { runTurn } from "../turn/run-turn.ts";
import { type Ending, type TurnInput, TurnState } from "../turn/turn-state.ts";
import { workLineId } from "./arrival.ts";
import { type Batch, lapsed, takeBatch } from "./batch.ts";
import { type Conclusion, conclude } from "./conclude.ts";
import { finishErasure } from "./erasure.ts";
import { recordFailure } from "./failures.ts";
import { followerWrites, tellFollowers } from "./replies.ts";
import type { RoomDraft } from "./room-draft.ts";
import { leaseLost } from "./room-lease.ts";
import type { RoomParts } from "./room-parts.ts";
import type { RoomState } from "./room-state.ts";
import { eraseInDraft } from "./tombstone.ts";
import { frameTurn, turnIdOf } from "./turn-input.ts";
import { appendRecord, closePending, closeTurn, recordOutcome, recordRound } from "./turn-records.ts";

const MOST_FAILURES = 3;

/** Why a turn is stopped. Unless it has spoken or worked by then, its lines stay pending. */
export type StopCause = "restart" | "interrupt" | "abort" | "erasure" | "close" | "lease";

/** One attempt at a room's open turn, from taking its batch to the commit of its outcome. */
export class RoomTurn {
  readonly fence: number;
  readonly #parts: RoomParts;
  readonly #state: RoomState;
  readonly #controller = new AbortController();
  #work: AbortController | undefined;
  #handsBack = false;
  #turn: TurnState | undefined;

  constructor(parts: RoomParts, state: RoomState, fence: number) {
    this.#parts = parts;
    this.#state = state;
    this.fence = fence;
  }

  get restartable(): boolean {
    return this.#turn?.restartable ?? !this.#state.begun;
  }

  get working(): boolean {
    return this.#turn?.working ?? Boolean(this.#state.begun);
  }

  answers(seq: number): boolean {
    return this.#turn?.selectable.includes(seq) ?? this.#state.pending.some((pending) => pending.seq === seq);
  }

  stop(cause: StopCause): void {
    this.#controller.abort();
    // An erased message's own runs are cancelled by its erasure, and other people's must go on.
    if ((cause === "interrupt" || cause === "erasure") && this.working) return;
    // A run that is told this is left for whoever recovers it, where any other is cancelled.
    this.#handsBack ||= cause === "close" || cause === "lease";
    this.#work ??= new AbortController();
    this.#work.abort(this.#handsBack ? leaseLost() : undefined);
  }

  readonly #workSignal = (): AbortSignal => {
    this.#work ??= new AbortController();
    return this.#work.signal;
  };

  /** Resolves to whether the turn was concluded. */
  async run(activity: string | undefined): Promise<boolean> {
    const { log, services } = this.#parts;
    const state = this.#state;
    const { next, stale } = triage(state.pending);
    // The turn goes on from here, since in a flood a fresh look would always find more to drop.
    if (stale.length > 0) await this.#close(stale, { status: "dropped", reasons: ["stale"] });
    const batch = await takeBatch(log, next);
    if (state.failures >= MOST_FAILURES) return this.#park(batch);

    const onEvent = (event: TurnEvent) =>
      services.events.emit("turn.streamed", { room: state.room, turnId: turnIdOf(state), event });
    if (state.begun) await finishErasure(this.#parts);
    const recovered = state.begun
      ? await recoverHandoffs(services.turn.delegator, turnIdOf(state), {
          signal: this.#workSignal(),
          onEvent,
        })
      : [];
    if (batch.length === 0) await log.refresh();
    if (batch.length === 0 || (recovered.length === 0 && (await this.#dropLapsed(batch)))) return false;
    const payer = services.meter && payerOf(state.room, batch);
    const refused =
      payer && recovered.length === 0 ? await overLimit(services, state.room, batch, payer) : [];
    if (refused.length === 0) return this.#answer(batch, { recovered, activity, payer });
    await this.#close(refused, { status: "dropped", reasons: ["spending_limit"] });
    return false;
  }

  async #answer(batch: Batch, given: Pick<TurnInput, "recovered" | "activity" | "payer">): Promise<boolean> {
    const { log, callers, services } = this.#parts;
    const { events } = services;
    const { windowStart, ...framed } = frameTurn(this.#state, log.lines, batch, services);
    const { room, turnId, verdict } = framed;
    const seqs = batch.map(({ seq }) => seq);
    const toCallers = callers.broadcast(seqs);
    const emit = (event: TurnEvent) => {
      toCallers(event);
      if (events.hasListener("turn.streamed")) events.emit("turn.streamed", { room, turnId, event });
      if (event.type === "action") events.emit("action.recorded", { room, event: event.event });
    };
    const context = callers.contextFor(seqs);
    const turn = new TurnState(
      {
        ...framed,
        ...given,
        context,
        signal: this.#controller.signal,
        workSignal: this.#workSignal,
        emit,
      },
      services.self.id,
    );
    this.#turn = turn;

    let conclusion: Conclusion | undefined;
    events.emit("turn.started", { room, turnId });
    try {
      emit({ type: "gate", verdict });
      const ending = await runTurn(turn, services.turn);
      if (ending.type === "stopped" && this.#leavesPending(turn)) return false;
      const onCommitted = (result: Conclusion | undefined) => result && this.#announce(turn, result);
      const sync = turn.spoken !== "" || turn.working || this.#state.channel !== undefined;
      conclusion = await log.update((draft) => this.#draft(draft, turn, batch, ending, windowStart), {
        sync,
        onCommitted,
      });
      return conclusion !== undefined;
    } finally {
      callers.endBroadcast();
      const outcome: Outcome = conclusion?.outcome ?? { status: "interrupted", text: turn.spoken };
      const durationMs = services.clock.now() - framed.now;
      events.emit("turn.ended", {
        room,
        turnId,
        outcome,
        messageIds: batch.map(({ line }) => line.id),
        usage: turn.usage,
        durationMs,
      });
      if (conclusion && services.followers.length > 0) await tellFollowers(services, turn, conclusion);
    }
  }

  /** At shutdown, work that has not been told of yet is left for the next process to recover and tell. */
  #leavesPending(turn: TurnState): boolean {
    return turn.restartable || (this.#handsBack && turn.spoken === "");
  }

  async #draft(
    draft: RoomDraft,
    turn: TurnState,
    batch: Batch,
    ending: Ending,
    windowStart: number,
  ): Promise<Conclusion | undefined> {
    const { log, lease, services } = this.#parts;
    const { state } = draft;
    const now = services.clock.now();
    lease.assert(draft, this.fence);

    // Whatever was written with an erased line in view could bring it back.
    const erased =
      state.edits !== this.#state.edits && (await log.bySeq(turn.selectable)).length < batch.length;
    if (erased && turn.spoken === "") {
      // What is left of the batch is answered afresh, with the reports of the work done so far.
      if (turn.working && state.turn === this.#state.turn) state.begun = true;
      return undefined;
    }
    if (state.edits === this.#state.edits) state.windowStart = windowStart;
    closeTurn(draft, this.#state.turn);
    const told = turn.input.recovered.length > 0 ? await log.byId(turn.input.recovered.map(workLineId)) : [];
    const conclusion: Conclusion = erased
      ? { seqs: turn.selectable, outcome: { status: "interrupted", text: turn.spoken } }
      : conclude({ draft, turn, self: services.self, roleplay: services.roleplay, now }, ending, told);
    if (turn.asides.length > 0) draft.writes.push(...(await followerWrites(services, turn, conclusion)));

    const { outcome, seqs, line } = conclusion;
    if (outcome.status === "deferred") {
      state.waited = true;
      if (state.pending.length > seqs.length) state.waiting = undefined;
    } else state.pending = state.pending.filter(({ seq }) => !seqs.includes(seq));
    const replaced = outcome.status === "replied" ? batch.flatMap(({ replaces }) => replaces ?? []) : [];
    if (replaced.length > 0) eraseInDraft(draft, await log.bySeq(replaced), now);

    const { turnId, verdict, now: startedAt } = turn.input;
    const rounds = turn.actions.map(recordRound);
    appendRecord(draft, {
      turnId,
      at: startedAt,
      seqs,
      outcome: recordOutcome(outcome, line?.id),
      gate: verdict,
      rounds,
      usage: turn.usage,
      durationMs: now - startedAt,
    });
    if (state.outbox.length === 0 && (state.pending.length === 0 || state.waiting)) state.lease = undefined;
    return conclusion;
  }

  #announce(turn: TurnState, { outcome, seqs, line }: Conclusion): void {
    const { callers, services } = this.#parts;
    const { events } = services;
    const { room, turnId, verdict, batch } = turn.input;
    const waiting = callers.of(seqs);
    for (const { stream } of waiting) stream.messageId = line?.id;
    callers.settle(seqs, outcome);

    if (outcome.status === "replied") {
      const unprompted = !batch.some(
        ({ line }) =>
          line.kind !== "notice" &&
          waiting.some(({ seq, attended }) => seq === line.seq && (attended || line.from)),
      );
      events.emit("reply.committed", { ...outcome, room, unprompted });
    } else if (outcome.status === "waiting")
      events.emit("request.opened", { room, request: outcome.request });
    else if (outcome.status === "failed") {
      const failure = { room, turnId, error: outcome.error, forced: verdict.disposition === "force" };
      if (waiting.some(({ attended }) => attended)) events.emit("turn.failed", failure);
      else events.alert("turn.failed", failure);
    }
  }

  async #dropLapsed(batch: Batch): Promise<boolean> {
    const { log, services } = this.#parts;
    const reasons = batch.map((entry) => lapsed(entry, this.#state, log.lines, services));
    const reason = reasons.find(Boolean);
    if (!reason) return false;
    await this.#close(
      batch.filter((_, position) => reasons[position] === reason),
      { status: "dropped", reasons: [reason] },
    );
    return true;
  }

  async #park(batch: Batch): Promise<boolean> {
    const { self, clock, events, turn } = this.#parts.services;
    // Cancels its runs, so that an effect that was under way shows as unknown.
    await recoverHandoffs(turn.delegator, turnIdOf(this.#state), { signal: AbortSignal.abort() });
    const { room } = this.#state;
    const error = new GreenroomError("batch_parked", {
      message: `A turn in the room "${room.id}" was begun ${MOST_FAILURES} times and never finished, so its messages were set aside.`,
      hint: "Look for what ends the process or breaks the store. `regenerate` answers the last message again.",
    }).toJSON();
    await this.#close(batch, { status: "failed", error }, (draft) => {
      closeTurn(draft, this.#state.turn);
      const messageIds = batch.map(({ line }) => line.id);
      draft.writes.push(
        recordFailure(self.id, {
          status: "parked",
          roomId: room.id,
          messageIds,
          code: error.code,
          at: clock.now(),
        }),
      );
    });
    events.alert("turn.failed", {
      room,
      turnId: turnIdOf(this.#state),
      error,
      forced: batch.some(({ verdict }) => verdict.disposition === "force"),
    });
    return true;
  }

  #close(entries: RoomState["pending"], outcome: Outcome, also?: (draft: RoomDraft) => void): Promise<void> {
    const { log, lease, callers, services } = this.#parts;
    const seqs = entries.map(({ seq }) => seq);
    const close = (draft: RoomDraft) => {
      lease.assert(draft, this.fence);
      closePending(draft, seqs, outcome, services.clock.now());
      also?.(draft);
    };
    return log.update(close, { sync: false, onCommitted: () => callers.settle(seqs, outcome) });
  }
}
