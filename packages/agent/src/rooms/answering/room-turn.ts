import type { Emotion } from "@greenroom/core";
import { type DropReason, type Payer, type RunReport, type TurnEvent, triage } from "@greenroom/core";
import { type CircuitBreaker, isTransient } from "../../backoff.ts";
import type { Meter, TurnTab } from "../../spending/meter.ts";
import { recoverHandoffs } from "../../turn/hand-off.ts";
import type { TurnServices } from "../../turn/run-turn.ts";
import { runTurn } from "../../turn/run-turn.ts";
import { sendersOf, type TurnInput, TurnState } from "../../turn/turn-state.ts";
import type { ErasureServices } from "../stored/erasure.ts";
import { finishErasure } from "../stored/erasure.ts";
import { crashesOf } from "../stored/open-turn.ts";
import type { RoomDraft } from "../stored/room-draft.ts";
import { leaseLost } from "../stored/room-lease.ts";
import { isPaused } from "../stored/room-settings.ts";
import type { Pending } from "../stored/room-state.ts";
import { hasRetries } from "../stored/room-state.ts";
import type { BatchServices } from "./batch.ts";
import { type Batch, takeBatch, turnIdOf, turnInputFor } from "./batch.ts";
import { offerStickers, saveSticker } from "./stickers.ts";
import type { LeasedRoom } from "./unanswered.ts";
import { closeUnanswered, dropOutdated, MOST_CRASHES, park, postponeForOutage } from "./unanswered.ts";
import type { WrittenOutcome } from "./write-lines.ts";
import type { FinishedTurn, OutcomeServices } from "./write-outcome.ts";
import { replyOf, writeOutcome } from "./write-outcome.ts";

/** Why a turn is stopped. Unless it has spoken or worked by then, its lines stay pending. */
export type StopCause = "restart" | "interrupt" | "abort" | "erasure" | "pause" | "close" | "lease";

export interface RoomTurnServices extends BatchServices, OutcomeServices, ErasureServices {
  readonly turn: TurnServices;
  /** Tracks outages of the models that take turns. */
  readonly breaker: CircuitBreaker;
  readonly meter: Meter;
}

/** One attempt at a room's open turn: it takes a batch, runs the loop on it and commits the outcome. */
export class RoomTurn {
  readonly fence: number;
  readonly #room: LeasedRoom;
  readonly #services: RoomTurnServices;
  readonly #stopTalk = new AbortController();
  readonly #stopWork = new AbortController();
  /** It was stopped by shutdown or a lost lease, so the room's next holder goes on with it. */
  #isHandedOver = false;
  #isCommitted = false;
  #turn: TurnState | undefined;

  constructor(room: LeasedRoom, services: RoomTurnServices) {
    this.#room = room;
    this.#services = services;
    this.fence = room.fence;
  }

