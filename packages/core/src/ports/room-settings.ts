import * as z from "zod";
import { messageTextSchema, type Person, type RoomRef } from "../base/message.ts";
import { type GateLimits, gateLimitsSchema } from "../gate/settings.ts";

/** One room's caps. Those of the gate are laid over the character's own. */
export interface RoomLimits extends GateLimits {
  /** How many messages may get a turn in an hour. The rest are stored, and dropped as `rate_limited`. */
  readonly answersPerHour?: number;
}

/** A room's own settings. One that was never set is absent. */
export interface RoomSettings {
  /** Scales how readily the character joins a group's talk unasked: 0 never, 1 (the default) as `gate` says, up to 5. */
  readonly talkativeness?: number;
  /**
   * A paused room stores what it hears and drops it, even with `respond: "always"`. Commands, approvals and `say`
   * still work. Results of work are told when the pause ends, unless they have no files and staff have spoken
   * since.
   */
  readonly paused?: boolean;
  /** When the pause ends by itself, as a mute does. */
  readonly pausedUntil?: Date;
  /** Added to this room's prompts, in at most 4,000 characters. */
  readonly instructions?: string;
  /** With false, nothing is ever learned from what is said meanwhile. */
  readonly learning?: boolean;
  readonly limits?: RoomLimits;
  /** With false, the character does not speak there, and stores nothing more from it. */
  readonly allowed?: boolean;
  /** The room waits for a person. It ends when staff speak there. */
  readonly needsStaff?: boolean;
}

/** Settings to change. Those left out stay, and `null` puts one back to its default. */
export type RoomChange = { readonly [Name in keyof RoomSettings]?: RoomSettings[Name] | null | undefined };

/** Exact words for a room, as they are passed to `say`. */
export interface Saying {
  /** An id is enough for a room that exists. */
  readonly room: RoomRef | string;
  readonly text: string;
  /**
   * The staff member who says them. The line is marked `staff`, which no message can claim. Without one, they are
   * the character's.
   */
  readonly from?: Person | undefined;
  /** A repeat of an id is not said again. An id that someone else's message has is refused. */
  readonly id?: string | undefined;
}

export const roomChangeSchema = z.strictObject({
  talkativeness: z.number().min(0).max(5).nullish(),
  paused: z.boolean().nullish(),
  pausedUntil: z.date().nullish(),
  /** @limit Characters of a room's `instructions` */
  instructions: messageTextSchema.max(4_000).nullish(),
  learning: z.boolean().nullish(),
  limits: gateLimitsSchema.extend({ answersPerHour: z.int().min(0).optional() }).nullish(),
  allowed: z.boolean().nullish(),
  needsStaff: z.boolean().nullish(),
});
