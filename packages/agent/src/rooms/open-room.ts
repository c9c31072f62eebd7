import { clip, GATE_WINDOW, isLive, LIMITS, type Outcome, type RoomRef } from "@greenroom/core";
import { errorInfo } from "../events.ts";
import type { Allowance } from "../spending/allowance.ts";
import type { Strangers } from "../spending/strangers.ts";
import type { CallerServices } from "./answering/callers.ts";
import { Callers } from "./answering/callers.ts";
import type { DriverServices, Shutdown } from "./answering/driver.ts";
import { Driver } from "./answering/driver.ts";
import type { TurnStream } from "./answering/turn-stream.ts";
import type { Arrival } from "./arriving/arrival.ts";
import type { ArrivalServices } from "./arriving/store-arrival.ts";
import { keepVerdict, storeArrival } from "./arriving/store-arrival.ts";
import type { LimitedResult } from "./arriving/stranger-limits.ts";
import { storeFromStranger } from "./arriving/stranger-limits.ts";
import { Commands } from "./commands.ts";
import { recordOutsideTurn } from "./outside-turn.ts";
import { askedIn, withdrawReplies } from "./sending/outbox.ts";
import { eraseInDraft, finishErasure, withdrawInDraft } from "./stored/erasure.ts";
import type { RoomDraft } from "./stored/room-draft.ts";
import type { LeaseServices } from "./stored/room-lease.ts";
import { RoomLease } from "./stored/room-lease.ts";
import { RoomLog } from "./stored/room-log.ts";
import { turnDueAt } from "./stored/room-state.ts";
import { withSpoken } from "./stored/takes.ts";
import { closePending } from "./stored/turn-records.ts";

/** What the parts of a room need between them. Each part declares its own share. */
export interface RoomServices extends ArrivalServices, CallerServices, DriverServices, LeaseServices {
  /** Brings the persona, and with it `self`, up to date. */
  refreshPersona(): Promise<void>;
  /** The places of the lines in a room that would be erased with the one at `seq`. */
  findTied(roomId: string, seq: number): Promise<readonly number[]>;
  readonly strangers?: Strangers;
}

/** An arrival, with the stream on which its sender gets the outcome. */
export interface Submission {
  readonly arrival: Arrival;
  readonly stream: TurnStream;
}

/** Still going through a hook, or having its attachments saved. Resolves to nothing if it was refused there. */
export type Preparation = Promise<Submission | undefined>;

/** By person id. */
type Allowances = ReadonlyMap<string, Allowance>;

const MOST_IN_ONE_COMMIT = 200;

const WITHDRAWN: Outcome = { status: "interrupted", text: "" };
const RETRACTED: Outcome = { status: "dropped", reasons: ["retracted"] };

/** Runs work on this room later, when it may have been closed and must be opened again. */
type Reopen = (work: (room: OpenRoom) => Promise<void>) => Promise<void>;

/** One room, as this process has it open. It stores what arrives, and wakes the driver that answers it. */
export class OpenRoom {
  readonly services: RoomServices;
  readonly log: RoomLog;
  readonly driver: Driver;
  readonly #lease: RoomLease;
  readonly #callers: Callers;
  readonly #commands: Commands;
  readonly #reopen: Reopen;
  /** Arrivals that are not stored yet. A function among them is called once all before it are. */
  readonly #inbox: (Submission | Preparation | (() => void))[] = [];
  #storing: Promise<void> | undefined;
  #inHooks = 0;

