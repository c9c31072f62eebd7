import {
  type Clock,
  check,
  type ErasedPerson,
  GreenroomError,
  idSchema,
  type Model,
  type ModelRequest,
  type Payer,
  type Usage,
  type UsageEntry,
} from "@greenroom/core";
import * as z from "zod";
import { dayOf, type LocalTime } from "../prompt/local-time.ts";
import type { DailyLimits, Refusal } from "./daily-limits.ts";
import type { Booking, Ledger, Owner, Quantities, Row } from "./ledger.ts";

/** Price lists change their rates at multiples of this many input tokens, from four of them on. */
const PROMPT_STEP = 8_000;

const amount = z.number().min(0).optional();
const entrySchema = z.strictObject({
  kind: z.enum(["chat", "embedding", "reranking", "speech", "transcription"]),
  provider: z.string().optional(),
  model: z.string().optional(),
  purpose: z.string().optional(),
  room: idSchema.optional(),
  person: idSchema.optional(),
  inputTokens: amount,
  cachedTokens: amount,
  cacheWriteTokens: amount,
  outputTokens: amount,
  characters: amount,
  seconds: amount,
  estimated: z.boolean().optional(),
});
const ENTRY = { what: "usage", hint: "Pass { kind, model } with tokens, characters or seconds." };

interface MeterOptions {
  readonly id: string;
  readonly clock: Clock;
  readonly localTime: LocalTime;
  readonly ledger: Ledger;
  /** Undefined if none is set. */
  readonly limits: DailyLimits | undefined;
  onError(error: unknown): void;
}

/** Ends a model call with what it used, or with nothing if the service refused it. Never rejects. */
export type EndCall = (used: (Usage & { estimated?: boolean }) | undefined) => Promise<void> | undefined;

/** Lets a turn's own commit carry the calls that were made during it. */
export interface TurnTab {
  /** The writes for one attempt at that commit. None if lines were erased meanwhile: someone may have been forgotten. */
  writes(sawErasure: boolean): Booking["writes"];
  committed(): void;
  /** What no commit has carried gets one of its own. */
  close(): void;
}

interface Tab {
  readonly payer: Payer;
  readonly unwritten: Row[];
}

/** A turn names only its own room and people, whom it knows not to have been forgotten. */
const carries = ({ roomId, personIds = [] }: Payer, { room = roomId, person }: Owner) =>
  room === roomId && (!person || personIds.includes(person));

/** Every call to a service passes through here, to the ledger and to the daily limits. */
export class Meter {
  readonly #options: MeterOptions;
  /** Turns whose first call was counted by `reserve`. */
  readonly #prepaid = new WeakSet<Payer>();
  /** The running turns by their rooms, each with the calls that its commit is to carry. */
  readonly #tabs = new Map<string | undefined, Tab>();
  /** Calls that pile up during a commit share the next one. */
  readonly #queued: Row[] = [];
  #writing: Promise<void> = Promise.resolve();

  constructor(options: MeterOptions) {
    this.#options = options;
  }

  get hasLimits(): boolean {
    return this.#options.limits !== undefined;
  }

  /** Reserves a turn, or says why not. It may then finish, with its lookups and workers, so that all its work is reported. */
  async reserve(payer: Payer): Promise<Refusal | undefined> {
    const refusal = await this.#options.limits?.reserve(payer);
    if (!refusal) this.#prepaid.add(payer);
    return refusal;
  }

  /** Comes before a model call. Past a limit, it rejects any that is not part of a turn. */
  async begin(model: Model, { purpose = "generate", payer }: ModelRequest): Promise<EndCall> {
    const { limits, onError } = this.#options;
    const isOfTurn = purpose === "turn" || purpose === "worker";
    const refusal = limits && !isOfTurn && (await limits.reserve(payer));
    if (refusal) throw new GreenroomError(refusal.error.code, refusal.error);
    const calls = isOfTurn && !(payer && this.#prepaid.delete(payer)) ? 1 : 0;
    const room = payer?.roomId;
    const person = payer?.personIds?.at(-1);
    return (used) => {
      const record = () => {
        const { provider, name } = model;
        if (used) this.#add({ kind: "chat", provider, model: name, purpose, room, person }, used);
      };
      if (!limits || !used) return void record();
      // In this order, because a day's first count starts from the ledger, which must not hold the call yet.
      const tokens = used.inputTokens + used.outputTokens;
      return limits.add(payer, { calls, tokens }).catch(onError).then(record);
    };
  }

  /** Adds a call other than to one of the character's chat models. */
  readonly record = (given: UsageEntry): void => {
    const entry = check(entrySchema, given, ENTRY);
    this.#add(entry, entry);
  };

  #add(
    { kind, provider, model, purpose = kind, room, person }: UsageEntry,
    used: Quantities & { estimated?: boolean },
  ): void {
    const { id: characterId, clock, localTime } = this.#options;
    const steps = kind === "chat" ? Math.ceil((used.inputTokens ?? 0) / PROMPT_STEP) : 0;
    const longPrompt = steps > 4 ? steps * PROMPT_STEP : undefined;
    const day = dayOf(localTime, clock.now());
    const labels = { characterId, day, room, person, kind, provider, model, purpose, longPrompt };
    const call = { labels, used: { ...used, calls: 1, estimatedCalls: used.estimated ? 1 : 0 } };
    const tab = room === undefined ? this.#tabs.values().next().value : this.#tabs.get(room);
    if (tab && carries(tab.payer, labels)) tab.unwritten.push(call);
    else this.#writeAlone([call]);
  }

  openTab(payer: Payer): TurnTab {
    const unwritten: Row[] = [];
    let calls: Row[] = [];
    let booking: Booking | undefined;
    this.#tabs.set(payer.roomId, { payer, unwritten });
    return {
      writes: (sawErasure) => {
        unwritten.push(...calls);
        calls = sawErasure ? [] : unwritten.splice(0);
        booking = this.#options.ledger.book(calls);
        return booking.writes;
      },
      committed() {
        booking?.committed();
        booking = undefined;
      },
      close: () => {
        booking?.inDoubt();
        this.#tabs.delete(payer.roomId);
        this.#writeAlone(unwritten);
      },
    };
  }

  /** Resolves once every call that has ended is in the store. */
  flush(): Promise<void> {
    return this.#write([...this.#tabs.values()].flatMap(({ unwritten }) => unwritten.splice(0)));
  }

  /** Takes a person's id out of the ledger, or with no person every id. The totals stay. */
  async forget(person?: ErasedPerson): Promise<void> {
    await this.flush();
    await this.#options.ledger.forget(person);
  }

  /** For calls that no turn is going to carry. */
  #writeAlone(calls: readonly Row[]): void {
    const { ledger, onError } = this.#options;
    if (calls.length > 0 || ledger.hasDoubts) this.#write(calls).catch(onError);
  }

  #write(calls: readonly Row[]): Promise<void> {
    this.#queued.push(...calls);
    const written = this.#writing.then(() => this.#options.ledger.write(this.#queued.splice(0)));
    this.#writing = written.catch(() => {});
    return written;
  }
}
