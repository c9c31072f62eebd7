import { idSchema, LIMITS, messageTextSchema } from "@greenroom/core";
import * as z from "zod";

const forOperator = {
  from: z
    .strictObject({ id: idSchema, name: z.string().max(LIMITS.idLength), bot: z.boolean().optional() })
    .optional()
    .describe("Operator only. Speaks as this person."),
  room: z
    .strictObject({
      kind: z.enum(["group", "direct"]),
      space: idSchema.optional(),
      isolated: z.boolean().optional(),
    })
    .optional()
    .describe("Operator only. A new room is direct unless this says otherwise."),
  respond: z.enum(["always", "never"]).optional().describe("Operator only. Overrules the gate."),
  context: messageTextSchema.optional().describe("Operator only. Added to this prompt, and never stored."),
  data: z.unknown().optional().describe("Operator only. Passed to tools."),
};

export const OPERATOR_FIELDS = Object.keys(forOperator) as (keyof typeof forOperator)[];

const common = {
  id: idSchema.optional().describe("Sending the same id again is safe: it is heard once."),
  ...forOperator,
};

export const messageSchema = z
  .strictObject({
    ...common,
    type: z.literal("message").optional(),
    text: messageTextSchema,
    mentions: z.array(idSchema).max(200).optional(),
    replyTo: idSchema.optional(),
    attachments: z
      .array(z.strictObject({ id: idSchema }))
      .max(LIMITS.attachmentsPerMessage)
      .optional(),
    voice: z.boolean().optional(),
  })
  .refine(({ text, attachments }) => text.trim() || attachments?.length, "it needs text or an attachment");

/** All that can be said or done in a room. */
export const inputSchema = z.discriminatedUnion("type", [
  messageSchema,
  z.strictObject({ ...common, type: z.literal("poke"), target: idSchema.optional() }),
  z.strictObject({ ...common, type: z.literal("reaction"), messageId: idSchema, reaction: idSchema }),
  z.strictObject({ ...common, type: z.literal("typing") }),
]);

export type Input = z.output<typeof inputSchema>;

export const answerSchema = z.strictObject({
  approve: z.boolean().optional(),
  input: z.record(z.string(), z.json()).optional().describe("Values for the request's fields."),
  by: idSchema.optional().describe("Operator only. Answers as this person."),
});
