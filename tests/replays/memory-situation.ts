import { createCharacter, type ModelRequest, memoryStore } from "greenroom";
import { manualClock, raw, scriptedModel } from "greenroom/testing";
import { tagsOf } from "../support/memory-tags.ts";
import type { MemorySituation } from "./memory-situations.ts";

const QUIET_MS = 10 * 60_000;
const BETWEEN_LINES_MS = 20_000;

function standIn(
  { scripted: { terms = {}, expressions = {} } = {} }: MemorySituation,
  request: ModelRequest,
): object {
  const asked = tagsOf(request, "term").map(({ id, text }) => ({ id, ...terms[text] }));
  const last = tagsOf(request, "message").at(-1);
  const styles = Object.entries(expressions).filter(([style]) => style.replace("X", "that") === last?.text);
  return {
    jargon: Object.keys(terms).map((term) => ({ term })),
    expressions: styles.map(([style, situation]) => ({ style, situation, line: last?.id })),
    meanings: asked.map(({ id, local, usual }) => ({
      id,
      meaning: request.purpose === "jargon-bare" ? usual : local,
    })),
    terms: asked,
    impressions: [],
  };
}

/** Plays a situation through a real character. `answer` goes to the request on trial, which is given back. */
export async function playMemory(situation: MemorySituation, answer: string) {
  const { purpose, room, known = [], stretches } = situation;
  const tried: ModelRequest[] = [];
  let isLast = false;
  const model = scriptedModel((request) => {
    if (!isLast || request.purpose !== purpose) return raw(JSON.stringify(standIn(situation, request)));
    tried.push(request);
    return raw(answer);
  });
  const clock = manualClock();
  const persona = { name: "Mira", description: "A dry-witted shopkeeper." };
  // A constant draw takes the five newest expressions of equal weight, on every run.
  const mira = createCharacter({
    persona,
    model,
    clock,
    store: memoryStore(),
    background: "manual",
    learning: { overheardMs: QUIET_MS },
    timeZone: "UTC",
    random: () => 0.5,
  });

  for (const memory of known) {
    await mira.memory.remember(memory);
    clock.skip(BETWEEN_LINES_MS);
  }
  for (const stretch of stretches) {
    isLast = stretch === stretches.at(-1);
    for (const [from, text, more] of stretch) {
      const message = { room, from, text, ...more };
      await (from.id === mira.id ? mira.record(message) : mira.hear(message, { respond: "never" }).outcome);
      clock.skip(BETWEEN_LINES_MS);
    }
    clock.skip(QUIET_MS);
    await mira.runDue();
  }
  return { mira, request: tried[0] };
}
