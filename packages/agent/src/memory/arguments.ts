import {
  check,
  FACT_KINDS,
  FACT_SLOTS,
  idSchema,
  LIMITS,
  MEMORY_TYPES,
  messageTextSchema,
  ROOM_KINDS,
  spelt,
} from "@greenroom/core";
import * as z from "zod";

/** @limit Characters of a memory that you add */
const MEMORY_LENGTH = 2_000;
const MEANING_LENGTH = 200;

const words = (most: number) =>
  z
    .string()
    .trim()
    .min(1)
    .max(most)
    .overwrite((text) => text.toWellFormed());
const limit = (fallback: number) => z.int().min(1).max(1_000).default(fallback);
const room = spelt(
  z.union([
    idSchema,
    z
      .object({
        id: idSchema,
        kind: z.enum(ROOM_KINDS).optional(),
        space: idSchema.optional(),
        isolated: z.boolean().optional(),
      })
      .refine(({ space, kind }) => !space || kind === "group", "only a group room can be in a space"),
  ]),
  ["space", "isolated"],
);
const person = z.union([
  idSchema,
  z.object({ id: idSchema, name: z.string().max(LIMITS.idLength).optional() }),
]);
const heard = {
  text: words(MEMORY_LENGTH),
  room: room.optional(),
  from: person.optional(),
  messageId: idSchema.optional(),
};

const hasRoom = (given: { room?: unknown; messageId?: string }) =>
  given.messageId === undefined || given.room !== undefined;
const NEEDS_ROOM = { path: ["messageId"], error: "needs the room that it is in" };

function reading<Schema extends z.ZodType>(shape: string, schema: Schema) {
  return (given: unknown): z.output<Schema> =>
    check(schema, given, { what: "argument to memory", hint: `Pass ${shape}.` });
}

/** Checks what the methods of `memory` are given. A misspelt `room` would make a note known everywhere, so unknown keys are refused. */
export const read = {
  remember: reading(
    `{ text, about?, room? }, with at most ${MEMORY_LENGTH} characters of text`,
    z
      .strictObject({
        ...heard,
        about: person.optional(),
        scope: z.enum(["character", "workspace"]).optional(),
        kind: z.enum(FACT_KINDS).optional(),
        slot: z.enum(FACT_SLOTS).optional(),
      })
      .refine(hasRoom, NEEDS_ROOM),
  ),
  correct: reading(
    "{ id, text, room? }",
    z.strictObject({ ...heard, id: idSchema }).refine(hasRoom, NEEDS_ROOM),
  ),
  search: reading(
    "{ room, query, limit? }",
    z.strictObject({ room, query: messageTextSchema, limit: limit(10) }),
  ),
  list: reading(
    "{ about?, room?, type?, limit?, before? }",
    z.strictObject({
      about: idSchema.optional(),
      room: room.optional(),
      type: z.enum(MEMORY_TYPES).optional(),
      limit: limit(100),
      before: idSchema.optional(),
    }),
  ),
  get: reading("{ id, room? }", z.strictObject({ id: idSchema, room: room.optional() })),
  profile: reading("{ person, room }", z.strictObject({ person: idSchema, room })),
  share: reading("{ id, to? }", z.strictObject({ id: idSchema, to: room.optional() })),
  id: reading("{ id }", z.object({ id: idSchema })),
  person: reading("{ person }", z.strictObject({ person: idSchema })),
  forget: reading(
    "{ person, delayMs? }",
    z.strictObject({ person: idSchema, delayMs: z.int().min(0).optional() }),
  ),
  room: reading("{ room }", z.strictObject({ room })),
  page: reading("{ limit? }", z.strictObject({ limit: limit(50) })),
  inRoom: reading("{ room, limit? }", z.strictObject({ room, limit: limit(100) })),
  define: reading(
    "{ term, meaning, room? }",
    z.strictObject({ term: words(LIMITS.idLength), meaning: words(MEANING_LENGTH), room: room.optional() }),
  ),
};
