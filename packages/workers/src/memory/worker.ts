import { defineTool, defineWorker, GreenroomError, type Memory, type WorkerSpec } from "@greenroom/core";
import * as z from "zod";
import { KEYWORDS } from "../keywords.ts";
import { layerOf, noteTools } from "./note-tools.ts";
import { personalTools } from "./personal-tools.ts";

/** Options of {@link memoryWorker}. `memory` is a function, because a worker is made before its character. */
export interface MemoryWorkerOptions {
  /** Usually `() => mira.memory`, since the character is created after its workers. */
  readonly memory: () => Memory;
}

const MOST_LISTED = 40;
const MOST_SEARCHED = 100;

/** What it returns stays in the requester's journal, where forgetting another person would not reach it. So it returns nobody else's facts. */
const recall = (memory: () => Memory) =>
  defineTool({
    name: "recall_memory",
    description:
      "List what is known in this chat about the person who asks, and the persona and workspace notes.",
    input: z.strictObject({ query: z.string().max(500).optional().describe("Leave out to list the newest") }),
    mutatesData: false,
    direct: true,
    async run({ query }, { room: { id: room }, requester }) {
      const found = await Promise.all(
        query
          ? [memory().search({ room, query, limit: MOST_SEARCHED })]
          : [
              memory().list({ room, about: requester.id, limit: MOST_LISTED + 1 }),
              memory().list({ room, type: "note", limit: MOST_LISTED + 1 }),
            ],
      );
      const facts = found.flat().filter(({ about }) => about?.id === requester.id);
      const notes = found.flat().filter(({ type }) => type === "note");
      return {
        facts: facts
          .slice(0, MOST_LISTED)
          .map(({ id, text, endedAt }) => ({ id, text, ...(endedAt && { noLongerTrue: true }) })),
        notes: notes
          .slice(0, MOST_LISTED)
          .map((note) => ({ id: note.id, text: note.text, layer: layerOf(note) })),
        ...(Math.max(facts.length, notes.length) > MOST_LISTED && {
          more: "There are more. Give a query to find them.",
        }),
      };
    },
  });

/** Lets people see and change what is known of them, and the owner keep persona and workspace notes. */
export function memoryWorker(options: MemoryWorkerOptions): WorkerSpec {
  const memory = options?.memory;
  if (typeof memory !== "function") {
    throw new GreenroomError("invalid_options", {
      message: "memoryWorker needs a function that gives the character's memory.",
      hint: "Pass { memory: () => mira.memory }.",
    });
  }
  return defineWorker({
    name: "memory",
    keywords: KEYWORDS.memory,
    description:
      "Only when asked to: saves, lists, corrects, shares, deletes or exports what is remembered about the person who asks, " +
      "or forgets them. Keeps the owner's notes.",
    instructions: "Find a memory with recall_memory before you change it. Change only what was asked for.",
    /** @limit A run of the memory worker */
    timeoutMs: 30_000,
    tools: [recall(memory), ...personalTools(memory), ...noteTools(memory)],
  });
}