  constructor(roomId: string, services: RoomServices, shutdown: Shutdown, reopen: Reopen) {
    const { store, self, clock, events, window } = services;
    this.services = services;
    this.log = new RoomLog(roomId, {
      store,
      characterId: self.id,
      recentLines: Math.max(GATE_WINDOW, 2 * window.messages),
      now: () => clock.now(),
      onStored: (room, lines) => events.emit("lines.stored", { room, lines }),
      onChanged: (room, lines) =>
        events.emit("lines.changed", {
          room,
          messageIds: lines.map(({ id }) => id),
          erasedIds: lines.flatMap(({ id, erased }) => (erased ? id : [])),
        }),
    });
    this.#lease = new RoomLease(this.log, services);
    this.#callers = new Callers(this.log, services);
    this.driver = new Driver(
      { log: this.log, lease: this.#lease, callers: this.#callers },
      services,
      shutdown,
    );
    this.#commands = new Commands(this.log, services, shutdown.halt);
    this.#reopen = reopen;
  }

  /** What this process is still doing in the room. When it ends, something else may have begun. */
  get busy(): Promise<void> | undefined {
    return this.#storing ?? this.driver.driving;
  }

  /** Arrivals are stored in the order of the calls. Those that pile up during a commit share the next one. */
  submit(submission: Submission | Preparation): void {
    this.#inbox.push(submission);
    this.#storing ??= this.#storeInbox();
  }

  /** For an arrival that first goes through admission or the host's `beforeHear` hook, which may call on its room. */
  submitAfterHook(runHook: () => Preparation): void {
    this.#inHooks++;
    this.submit(runHook().finally(() => this.#inHooks--));
  }

  /** Resolves once everything submitted so far is stored or refused, however much comes after it. */
  async stored(): Promise<void> {
    if (this.#storing) await new Promise<void>((resolve) => this.#inbox.push(resolve));
  }

  /** Like `stored`, for calls that a hook may make: those would otherwise wait for that very hook. */
  async storedUnlessInHook(): Promise<void> {
    if (this.#inHooks === 0) await this.stored();
  }

  async #storeInbox(): Promise<void> {
    do {
      const taken = this.#inbox.splice(0, MOST_IN_ONE_COMMIT);
      const ready: Submission[] = [];
      for (const next of taken) {
        const submission = typeof next !== "function" && (await next);
        if (submission) ready.push(submission);
      }
      if (ready.length > 0) await this.#store(ready);
      for (const next of taken) if (typeof next === "function") next();
    } while (this.#inbox.length > 0);
    this.#storing = undefined;
  }

  async #store(submissions: readonly Submission[]): Promise<void> {
    const { strangers, refreshPersona } = this.services;
    const named = submissions.find(({ arrival }) => arrival.room)?.arrival.room;
    const commit = (readAllowances?: () => Promise<Allowances>) =>
      this.log.update((draft) => this.#draftArrivals(draft, submissions, readAllowances), {
        create: named && withoutBlanks(named),
        onCommitted: (results) => {
          for (const [submission, result] of results) this.#afterStoring(submission, result);
        },
      });
    try {
      await refreshPersona();
      const limited = submissions
        .map(({ arrival }) => this.#strangerOf(arrival))
        .filter((id) => id !== undefined);
      await (strangers && limited.length > 0 ? strangers.using(limited, commit) : commit());
    } catch (error) {
      for (const { arrival, stream } of submissions) {
        // A commit that threw may have been applied, so files go only if their line is known to be missing.
        const found = arrival.discard && (await this.log.byId([arrival.line.id]).catch(() => undefined));
        if (found?.length === 0) arrival.discard?.().catch(this.services.events.failed);
        stream.end({ status: "failed", error: errorInfo(error) });
      }
    }
  }

  async #draftArrivals(
    draft: RoomDraft,
    submissions: readonly Submission[],
    readAllowances?: () => Promise<Allowances>,
  ): Promise<[Submission, LimitedResult][]> {
    // A repeated id is rare, so the log is searched for one only after a commit has failed.
    const wanted: string[] = [];
    for (const { line } of submissions.map(({ arrival }) => arrival)) {
      if (draft.retried) wanted.push(line.id);
      if (line.replyTo) wanted.push(line.replyTo.id);
      if (line.request) wanted.push(line.request.messageId);
    }
    const uncached = wanted.filter((id) => !draft.lines.some((line) => line.id === id));
    const older = uncached.length > 0 ? await this.log.byId(uncached) : [];
    const allowances = readAllowances && (await readAllowances());

    const results = submissions.map((submission): [Submission, LimitedResult] => {
      const { arrival } = submission;
      const allowance = allowances?.get(this.#strangerOf(arrival) ?? "");
      return [
        submission,
        allowance
          ? storeFromStranger(draft, arrival, older, this.services, allowance)
          : storeArrival(draft, arrival, older, this.services),
      ];
    });
    for (const [, result] of results) keepVerdict(draft, result);
    for (const { writes } of allowances?.values() ?? []) draft.writes.push(...writes);
    // Taking the lease here spares the turn a commit of its own.
    const gotWork = results.some(([, result]) => "pending" in result && result.line);
    if (gotWork && !draft.state.lease && turnDueAt(draft.state) === 0) this.#lease.grant(draft);
    return results;
  }

  /** The id of its sender, if a stranger's limits apply. What was paid for is always heard. */
  #strangerOf({ limited, line: { from, paid } }: Arrival): string | undefined {
    return limited && from && !paid && this.services.strangers?.includes(from.id) ? from.id : undefined;
  }

  /** A line that is now pending goes on to the driver. Any other arrival ends here. */
  #afterStoring({ arrival, stream }: Submission, result: LimitedResult): void {
    const { strangers, events } = this.services;
    const { line, verdict } = result;
    const { from, id } = arrival.line;
    if (!line || result.withoutFiles) arrival.discard?.().catch(events.failed);
    if (result.met && from && arrival.room)
      strangers?.report(result.met, { personId: from.id, room: arrival.room, messageIds: [id] });
    stream.accept(line !== undefined);
    stream.requesterMayAnswer = this.services.requesterMayAnswer;

    if ("command" in result) {
      // Opening the room again keeps it open, and `close` waiting, until the command has ended.
      void this.#reopen(async () => {
        const outcome = await this.#commands.answer(result.line, result.command);
        if (outcome.status === "replied") stream.messageId = outcome.messageId;
        stream.end(outcome);
        if (this.log.state?.outbox.length) this.driver.wake();
      });
      return;
    }
    if ("pending" in result) {
      if (line && !(verdict && isLive(verdict))) this.driver.restartFor(line);
      const attended = !arrival.channel && !arrival.unattended;
      this.awaitTurn(result.pending, stream, { attended, context: arrival.context });
      return;
    }
    const event =
      line &&
      verdict &&
      recordOutsideTurn(this.log, this.services, line, { status: "gate_dropped", verdict });
    if (verdict) stream.push({ type: "gate", verdict });
    if (event) stream.push({ type: "action", event });
    stream.end(result.outcome);
    const { state } = this.log;
    if (!line || !state) return;
    if (arrival.request) events.emit("request.opened", { room: state.room, request: arrival.request });
    if (state.pending.length + state.outbox.length > 0) this.driver.wake();
  }

