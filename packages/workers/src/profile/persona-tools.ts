import {
  type CurrentPersona,
  defineTool,
  type Json,
  type PersonaChange,
  type Personas,
  type ToolContext,
} from "@greenroom/core";
import * as z from "zod";

const text = (meaning: string) => z.string().max(20_000).nullable().optional().describe(meaning);
const texts = (meaning: string) => z.array(z.string().max(20_000)).nullable().optional().describe(meaning);

/** Lore is left to the host: a book is too long for a model to write out again. */
const edit = z.strictObject({
  name: z.string().optional(),
  nickname: text("A short name"),
  aliases: texts("Other names that it answers to"),
  description: text("Who it is"),
  personality: text("Its traits"),
  scenario: text("The situation that it is in"),
  style: text("How it talks"),
  tones: texts("Moods that now and then colour a reply"),
  examples: texts("Sample conversations"),
  instructions: text("Replaces the built-in advice on how to write"),
  reminder: text("A note shown on every turn"),
  greetings: texts("Openings of a story"),
});

const FIELDS = edit.keyof().options;
const version = z.int().min(0).describe("From list_persona_versions. 0 is the original");

/** Strict function calling makes models send null for every field that they mean to leave alone. */
function toEdit(input: z.output<typeof edit>) {
  const given = Object.entries(input).filter(([, value]) => value !== null && value !== undefined);
  return Object.fromEntries(
    given.map(([field, value]) => [field, value?.length || field === "name" ? value : null]),
  );
}

const asLines = (value: Json | undefined) =>
  value === undefined ? "" : `${typeof value === "string" ? value : JSON.stringify(value, undefined, 1)}\n`;

/** Only the lines that differ, unless there are too many to work out. */
async function describeChange({ field, before, after }: PersonaChange) {
  const { diffLines } = await import("diff");
  const [old, current] = [asLines(before), asLines(after)];
  const parts = diffLines(old, current, { maxEditLength: 500 });
  const side = (which: "removed" | "added", whole: string) =>
    (parts?.flatMap((part) => (part[which] ? part.value : [])).join("") ?? whole).trimEnd();
  return { field, removed: side("removed", old), added: side("added", current) };
}

const saving = ({ requester, idempotencyKey }: ToolContext) => ({ by: requester.id, idempotencyKey });
const saved = ({ version, persona }: CurrentPersona) => ({ version, name: persona.name });

/** A persona is part of the prompt, so even reading it is for owners. */
const READS = { mutatesData: false, access: "owner" } as const;
const WRITES = { mutatesData: true, idempotent: true } as const;

export const personaTools = (personas: () => Personas) => [
  defineTool({
    ...READS,
    name: "show_persona",
    description: "Show the current persona and its version.",
    input: z.strictObject({}),
    async run() {
      const { version, persona, outranked } = await personas().current();
      const shown = Object.fromEntries(FIELDS.map((field) => [field, persona[field]]));
      return { version, persona: shown, ...(outranked.length > 0 && { editsReplacedByCode: outranked }) };
    },
  }),
  defineTool({
    ...WRITES,
    name: "update_persona",
    description: "Set fields of the persona, as a new version. An empty text or list clears a field.",
    input: edit,
    run: async (input, context) => saved(await personas().update(toEdit(input), saving(context))),
  }),
  defineTool({
    ...READS,
    name: "list_persona_versions",
    description: "List the persona's latest versions, and the fields that each changed.",
    input: z.strictObject({}),
    direct: true,
    run: async () => ({ versions: await personas().list() }),
  }),
  defineTool({
    ...READS,
    name: "diff_persona",
    description: "Show what changed between two versions. Without `to`, up to now.",
    input: z.strictObject({ from: version, to: version.optional() }),
    run: async (input) => ({
      changes: await Promise.all((await personas().diff(input)).map(describeChange)),
    }),
  }),
  defineTool({
    ...WRITES,
    name: "rollback_persona",
    description: "Bring an earlier version back, as a new version.",
    input: z.strictObject({ version }),
    run: async (input, context) => saved(await personas().rollback(input.version, saving(context))),
  }),
];
