import type { LimitNotice, Write } from "@greenroom/core";
import * as z from "zod";
import { DAY_MS } from "../heuristics/period.ts";
import type { Entry } from "./accounts.ts";

/**
 * What one stranger may use. Each can be used at once, and comes back evenly over its period. A spoken line counts
 * as half an answer, a further line of an unanswered burst in a direct room as a quarter, and paid lines are not
 * limited. Speech, transcription and document searches count as characters.
 */
export interface StrangerLimits {
  /** Messages that get a turn, regenerated replies and answers to requests. Defaults to 60. */
  readonly answersPer10Minutes?: number;
  /** The same, in a day. Defaults to 2,000. */
  readonly answersPerDay?: number;
  /** Messages in a direct room that repeat an earlier one, as an auto-responder's do. Defaults to 20. */
  readonly repeatsPerHour?: number;
  /** Text stored of their messages, answered or not. Defaults to 400,000. */
  readonly charactersPerHour?: number;
  /** The same, in a day. Defaults to 2,000,000. */
  readonly charactersPerDay?: number;
  /** Uploads and attachments, each counted as 64 KiB at least. Defaults to 1 GiB. */
  readonly fileBytesPerMonth?: number;
}

export type LimitName = keyof StrangerLimits;

/** What one act uses up. */
export interface Cost {
  readonly answers?: number;
  readonly repeats?: number;
  readonly characters?: number;
  readonly fileBytes?: number;
}

interface Limit {
  readonly unit: keyof Cost;
  readonly most: number;
  readonly periodMs: number;
  readonly notice: LimitNotice;
}

const HOUR_MS = 3_600_000;

const LIMITS: Record<LimitName, Limit> = {
  answersPer10Minutes: { unit: "answers", most: 60, periodMs: HOUR_MS / 6, notice: "flood" },
  answersPerDay: { unit: "answers", most: 2_000, periodMs: DAY_MS, notice: "daily" },
  repeatsPerHour: { unit: "repeats", most: 20, periodMs: HOUR_MS, notice: "repeats" },
  charactersPerHour: { unit: "characters", most: 400_000, periodMs: HOUR_MS, notice: "flood" },
  charactersPerDay: { unit: "characters", most: 2_000_000, periodMs: DAY_MS, notice: "daily" },
  fileBytesPerMonth: { unit: "fileBytes", most: 2 ** 30, periodMs: 30 * DAY_MS, notice: "storage" },
};

const NAMES = Object.keys(LIMITS) as LimitName[];

export const strangerLimitsSchema = z.partialRecord(
  z.enum(NAMES),
  z.union([z.int().min(0), z.literal(Number.POSITIVE_INFINITY)]).optional(),
);

/** A limit that was met stays closed until this share of it is free. The pause is what ends a bot's loop. */
const REOPENS_AT = 0.1;
/** Someone who was told of a limit is not told again until this share of it has been free. */
const RETELLS_AT = 0.5;
/** Every file takes a record and disk blocks, so empty ones are not free. */
const LEAST_FILE_BYTES = 64 * 2 ** 10;

export const fileCost = (size: number): number => Math.max(size, LEAST_FILE_BYTES);

interface Counter {
  readonly used: number;
  readonly closed?: boolean;
  readonly told?: boolean;
}

/** A stranger's account. */
export type Counters = { [Name in LimitName]?: Counter };

/** A limit that stands in the way. */
export interface Shortfall {
  readonly name: LimitName;
  readonly most: number;
  readonly notice: LimitNotice;
  readonly waitMs: number;
}

/** What one stranger has left now, as a leaky bucket for each limit. Nothing lasts until `writes` are committed. */
export class Allowance {
  readonly #entry: Entry<Counters>;
  readonly #limits: StrangerLimits;
  readonly #counters: Counters = {};
  #changed: boolean;

  constructor(entry: Entry<Counters>, limits: StrangerLimits) {
    this.#entry = entry;
    this.#limits = limits;
    this.#changed = entry.setBack;
    const elapsedMs = entry.now - (entry.since ?? entry.now);
    for (const name of NAMES) {
      const counter = entry.value?.[name];
      const most = this.#most(name);
      if (!counter || most === Number.POSITIVE_INFINITY) continue;
      const used = Math.max(0, Math.min(counter.used, most) - (most * elapsedMs) / LIMITS[name].periodMs);
      const free = most > 0 ? 1 - used / most : 0;
      this.#counters[name] = {
        used,
        ...(counter.closed && this.#msUntil(name, used, most * REOPENS_AT) > 0 && { closed: true }),
        ...(counter.told && free < RETELLS_AT && { told: true }),
      };
    }
  }

  /** Of the limits that `cost` does not fit, the one with the longest wait. */
  shortOf(cost: Cost, except?: LimitName): Shortfall | undefined {
    let worst: Shortfall | undefined;
    for (const name of NAMES) {
      if (name === except) continue;
      const { unit, notice } = LIMITS[name];
      const [most, asked = 0] = [this.#most(name), cost[unit]];
      // One large act, such as an import, may take the whole hour's share, and the rest from the day's.
      const wanted = name === "charactersPerHour" && most > 0 ? Math.min(asked, most) : asked;
      const { used = 0, closed } = this.#counters[name] ?? {};
      if (wanted === 0 || (!closed && used + wanted <= most)) continue;
      const waitMs = Math.max(1, this.#msUntil(name, used, Math.max(wanted, most * REOPENS_AT)));
      if (waitMs > (worst?.waitMs ?? 0)) worst = { name, most, notice, waitMs };
    }
    return worst;
  }

  spend(cost: Cost): void {
    for (const name of NAMES) {
      const amount = cost[LIMITS[name].unit];
      if (amount) this.#set(name, { used: (this.#counters[name]?.used ?? 0) + amount });
    }
  }

  /** Notes that they met a limit, or were told of it. False if that was so already. */
  mark({ name }: Shortfall, flag: "closed" | "told"): boolean {
    if (this.#counters[name]?.[flag]) return false;
    this.#set(name, { [flag]: true });
    return true;
  }

  /** None if nothing changed, so that refusing a flood writes nothing. */
  get writes(): Write[] {
    return this.#changed ? [this.#entry.put(this.#counters)] : [];
  }

  #set(name: LimitName, change: Partial<Counter>): void {
    this.#counters[name] = { used: 0, ...this.#counters[name], ...change };
    this.#changed = true;
  }

  #most(name: LimitName): number {
    return this.#limits[name] ?? LIMITS[name].most;
  }

  /** How long until `wanted` is free. For what can never fit, the whole period. */
  #msUntil(name: LimitName, used: number, wanted: number): number {
    const [most, { periodMs }] = [this.#most(name), LIMITS[name]];
    return wanted > most || most === 0 ? periodMs : Math.round(((used + wanted - most) / most) * periodMs);
  }
}