  /** Sends the turn of a pending line to `stream`, and wakes the driver to take that turn. */
  awaitTurn(
    seq: number,
    stream: TurnStream,
    { attended = true, context }: { attended?: boolean; context?: string },
  ): void {
    const reopen = this.#reopen;
    this.#callers.add({ seq, stream, attended }, context);
    stream.requesterMayAnswer = this.services.requesterMayAnswer;
    stream.onInterrupt = (heard) => reopen((room) => room.#interrupt(seq, stream, heard));
    if (stream.interrupted) this.#withdraw(seq, stream).catch(this.services.events.failed);
    this.driver.wake();
  }

  async #interrupt(seq: number, stream: TurnStream, heard: string | undefined): Promise<void> {
    if (stream.unanswered) await this.#withdraw(seq, stream);
    await stream.outcome;
    if (heard !== undefined && stream.messageId) await this.keepOnly(stream.messageId, heard);
  }

  /** Takes the caller's line out of the running or coming turn. The rest of its batch is still answered. */
  async #withdraw(seq: number, stream: TurnStream): Promise<void> {
    if (this.driver.stopFor([seq], stream.aborted ? "abort" : "interrupt")) return;
    await this.#closeWithdrawn(() => (stream.unanswered ? [seq] : []));
  }

  /**
   * Interrupts the running turn and withdraws the lines behind it, whoever sent them. Those that await a retry stay,
   * and so do a group's paid ones, which skipping someone else's answer must not cost theirs.
   */
  async stopTurns(): Promise<void> {
    if (this.#lease.fence === undefined) await this.log.refresh();
    const { state } = this.log;
    if (!state) return;
    const isGroup = state.room.kind === "group";
    const unanswered = state.pending
      .filter(
        ({ seq, retry, paid }) => !this.driver.stopFor([seq], "interrupt") && !retry && !(paid && isGroup),
      )
      .map(({ seq }) => seq);
    this.services.events.emit("turns.stopped", { room: state.room });
    if (unanswered.length > 0) await this.#closeWithdrawn(() => unanswered, { everywhere: true });
  }

  /** `wanted` is asked as the commit is drafted, since a line may have got its outcome by then. */
  #closeWithdrawn(wanted: () => readonly number[], { everywhere = false } = {}): Promise<void> {
    const withdrawn = this.log.update(
      (draft) => {
        const seqs = wanted().filter((seq) => draft.state.pending.some((entry) => entry.seq === seq));
        if (seqs.length === 0) return seqs;
        const { state } = draft;
        const isHeldElsewhere = state.lease && state.lease.fence !== this.#lease.fence;
        if (everywhere && isHeldElsewhere) state.stops = (state.stops ?? 0) + 1;
        closePending(draft, seqs, WITHDRAWN, this.services.clock.now());
        return seqs;
      },
      { onCommitted: (seqs) => seqs.length > 0 && this.#callers.settle(seqs, WITHDRAWN) },
    );
    return this.driver.pauseFor(withdrawn);
  }

  /** History keeps what the listener got, and deliveries that have not gone out are dropped. */
  async keepOnly(messageId: string, heard: string): Promise<void> {
    const kept = clip(heard.trim().toWellFormed(), LIMITS.replyLength);
    await this.log.update(async (draft) => {
      const [line] = await this.log.byId([messageId]);
      if (line?.kind !== "message" || line.erased || line.from?.id !== this.services.self.id) return;
      const text = withSpoken(line, kept);
      if (text === line.text) return;
      draft.state.outbox = draft.state.outbox.filter(({ seq }) => seq !== line.seq);
      if (text) draft.rewrite({ ...line, text, interrupted: true });
      else withdrawInDraft(draft, line, this.services.clock.now());
    });
    await finishErasure(this.log, this.services);
  }

  /** For lines that a commit of this process has just closed without a turn. */
  settle(seqs: readonly number[], outcome: Outcome): void {
    this.#callers.settle(seqs, outcome);
  }

  /** Takes up whatever the store says is unfinished. */
  async recover(): Promise<void> {
    await this.log.refresh();
    this.driver.wake();
    await finishErasure(this.log, this.services);
    while (this.busy) await this.busy;
  }

  /**
   * Erases these lines in one commit, and then what was derived from them. The rest of a reply to them alone is not
   * sent. Resolves to how many still existed.
   */
  async erase(seqs: readonly number[]): Promise<number> {
    const erase = async (draft: RoomDraft) => {
      const { state } = draft;
      const lines = await this.log.bySeq(seqs);
      const now = this.services.clock.now();
      const erased = lines.map(({ seq }) => seq);
      const unanswered = erased.filter((seq) => state.pending.some((pending) => pending.seq === seq));
      if (unanswered.length > 0) closePending(draft, unanswered, RETRACTED, now);
      if (erased.length > 0) state.windowStart = 0;
      eraseInDraft(draft, lines, now);
      withdrawReplies(draft, this.services, (reply) => {
        const asked = askedIn(reply, draft.lines);
        return asked.length > 0 && asked.every((seq) => erased.includes(seq));
      });
      return { erased, unanswered };
    };
    await this.log.refresh();
    const { erased } = await this.log.update(erase, {
      onCommitted: ({ erased, unanswered }) => {
        this.driver.stopFor(erased, "erasure");
        if (unanswered.length > 0) this.#callers.settle(unanswered, RETRACTED);
      },
    });
    await finishErasure(this.log, this.services);
    return erased.length;
  }
}

export const withoutBlanks = ({ id, kind, space, isolated }: RoomRef): RoomRef => ({
  id,
  kind,
  ...(space && { space }),
  ...(isolated && { isolated }),
});