  get #isRecovering(): boolean {
    return this.#room.state.turn.status === "unfinished";
  }

  /** Nobody has seen or been affected by it, so it can be stopped and begun afresh. */
  get restartable(): boolean {
    return !this.#isCommitted && (this.#turn?.restartable ?? !this.#isRecovering);
  }

  /** It may have handed off work, in this attempt or an earlier one. */
  get working(): boolean {
    return this.#turn?.working ?? this.#isRecovering;
  }

  /** Stops it if, since it began, any process has paused the room or another has stopped its turns. */
  stopIfAsked(): void {
    const { log, state: before } = this.#room;
    if (log.state?.pauses !== before.pauses) this.stop("pause");
    else if (log.state?.stops !== before.stops) this.stop("interrupt");
  }

  answers(seq: number): boolean {
    if (this.#isCommitted) return false;
    return (
      this.#turn?.selectable.includes(seq) ?? this.#room.state.pending.some((pending) => pending.seq === seq)
    );
  }

  stop(cause: StopCause): void {
    this.#stopTalk.abort();
    // An erased message's own runs are cancelled by its erasure, and other people's must go on.
    if ((cause === "interrupt" || cause === "erasure" || cause === "pause") && this.working) return;
    this.#isHandedOver ||= cause === "close" || cause === "lease";
    // A run that is aborted with `lease_lost` is left to be recovered. With any other reason it is cancelled.
    this.#stopWork.abort(this.#isHandedOver ? leaseLost() : undefined);
  }

  /** Answers the next batch, unless something rules a turn out. Resolves to whether the turn is over. */
  async run(activity: string | undefined): Promise<boolean> {
    const room = this.#room;
    const services = this.#services;
    const { log, callers, state } = room;
    const { next, stale } = triage(state.pending);
    // The turn goes on without another look, which in a flood would always find more to drop.
    if (stale.length > 0) await this.#drop(stale, "stale");
    const batch = await takeBatch(log, next);
    if (crashesOf(state.turn) >= MOST_CRASHES) {
      await park(room, batch, services.turn.delegator, services);
      return true;
    }

    const recovered = this.#isRecovering ? await this.#recoverRuns() : [];
    if (batch.length === 0) {
      await log.refresh();
      return false;
    }
    // Each sender in a batch is charged for the whole of its turn.
    const payer = { roomId: state.room.id, personIds: sendersOf(batch.map(({ line }) => line)) };
    // Work that was done must be reported, so nothing holds back a turn with recovered runs.
    if (recovered.length === 0) {
      if (await dropOutdated(room, batch, services)) return false;
      const hold = services.breaker.holdOn(hasRetries(state) ? "retry" : "first");
      if (hold && callers.attended.length === 0) {
        await postponeForOutage(room, hold);
        return false;
      }
      if (services.meter.hasLimits && (await this.#dropOverLimit(batch, payer))) return false;
    }
    // Recovered work in a paused room is stored, and no model is asked to tell of it.
    if (isPaused(state, services.clock.now())) this.#stopTalk.abort();
    const stickers = services.features.stickers && (await offerStickers(state, batch, services));
    return this.#answer(batch, { recovered, activity, payer }, stickers);
  }

  async #answer(
    batch: Batch,
    { recovered, activity, payer }: Pick<TurnInput, "recovered" | "activity"> & { payer: Payer },
    stickers: readonly Emotion[] | undefined,
  ): Promise<boolean> {
    const { log, callers, state } = this.#room;
    const services = this.#services;
    const { events, breaker } = services;
    const input = turnInputFor(state, log.lines, batch, services);
    const { room, turnId, verdict, now: startedAt } = input;
    const seqs = batch.map(({ seq }) => seq);
    const emit = (event: TurnEvent) => {
      toCallers(event);
      events.emit("turn.streamed", { room, turnId, event });
      if (event.type === "action") events.emit("action.recorded", { room, event: event.event });
      // Work can take minutes, and other rooms need not wait that long to learn that the model is back.
      else if (event.type === "worker.started") breaker.answered(startedAt);
    };
    const turn = new TurnState(
      {
        ...input,
        capabilities: stickers ? { ...input.capabilities, stickers } : input.capabilities,
        recovered,
        activity,
        payer,
        signal: this.#stopTalk.signal,
        stopWork: this.#stopWork,
        context: callers.contextFor(seqs),
        emit,
      },
      services.self.id,
    );
    const toCallers = callers.broadcast(seqs, turn.replyId);
    this.#turn = turn;

    let written: WrittenOutcome | undefined;
    const tab = services.meter.openTab(payer);
    events.emit("turn.started", { room, turnId });
    try {
      emit({ type: "gate", verdict });
      for (const { displays = [] } of [...batch.map(({ line }) => line), ...recovered])
        for (const display of displays) emit({ type: "display", ...display });
      const result = await runTurn(turn, services.turn);
      if (result.type === "stopped" && this.#leavesPending(turn)) return false;
      const hold =
        result.type === "failed" && isTransient(result.error) ? breaker.failed(result.error) : undefined;
      if (!hold && result.type !== "stopped") breaker.answered(startedAt);
      if (stickers && result.type === "decided") await saveSticker(turn, stickers, services);
      written = await this.#commit({ turn, batch, result, hold }, tab);
      return written !== undefined;
    } finally {
      tab.close();
      callers.endBroadcast();
      events.emit("turn.ended", {
        room,
        turnId,
        outcome: written?.outcome ?? { status: "interrupted", text: turn.spoken },
        messageIds: batch.map(({ line }) => line.id),
        usage: turn.usage,
        durationMs: services.clock.now() - startedAt,
      });
      const reply = written && services.features.followsReplies && replyOf(turn, written);
      if (reply) await services.features.onReply(reply);
    }
  }

  #commit(finished: FinishedTurn, tab: TurnTab): Promise<WrittenOutcome | undefined> {
    const { turn } = finished;
    const { log, state } = this.#room;
    const write = async (draft: RoomDraft) => {
      const sawErasure = draft.state.edits !== state.edits;
      const written = await writeOutcome(draft, finished, this.#room, this.#services);
      draft.writes.push(...tab.writes(sawErasure));
      return written;
    };
    return log.update(write, {
      // A turn that nobody saw, and that had no effects, can be taken again if a power cut loses its commit.
      sync: !turn.restartable || state.channel !== undefined,
      onCommitted: (written) => {
        tab.committed();
        this.#isCommitted = written !== undefined;
        if (written) this.#announce(turn, written);
      },
    });
  }

  /** Continues the runs that an earlier attempt at this turn began. */
  async #recoverRuns(): Promise<RunReport[]> {
    const { log, state } = this.#room;
    const { events, turn } = this.#services;
    const turnId = turnIdOf(state);
    await finishErasure(log, this.#services);
    return recoverHandoffs(turn.delegator, turnId, {
      signal: this.#stopWork.signal,
      onEvent: (event) => events.emit("turn.streamed", { room: state.room, turnId, event }),
    });
  }

  /** Drops the lines that a daily spending limit leaves unanswered, but never a work report. True if there were any. */
  async #dropOverLimit(batch: Batch, payer: Payer): Promise<boolean> {
    const { meter, events } = this.#services;
    const refusal = await meter.reserve(payer);
    if (!refusal) return false;
    const { personId } = refusal;
    const refused = batch.filter(
      ({ line }) => line.kind !== "work" && (!personId || line.from?.id === personId),
    );
    if (refused.length === 0) return false;
    const messageIds = refused.map(({ line }) => line.id);
    events.alert("spending.refused", { ...refusal, room: this.#room.state.room, messageIds });
    await this.#drop(refused, "spending_limit");
    return true;
  }

  #drop(lines: readonly Pending[], reason: DropReason): Promise<void> {
    return closeUnanswered(this.#room, lines, { status: "dropped", reasons: [reason] }, this.#services.clock);
  }

  /** At shutdown, work that has not been reported yet is left for the next process to recover and report. */
  #leavesPending(turn: TurnState): boolean {
    return turn.restartable || (this.#isHandedOver && turn.spoken === "");
  }

  /** Tells the turn's callers, and then the character's listeners, of the outcome that has just been committed. */
  #announce(turn: TurnState, { outcome, seqs, line, postponed }: WrittenOutcome): void {
    const { callers } = this.#room;
    const { events } = this.#services;
    const { room, turnId, verdict, batch } = turn.input;
    const waiting = callers.of([...seqs, ...(postponed?.attended ?? [])]);
    for (const { stream } of waiting) stream.messageId = line?.id;
    callers.settle(seqs, outcome);

    if (outcome.status === "replied") {
      const unprompted = !batch.some(
        ({ line }) =>
          line.kind !== "notice" &&
          waiting.some(({ seq, attended }) => seq === line.seq && (attended || line.from)),
      );
      events.emit("reply.committed", { room, unprompted, ...outcome });
    } else if (outcome.status === "waiting") {
      for (const request of turn.requests) events.emit("request.opened", { room, request });
    } else if (outcome.status === "failed") {
      if (postponed) callers.failAttended(postponed.attended, outcome);
      const forced = verdict.disposition === "force";
      const failure = {
        room,
        turnId,
        error: outcome.error,
        forced,
        ...(postponed && { retryAt: postponed.until }),
      };
      if (waiting.some(({ attended }) => attended)) events.emit("turn.failed", failure);
      else events.alert("turn.failed", failure);
    }
  }
}
