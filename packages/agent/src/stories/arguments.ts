import { check, idSchema, LIMITS, lorebookSchema, messageTextSchema } from "@greenroom/core";
import * as z from "zod";
import { pageSize, roomIdSchema } from "../queries.ts";

const name = z
  .string()
  .max(LIMITS.idLength)
  .overwrite((text) => text.toWellFormed());
const player = z.object({ name, description: messageTextSchema.optional() });
const note = z.strictObject({ text: messageTextSchema, depth: z.int().min(0).max(1_000).optional() });
/** @limit Characters of a story's lorebooks */
const LORE_LENGTH = 8_000_000;
/** @limit Lorebooks of a story */
const lorebooks = z
  .array(lorebookSchema)
  .max(20)
  .refine((all) => JSON.stringify(all).length <= LORE_LENGTH, `hold more than ${LORE_LENGTH} characters`);
const attaching = z.strictObject({
  id: roomIdSchema,
  name: name.min(1),
  lorebook: lorebookSchema.nullable(),
});
const variables = z
  .record(z.string(), z.json())
  .refine((all) => JSON.stringify(all).length <= LIMITS.replyLength, "are too large");

const options = z
  .strictObject({
    id: idSchema,
    greeting: z.int().min(0),
    group: z.boolean(),
    player: player.extend({ id: idSchema }),
    name,
    note,
    lorebooks,
    variables,
  })
  .partial();

const change = z.strictObject({
  id: roomIdSchema,
  player: player.partial().optional(),
  name: name.nullish(),
  note: note.nullish(),
  lorebooks: lorebooks.nullish(),
  variables: variables.nullish(),
});

const query = z.strictObject({
  player: idSchema.optional(),
  scenes: z.boolean().default(false),
  limit: pageSize(100),
  after: roomIdSchema.optional(),
});

const message = z.object({
  speaker: z.enum(["character", "player", "other", "narrator"]),
  name,
  text: messageTextSchema,
  at: z.date().optional(),
  takes: z.array(messageTextSchema).max(LIMITS.takes).optional(),
  take: z.int().min(0).optional(),
});
const file = z.object({
  name: name.optional(),
  player,
  note: note.optional(),
  messages: z.array(message).max(LIMITS.copiedLines),
});
const importing = z.strictObject({ id: idSchema, player: idSchema, cast: z.array(idSchema) }).partial();

const reader =
  <Schema extends z.ZodType>(schema: Schema, what: string, hint: string) =>
  (given: unknown) =>
    check(schema, given, { what, hint });

export const read = {
  options: reader(
    options,
    "options for beginStory",
    "The options are id, name, player, note, lorebooks, variables, greeting and group.",
  ),
  change: reader(change, "change to a story", "Pass { id, name?, player?, note?, lorebooks?, variables? }."),
  attaching: reader(attaching, "lorebook for a story", "Pass { id, name, lorebook }."),
  lorebooks: reader(lorebooks, "lorebooks of a story", "Detach one first."),
  query: reader(query, "query", "Pass { player?, scenes?, limit?, after? }."),
  file: reader(file, "story", "Pass what `readStory` or `stories.export` gives."),
  importing: reader(importing, "options for stories.import", "The options are id, player and cast."),
};
