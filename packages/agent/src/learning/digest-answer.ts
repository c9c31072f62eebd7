import { FACT_KINDS, FACT_SLOTS } from "@greenroom/core";
import * as z from "zod";
import { ATMOSPHERES } from "../memory/records.ts";

/** Models write an id as a number or as a string. */
export const idText = z.union([z.string(), z.number()]).transform(String);
export const phrase = z.string().transform((text) => text.replace(/\s+/g, " ").trim().toWellFormed());

/** A wrong detail is left out. Only a wrong shape discards the whole answer. */
const detail = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const listOf = <Item extends z.ZodType>(item: Item, most: number) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items?.slice(0, most) ?? []);
const lines = z.union([z.array(idText), idText.transform((id) => [id])]).catch([]);

const fact = z.object({
  who: idText,
  text: phrase,
  lines,
  kind: z.enum(FACT_KINDS).catch("event"),
  slot: detail(z.enum(FACT_SLOTS)),
  same: detail(idText),
  replaces: detail(idText),
  past: detail(z.boolean()),
});

const FIELDS = {
  facts: listOf(fact, 40),
  knowledge: listOf(z.object({ text: phrase, lines }), 10),
  episode: detail(z.object({ summary: phrase, cues: listOf(phrase, 8).catch([]) })),
  impression: detail(z.union([phrase, z.array(phrase).transform((words) => words.join(" "))])),
  scene: detail(z.object({ topic: phrase, atmosphere: z.enum(ATMOSPHERES) })),
  expressions: listOf(z.object({ situation: phrase, style: phrase, line: idText }), 8).catch([]),
  jargon: listOf(z.object({ term: phrase }), 30).catch([]),
  situations: listOf(idText, 4).catch([]),
};

export const digestAnswer = z
  .looseObject({})
  .refine(
    (answer) => Object.keys(answer).length === 0 || Object.keys(FIELDS).some((key) => key in answer),
    "It has none of the fields.",
  )
  .pipe(z.object(FIELDS));

export type DigestAnswer = z.output<typeof digestAnswer>;
export type ProposedFact = DigestAnswer["facts"][number];
