import { check, createPause, idSchema, type UsageEntry } from "@greenroom/core";
import * as z from "zod";
import { dayOf, type LocalTime } from "../prompt/local-time.ts";
import { type RoomId, roomIdSchema } from "../queries.ts";
import { type Ledger, QUANTITIES, type Row } from "./ledger.ts";
import type { Meter } from "./meter.ts";
import { createPricing, type Price } from "./prices.ts";

const DIMENSIONS = ["day", "room", "person", "model", "purpose", "kind"] as const;

/** What a usage report can be grouped by. */
export type UsageDimension = (typeof DIMENSIONS)[number];

/** Which calls a usage report covers, and how it groups them. */
export interface UsageQuery {
  /** The first and the last day, both included: `"2027-01-02"`, or a time on that day in the character's zone. */
  readonly from?: string | Date;
  readonly to?: string | Date;
  /** Defaults to `"day"`. */
  readonly by?: UsageDimension | readonly UsageDimension[];
  readonly room?: RoomId;
  readonly person?: string;
}

/** What some calls used, and what they cost. */
export interface UsageTotal {
  readonly calls: number;
  /** Those read from the cache and written to it included. */
  readonly inputTokens: number;
  readonly cachedTokens: number;
  readonly cacheWriteTokens: number;
  readonly outputTokens: number;
  /** Of text read aloud. */
  readonly characters: number;
  /** Of audio transcribed. */
  readonly seconds: number;
  /**
   * Calls for which the service gave no final count, such as those that were cut off. An estimate cannot see hidden
   * reasoning.
   */
  readonly estimatedCalls: number;
  /** In US dollars, of the calls whose price is known. Absent if there are none. */
  readonly cost?: number;
  /** Calls that `cost` leaves out. */
  readonly unpricedCalls: number;
}

/** The answer of `usage.report`. Its groups add up to its total. */
export interface UsageReport {
  readonly total: UsageTotal;
  /** By day, and then the most tokens first. A group lacks a label that its calls had none of. */
  readonly groups: readonly (UsageTotal & { readonly [Name in UsageDimension]?: string })[];
}

/**
 * A character's ledger of calls to models, embedders, rerankers and speech services, at `character.usage`. A turn
 * that answers several people is booked to the last. A request that fails before any answer is taken to be free,
 * unless it was aborted or timed out, and an adapter's short probes are not counted.
 */
export interface UsageLedger {
  report(query?: UsageQuery): Promise<UsageReport>;
  /** Adds a call that your own code made for the character. */
  record(entry: UsageEntry): void;
}

const day = z.union([z.iso.date(), z.date()], "expected a day such as 2027-01-02, or a Date").optional();
const dimension = z.enum(DIMENSIONS);
const querySchema = z.strictObject({
  from: day,
  to: day,
  by: z.union([dimension, z.array(dimension)], `expected some of ${DIMENSIONS.join(", ")}`).default("day"),
  room: roomIdSchema.optional(),
  person: idSchema.optional(),
});
const QUERY = { what: "usage query", hint: "Pass { from?, to?, by?, room?, person? }." };

type Sum = { -readonly [Name in keyof UsageTotal]: UsageTotal[Name] };

const nothing = () => Object.fromEntries([...QUANTITIES, "unpricedCalls"].map((name) => [name, 0])) as Sum;

function addTo(sum: Sum, { used }: Row, cost: number | undefined): void {
  for (const name of QUANTITIES) sum[name] += used[name] ?? 0;
  if (cost === undefined) sum.unpricedCalls += used.calls ?? 0;
  else sum.cost = (sum.cost ?? 0) + cost;
}

const tokensOf = ({ inputTokens, outputTokens }: UsageTotal) => inputTokens + outputTokens;

interface UsageDeps {
  readonly ledger: Ledger;
  readonly meter: Meter;
  readonly localTime: LocalTime;
  readonly prices: Readonly<Record<string, Price>> | undefined;
}

export function createUsage({ ledger, meter, localTime, prices }: UsageDeps): UsageLedger {
  const asDay = (given?: string | Date) =>
    given instanceof Date ? dayOf(localTime, given.getTime()) : given;
  return {
    record: meter.record,
    async report(query = {}) {
      const { from, to, by, room, person } = check(querySchema, query, QUERY);
      const names = [by].flat();
      const costOf = createPricing(prices);
      const total = nothing();
      const groups = new Map<string, Sum & { day?: string }>();
      await meter.flush();
      const pause = createPause();
      for await (const { value: row } of ledger.read({ from: asDay(from), to: asDay(to), room, person })) {
        if (!row.used.calls || (room !== undefined && row.labels.room !== room)) continue;
        const labels = names.flatMap((name) => (row.labels[name] ? [[name, row.labels[name]]] : []));
        const key = JSON.stringify(labels);
        const group = groups.get(key) ?? { ...Object.fromEntries(labels), ...nothing() };
        groups.set(key, group);
        const cost = await costOf(row);
        for (const sum of [total, group]) addTo(sum, row, cost);
        await pause();
      }
      const sorted = [...groups.values()].sort(
        (a, b) => (a.day ?? "").localeCompare(b.day ?? "") || tokensOf(b) - tokensOf(a),
      );
      return { total, groups: sorted };
    },
  };
}
