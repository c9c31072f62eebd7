import { randomInt } from "node:crypto";
import { type Character, createCharacter, defineTool, type Model, type Store } from "greenroom";
import { z } from "zod";
import { openKnowledge } from "./config.ts";
import { rehearsalModel } from "./rehearsal/model.ts";

/** The person at the terminal or the console. */
export const OPERATOR = { id: "operator", name: "User" };

const saveNote = defineTool({
  name: "save_note",
  description: "Save a note as a text file in this chat.",
  input: z.object({ text: z.string().min(1).max(2_000) }),
  mutatesData: true,
  // Anyone may ask, and an owner has to approve.
  access: "anyone",
  async run({ text }, { files, attach }) {
    const bytes = new TextEncoder().encode(`${text}\n`);
    attach(await files.save({ name: "note.txt", mediaType: "text/plain", bytes }));
    return { saved: true };
  },
});

const rollDie = defineTool({
  name: "roll_die",
  description: "Roll a die.",
  input: z.object({ sides: z.int().min(2).max(1_000) }),
  mutatesData: false,
  run: ({ sides }) => ({ rolled: randomInt(sides) + 1 }),
});

/** The character that the commands start with. Without a model it rehearses. */
export const createMira = (store: Store, model: Model | undefined): Character =>
  createCharacter({
    persona: {
      name: "Mira",
      aliases: ["米拉"],
      description: "The stage manager of a small theatre: unflappable, dry-witted and fond of her company.",
    },
    model: model ?? rehearsalModel(),
    learning: model !== undefined,
    store,
    knowledge: openKnowledge(store),
    owners: [OPERATOR.id],
    tools: [saveNote, rollDie],
  });
