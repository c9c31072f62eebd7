import * as z from "zod";
import { LIMITS } from "./limits.ts";
import { spelt } from "./spelling.ts";

export const ROOM_KINDS = ["group", "direct", "desktop"] as const;
/** Whether a room is a group, one person's direct chat or the owner's desktop. */
export type RoomKind = (typeof ROOM_KINDS)[number];

/** Someone in a room. The id identifies them; the name is a label that may change or be shared. */
export interface Person {
  readonly id: string;
  readonly name: string;
  /** Marks another bot. */
  readonly bot?: boolean | undefined;
  /** The platform says that they administer this room, so they may mute and reset it. */
  readonly admin?: boolean | undefined;
}

/** A room as a message names it. The first message fixes its kind, space and isolation. */
export interface RoomRef {
  readonly id: string;
  readonly kind: RoomKind;
  /** Group rooms of one space share what is heard in them. */
  readonly space?: string | undefined;
  /** Nothing is remembered into or out of an isolated room. */
  readonly isolated?: boolean | undefined;
}

/** A conversation as it is stored: a group, a direct chat or the owner's desktop. */
export interface Room extends RoomRef {
  /**
   * The one person whose private room this is. Absent in a group, and in a room that a second person has joined, as
   * 0.1.0 allowed in direct rooms. What was said there stays in view, but not earlier work reports or private
   * thoughts.
   */
  readonly person?: string | undefined;
}

/** A file on a message: new bytes, one already saved in this room, or a link, which is never fetched. */
export type Attachment =
  | { readonly name: string; readonly mediaType: string; readonly bytes: Uint8Array }
  | { readonly id: string }
  | { readonly name: string; readonly mediaType: string; readonly url: string };

interface Arrival {
  /** Unique in its room. A repeat is a redelivery. Generated when absent. */
  readonly id?: string | undefined;
  readonly room: RoomRef;
  readonly from: Person;
  /** When it was said. Defaults to now. */
  readonly at?: Date | undefined;
}

/** Something that a person said in a room, as it is passed to `hear`. */
export interface Message extends Arrival {
  readonly type?: "message";
  readonly text: string;
  /** Ids of the people that the platform says were mentioned. */
  readonly mentions?: readonly string[] | undefined;
  /** The id of the quoted message, with its author's id where the platform tells. */
  readonly replyTo?: string | { readonly id: string; readonly personId?: string } | undefined;
  readonly attachments?: readonly Attachment[] | undefined;
  /** Transcribed speech, which is answered without waiting for more. */
  readonly voice?: boolean | undefined;
  /** It is a sticker. Its image, if that could be had, is the first attachment, under the sticker's name. */
  readonly sticker?: boolean | undefined;
  /** What its sender paid for it, in the platform's currency, as for a gift on a stream. */
  readonly paid?: number | undefined;
}

/** A platform nudge, aimed at the character unless `target` names someone else. */
export interface Poke extends Arrival {
  readonly type: "poke";
  readonly target?: string | undefined;
}

/** A person's reaction to a message, such as an emoji, as it is passed to `hear`. */
export interface Reaction extends Arrival {
  readonly type: "reaction";
  readonly messageId: string;
  /** An emoji or its name. */
  readonly reaction: string;
}

/** Holds back the answer to a burst while its sender is still writing. Never stored. */
export interface Typing extends Arrival {
  readonly type: "typing";
}

/** Erases a message. Only its sender, an owner or a platform moderator can. */
export interface Retraction extends Arrival {
  readonly type: "retraction";
  readonly messageId: string;
  /** The platform itself has removed the message, whoever asked. */
  readonly moderator?: boolean | undefined;
}

/**
 * What the owner is doing on their computer. Desktop rooms only; shown to the model for ten minutes, never stored.
 */
export interface Activity extends Arrival {
  readonly type: "activity";
  readonly text: string;
}

/** Anything that can be passed to `hear`: a message, or another event in a room. */
export type RoomInput = Message | Poke | Reaction | Typing | Retraction | Activity;

const wellFormed = (text: string) => text.toWellFormed();

export const idSchema = z
  .string()
  .min(1)
  .max(LIMITS.idLength)
  .refine((id) => id.isWellFormed() && !id.includes("\0"), "must not hold a NUL or half of a surrogate pair");
const nameSchema = z.string().max(LIMITS.idLength).overwrite(wellFormed);
export const messageTextSchema = z.string().max(LIMITS.messageLength).overwrite(wellFormed);

const roomFields = z
  .object({
    id: idSchema,
    kind: z.enum(ROOM_KINDS),
    space: idSchema.optional(),
    isolated: z.boolean().optional(),
  })
  .refine((room) => !room.space || room.kind === "group", "only a group room can be in a space");
export const roomSchema = spelt(roomFields, ["space", "isolated"], ["id", "kind"]);

const described = { name: nameSchema, mediaType: nameSchema };
const attachmentSchema = z.union([
  z.object({ ...described, bytes: z.instanceof(Uint8Array) }),
  z.object({ id: idSchema }),
  z.object({ ...described, url: z.url({ protocol: /^https?$/ }).max(4_096) }),
]);

const arrival = {
  id: idSchema.optional(),
  room: roomSchema,
  from: z.object({
    id: idSchema,
    name: nameSchema,
    bot: z.boolean().optional(),
    admin: z.boolean().optional(),
  }),
  at: z.date().optional(),
};

const inputFields = z.discriminatedUnion("type", [
  z.object({
    ...arrival,
    type: z.literal("message").optional(),
    text: messageTextSchema,
    /** @limit Mentions in a message */
    mentions: z.array(idSchema).max(200).optional(),
    replyTo: z.union([idSchema, z.object({ id: idSchema, personId: idSchema.optional() })]).optional(),
    attachments: z.array(attachmentSchema).max(LIMITS.attachmentsPerMessage).optional(),
    voice: z.boolean().optional(),
    sticker: z.boolean().optional(),
    paid: z.number().nonnegative().optional(),
  }),
  z.object({ ...arrival, type: z.literal("poke"), target: idSchema.optional() }),
  z.object({ ...arrival, type: z.literal("reaction"), messageId: idSchema, reaction: nameSchema }),
  z.object({ ...arrival, type: z.literal("typing") }),
  z.object({
    ...arrival,
    type: z.literal("retraction"),
    messageId: idSchema,
    moderator: z.boolean().optional(),
  }),
  z.object({ ...arrival, type: z.literal("activity"), text: messageTextSchema }),
]);

export const roomInputSchema: z.ZodType<RoomInput> = spelt(
  inputFields,
  ["mentions", "replyTo", "attachments", "voice", "moderator"],
  [...Object.keys(arrival), "type", "text"],
);
