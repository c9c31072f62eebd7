import { createCharacter, type ModelRequest, memoryStore } from "greenroom";
import { manualClock, raw, reply, scriptedModel } from "greenroom/testing";
import { makeChat } from "./chat.ts";

const TURNS = 200;
const room = { id: "room", kind: "group" } as const;

const serialise = ({ messages }: ModelRequest) => messages.map(({ content }) => content).join("\n");
/** All that comes before the block that changes with every turn. */
const prefixOf = ({ messages }: ModelRequest) => serialise({ messages: messages.slice(0, -1) });

/** Takes every fifth line for a fact about its speaker. */
function digest(request: ModelRequest) {
  const lines = [...serialise(request).matchAll(/<message id="(\d+)" from=".*?" who="(\w+)".*?>(.*?)</g)];
  const facts = lines
    .filter((_, index) => index % 5 === 0)
    .map(([, id, who, text]) => ({ who, text, lines: [id], kind: "habit" }));
  return { facts, episode: { summary: lines[0]?.[3] }, impression: lines.at(-1)?.[3] };
}

async function chat(learning: boolean) {
  const clock = manualClock();
  const model = scriptedModel((request) => {
    if (request.purpose === "turn") return reply(`Reply ${model.requests.length}.`);
    return raw(JSON.stringify(request.purpose === "digest" ? digest(request) : { impressions: [] }));
  });
  const store = memoryStore();
  const mira = createCharacter({
    persona: { name: "Mira" },
    model,
    store,
    clock,
    learning,
    background: "manual",
    gate: { limits: false },
  });
  let awaited = 0;
  for (const { from, text } of makeChat(TURNS).lines) {
    const before = model.requests.length;
    await mira.hear({ room, from, text }, { respond: "always" }).outcome;
    awaited += model.requests.length - before;
    clock.skip(40_000);
    await mira.runDue();
  }
  const facts = await mira.memory.list({ type: "fact" });
  await mira.close();

  const turns = model.requests.filter(({ purpose }) => purpose === "turn");
  const background = model.requests.filter(({ purpose }) => purpose !== "turn");
  const kept = turns
    .slice(1)
    .filter((turn, index) => prefixOf(turn).startsWith(prefixOf(turns[index] as ModelRequest)));
  const bytes = (requests: ModelRequest[]) => Math.round(requests.map(serialise).join("").length / TURNS);
  return {
    "calls awaited a reply": awaited / TURNS,
    "turns that keep the prefix": kept.length,
    "bytes a turn": bytes(turns),
    "background calls": background.length,
    "background bytes a turn": bytes(background),
    facts: facts.length,
  };
}

export async function compareLearning(): Promise<void> {
  console.log(`\nmemory: a group chat of ${TURNS} turns, whose history is trimmed now and then`);
  console.table({ "learning off": await chat(false), "learning on": await chat(true) });
}
