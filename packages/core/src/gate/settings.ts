import * as z from "zod";

export const GATE_MODES = ["signal", "frequency", "necessity", "live"] as const;

/**
 * Caps that keep floods, pokes and other bots from making a character reply without end. Outside groups, only
 * flagged bots have their messages capped. `botReplies` also reopens 10 minutes after the last reply, and
 * `loopReplies` when the sender speaks unprompted or pauses for 2 minutes.
 */
export interface GateLimits {
  /** Replies that the character makes among flagged bots before a person must speak. Defaults to 2. */
  readonly botReplies?: number;
  /** Replies in a group to someone who only ever answers back, as an unflagged bot does. Defaults to 14. */
  readonly loopReplies?: number;
  /** Lines that one sender may send to a group in 30 seconds. Defaults to 20. */
  readonly floodLines?: number;
  /** Pokes that one sender may give the character in 5 minutes. Defaults to 3. */
  readonly pokes?: number;
  /** Replies that nobody asked for, in 10 minutes. Defaults to 3. */
  readonly unpromptedReplies?: number;
}

/** How readily a character speaks in a group, and the caps that stop floods and loops. */
export interface GateSettings {
  /**
   * What becomes of group chatter. `"signal"` drops it, `"frequency"` samples it, `"necessity"` scores it and
   * `"live"` takes it all. Defaults to `"signal"`.
   */
  readonly mode?: (typeof GATE_MODES)[number];
  /**
   * Above 0, up to 1. It considers joining in uninvited once in `1 / talkRate` messages. Defaults to unset in
   * `"signal"` mode, else 0.6.
   */
  readonly talkRate?: number;
  /** Whether a platform mention must be answered. Defaults to `true`. */
  readonly mustReply?: boolean;
  /**
   * Caps on floods and loops, each up to 50. `false` turns them off, and `spending.stranger` too unless that is
   * set.
   */
  readonly limits?: false | GateLimits;
}

const DEFAULT_LIMITS: Required<GateLimits> = {
  botReplies: 2,
  loopReplies: 14,
  floodLines: 20,
  pokes: 3,
  unpromptedReplies: 3,
};

export function limitOf({ limits }: GateSettings, name: keyof GateLimits): number {
  return limits === false ? Number.POSITIVE_INFINITY : (limits?.[name] ?? DEFAULT_LIMITS[name]);
}

// Caps are counted in the gate's window, where a much larger one could never be reached.
const cap = (least: number) => z.int().min(least).max(50).optional();

export const gateLimitsSchema = z.strictObject({
  botReplies: cap(0),
  loopReplies: cap(1),
  floodLines: cap(1),
  pokes: cap(0),
  unpromptedReplies: cap(0),
});

/** Validates {@link GateSettings}, such as those read from a configuration file. */
export const gateSettingsSchema: z.ZodType<GateSettings> = z.strictObject({
  mode: z.enum(GATE_MODES).optional(),
  talkRate: z.number().positive().max(1).optional(),
  mustReply: z.boolean().optional(),
  limits: z.union([z.literal(false), gateLimitsSchema]).optional(),
});
