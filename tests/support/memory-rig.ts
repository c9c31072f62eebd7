import {
  type CharacterOptions,
  createCharacter,
  type ModelRequest,
  memoryStore,
  type Person,
  type RoomRef,
} from "greenroom";
import { manualClock, raw, reply, type Step, scriptedModel } from "greenroom/testing";
import { expect, onTestFinished } from "vitest";
import { promptOf, tagsOf } from "./memory-tags.ts";

export * from "./memory-tags.ts";

export const ann = { id: "ann", name: "Ann" };
export const bob = { id: "bob", name: "Bob" };
export const lobby = { id: "lobby", kind: "group" } as const;
export const annChat = { id: "ann-chat", kind: "direct" } as const;
export const bobChat = { id: "bob-chat", kind: "direct" } as const;
export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

/** By purpose: a step, or for a background task the JSON to answer with. */
export type Answers = Record<string, (request: ModelRequest) => unknown>;

const BLANK: Answers = {
  turn: () => reply("Noted."),
  digest: () => ({ facts: [] }),
  profile: () => ({ impressions: [] }),
  "jargon-context": () => ({ meanings: [] }),
};

/**
 * Mira, learning only when `quiet` or `runDue` lets her. What she overhears does not wait, except with
 * `learning: true`. `answers` may be changed as a test goes.
 */
export function learner(answers: Answers = {}, options: Partial<CharacterOptions> = {}) {
  const model = scriptedModel(async (request) => {
    const purpose = request.purpose ?? "";
    const answer = await (answers[purpose] ?? BLANK[purpose])?.(request);
    return "type" in Object(answer) ? (answer as Step) : raw(JSON.stringify(answer));
  });
  const clock = (options.clock as ReturnType<typeof manualClock> | undefined) ?? manualClock();
  const { learning } = options;
  const mira = createCharacter({
    persona: { name: "Mira", description: "A dry-witted shopkeeper." },
    model,
    store: memoryStore(),
    background: "manual",
    timeZone: "UTC",
    gate: { limits: false },
    ...options,
    learning: typeof learning === "boolean" ? learning : { overheardMs: 1, ...learning },
    clock,
  });
  const printed: unknown[] = [];
  const givenUp: unknown[] = [];
  mira.on("background.failed", (event) =>
    (event.error.message.startsWith("Learning gave up") ? givenUp : printed).push(event),
  );
  onTestFinished(async () => {
    await mira.close();
    expect(printed).toEqual([]);
  });

  const asked = (purpose: string) => model.requests.filter((request) => request.purpose === purpose);
  return {
    mira,
    givenUp,
    model,
    clock,
    answers,
    asked,
    /** Overheard, and not answered. */
    async say(room: RoomRef, from: Person, text: string, more: object = {}) {
      const outcome = await mira.hear({ room, from, text, ...more }, { respond: "never" }).outcome;
      expect(outcome).toMatchObject({ reasons: ["host_declined"] });
    },
    /** Lets the rooms go quiet, and learning catch up. */
    async quiet(ms = 10 * MINUTE) {
      clock.skip(ms);
      await mira.runDue();
    },
    /** All that the model is sent for the turn that answers this. */
    async ask(room: RoomRef, from: Person, text: string) {
      const before = model.requests.length;
      await mira.hear({ room, from, text }, { respond: "always" }).outcome;
      return model.requests.slice(before).map(promptOf).join("\n");
    },
    /** The memories that this would bring into a prompt. */
    async reminded(room: RoomRef, from: Person, text: string) {
      return tagsOf(await mira.preview({ room, from, text }), "memory");
    },
    texts: async (query = {}) => (await mira.memory.list(query)).map(({ text }) => text).sort(),
  };
}

/** Gives one dimension to each group of words that mean the same. */
export function wordEmbedder(id = "words") {
  const groups = [/kayak|canoe|boat/i, /tea|drink/i, /violin|fiddle/i];
  const texts: string[] = [];
  return {
    id,
    texts,
    async embed(given: readonly string[]) {
      texts.push(...given);
      return given.map((text) => {
        const hits = groups.map((group) => Number(group.test(text)));
        return Float32Array.from([...hits, Number(!hits.includes(1))]);
      });
    },
  };
}
