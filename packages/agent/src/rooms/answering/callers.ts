import { type OpenRequest, type Outcome, type Store, senderOf, type TurnEvent } from "@greenroom/core";
import { leaseLost } from "../stored/room-lease.ts";
import type { RoomLog } from "../stored/room-log.ts";
import type { Self } from "../stored/room-state.ts";
import type { RecordedOutcome } from "../stored/turn-records.ts";
import { readRecords, replied } from "../stored/turn-records.ts";
import type { TurnStream } from "./turn-stream.ts";

export interface CallerServices {
  readonly store: Store;
  readonly self: Self;
  readonly roleplay?: boolean;
  findRequest(requestId: string): Promise<OpenRequest | undefined>;
  readonly requesterMayAnswer: (request: OpenRequest) => Promise<boolean>;
}

interface Caller {
  readonly seq: number;
  readonly stream: TurnStream;
  /** True if host code awaits the outcome, and false for a channel, which does not. */
  readonly attended: boolean;
}

/** The calls in this process that await a room's pending lines. */
export class Callers {
  readonly #log: RoomLog;
  readonly #services: CallerServices;
  #callers: Caller[] = [];
  /** The last turn record that has been checked for these callers' outcomes. */
  #recordsSeen = 0;
  /** Unstored prompt text, kept while its line is pending so that it outlasts a `wait`. */
  readonly #contexts = new Map<number, string>();
  #live: { seqs: readonly number[]; replyId: string; events: TurnEvent[]; streams: TurnStream[] } | undefined;

  constructor(log: RoomLog, services: CallerServices) {
    this.#log = log;
    this.#services = services;
  }

  get waiting(): boolean {
    return this.#callers.length > 0;
  }

  /** The lines that host code awaits. They skip any backoff, and a failure is told to their callers at once. */
  get attended(): number[] {
    return this.#callers.filter(({ attended }) => attended).map(({ seq }) => seq);
  }

  /** Another process may have answered some of them. */
  get behind(): boolean {
    return this.waiting && (this.#log.state?.recorded ?? 0) > this.#recordsSeen;
  }

  of(seqs: readonly number[]): Caller[] {
    return this.#callers.filter(({ seq }) => seqs.includes(seq));
  }

  add(caller: Caller, context: string | undefined): void {
    if (!this.waiting) this.#recordsSeen = this.#log.state?.recorded ?? 0;
    this.#callers.push(caller);
    if (context) this.#contexts.set(caller.seq, context);
    if (!this.#live?.seqs.includes(caller.seq)) return;
    caller.stream.replyId = this.#live.replyId;
    for (const event of this.#live.events) caller.stream.push(event);
    this.#live.streams.push(caller.stream);
  }

  contextFor(seqs: readonly number[]): string | undefined {
    if (this.#contexts.size === 0) return undefined;
    return [...new Set(seqs.flatMap((seq) => this.#contexts.get(seq) ?? []))].join("\n");
  }

  /** Returns the function that sends a turn's events to the callers of these lines, present and to come. */
  broadcast(seqs: readonly number[], replyId: string): (event: TurnEvent) => void {
    const live = {
      seqs,
      replyId,
      events: [] as TurnEvent[],
      streams: this.of(seqs).map(({ stream }) => stream),
    };
    this.#live = live;
    for (const stream of live.streams) stream.replyId = replyId;
    return (event) => {
      live.events.push(event);
      for (const stream of live.streams) stream.push(event);
    };
  }

  endBroadcast(): void {
    this.#live = undefined;
  }

  /** For an outcome that this process has just committed. */
  settle(seqs: readonly number[], outcome: Outcome): void {
    if (this.#log.state?.recorded === this.#recordsSeen + 1) this.#recordsSeen++;
    this.#end(this.of(seqs), outcome);
  }

  /** Host code does not wait for a retry, even where its line does. */
  failAttended(seqs: readonly number[], outcome: Outcome): void {
    this.#end(
      this.of(seqs).filter(({ attended }) => attended),
      outcome,
    );
  }

  /** Leaves the lines pending, for whoever takes the room next. */
  abandon(outcome: Outcome): void {
    this.#end(this.#callers, outcome);
  }

  /** Ends the calls whose lines another process has answered. */
  async catchUp(): Promise<void> {
    const { store, self } = this.#services;
    const recorded = this.#log.state?.recorded ?? 0;
    const range = { after: this.#recordsSeen, limit: recorded - this.#recordsSeen };
    for (const record of await readRecords(store, self.id, this.#log.roomId, range)) {
      if (this.of(record.seqs).length === 0) continue;
      const outcome = await restoreOutcome(record.outcome, this.#log, this.#services);
      const ended = this.of(record.seqs);
      if ("messageId" in record.outcome && record.outcome.status !== "acted")
        for (const { stream } of ended) stream.messageId = record.outcome.messageId;
      this.#end(ended, outcome);
    }
    this.#recordsSeen = Math.max(this.#recordsSeen, recorded);
  }

  /** The lease is gone. Callers can await the new holder's answer, unless they have seen part of ours. */
  failStreamed(): void {
    const streamed = this.#callers.filter(({ stream }) => stream.hasText);
    this.#end(streamed, { status: "failed", error: leaseLost().toJSON() });
  }

  /** One turn can open requests for several people, and each is given their own. */
  #forSender(seq: number, outcome: Outcome): Outcome {
    if (outcome.status !== "waiting") return outcome;
    const line = this.#log.lines.find((each) => each.seq === seq);
    const own = line && outcome.requests.find(({ requester }) => requester.id === senderOf(line)?.id);
    return own ? { ...outcome, request: own } : outcome;
  }

  #end(ended: readonly Caller[], outcome: Outcome): void {
    for (const { seq, stream } of ended) stream.end(this.#forSender(seq, outcome));
    this.#callers = this.#callers.filter(({ stream }) => !stream.ended);
    if (this.#contexts.size === 0) return;
    const pending = new Set(this.#log.state?.pending.map(({ seq }) => seq));
    for (const seq of this.#contexts.keys()) if (!pending.has(seq)) this.#contexts.delete(seq);
  }
}

/** The outcome of a turn that another process ran. */
async function restoreOutcome(
  outcome: RecordedOutcome,
  log: RoomLog,
  services: CallerServices,
): Promise<Outcome> {
  switch (outcome.status) {
    case "replied":
    case "interrupted": {
      const [line] = await log.byId(outcome.messageId ? [outcome.messageId] : []);
      return line && !line.erased && outcome.status === "replied"
        ? replied(line, services.roleplay)
        : { status: "interrupted", text: line?.text ?? "" };
    }
    case "waiting": {
      const ids = [outcome.requestId, ...(outcome.laterRequestIds ?? [])];
      const requests = (await Promise.all(ids.map((id) => services.findRequest(id)))).flatMap(
        (found) => found ?? [],
      );
      const [request] = requests;
      return request ? { status: "waiting", request, requests } : { status: "deferred", reasons: [] };
    }
    case "failed": {
      const { status, ...error } = outcome;
      return { status, error: { ...error, message: "The turn failed in another process." } };
    }
    default:
      return outcome;
  }
}
