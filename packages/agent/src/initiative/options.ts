import type { Room } from "@greenroom/core";
import * as z from "zod";

export const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"] as const;
export type Weekday = (typeof WEEKDAYS)[number];

/** Local times, as `"23:30"`. One that runs past midnight belongs to the day on which it begins. */
export interface Hours {
  readonly from: string;
  readonly to: string;
  /** Defaults to every day. */
  readonly days?: readonly Weekday[];
}

/** What the character may do unasked. Each part is off until it is set. */
export interface InitiativeOptions {
  /** One chance to add something when a reply has gone unanswered for `afterMs` (five minutes). */
  readonly followUps?: boolean | { readonly afterMs: number };
  /** A chance to raise something when a room has been quiet for `afterMs` (four hours). */
  readonly topics?: boolean | { readonly afterMs: number };
  /** It may promise to say something at a set time, and then does. */
  readonly promises?: boolean;
  /** How many chances for follow-ups and topics one room gets in a local day. Defaults to 5. */
  readonly perDay?: number;
  /** Where it follows up and raises topics at all. Defaults to one person's rooms, stories excepted. */
  readonly rooms?: (room: Room) => boolean;
  /** Asked before each follow-up or topic. Give a later time to put it off, as through a person's own night. */
  readonly notBefore?: (room: Room, now: Date) => Date | undefined | Promise<Date | undefined>;
  /** When it sleeps. Direct messages and mentions wake it, unless `depth` is `"deep"`. */
  readonly sleep?: Hours & { readonly depth?: "light" | "deep" };
  /** What it is doing at which hours. While `busy`, it starts no follow-up or topic. */
  readonly schedule?: readonly (Hours & { readonly activity: string; readonly busy?: boolean })[];
}

const time = z.string().regex(/^(?:[01]?\d|2[0-3]):[0-5]\d$/, 'expected a time, such as "23:30"');
const hours = z.strictObject({ from: time, to: time, days: z.array(z.enum(WEEKDAYS)).min(1).optional() });
const lasts = ({ from, to }: Hours) => from.padStart(5, "0") !== to.padStart(5, "0");
const EMPTY = "from and to must differ";
const callback = z.custom((value) => typeof value === "function", "expected a function").optional();
const delay = z.union([z.boolean(), z.strictObject({ afterMs: z.int().min(1_000) })]).optional();

export const initiativeSchema = z.strictObject({
  followUps: delay,
  topics: delay,
  promises: z.boolean().optional(),
  perDay: z.int().min(0).optional(),
  rooms: callback,
  notBefore: callback,
  sleep: hours
    .extend({ depth: z.enum(["light", "deep"]).optional() })
    .refine(lasts, EMPTY)
    .optional(),
  schedule: z
    .array(hours.extend({ activity: z.string().min(1), busy: z.boolean().optional() }).refine(lasts, EMPTY))
    .optional(),
});
