// A tool that any member may ask for, and only a moderator may approve.
import { createCharacter, defineTool, defineWorker, memoryStore } from "greenroom";
import { callTool, delegate, reply, scriptedModel } from "greenroom/testing";
import { z } from "zod";

const moderators = new Set(["bea"]);

const pin = defineTool({
  name: "pin",
  description: "Pin a notice to the top of the room.",
  input: z.object({ text: z.string() }),
  mutatesData: true,
  access: "anyone",
  approvers: (person) => moderators.has(person.id),
  run: ({ text }, { requester }) => console.log(`Pinned for ${requester.name}: ${text}`),
});

const board = defineWorker({
  name: "board",
  description: "Keeps the room's notices.",
  keywords: ["pin", "置顶"],
  tools: [pin],
});

const model = scriptedModel([
  delegate("board", "Pin a notice: quiz at eight."),
  callTool("pin", { text: "Quiz at eight" }),
  reply("The notice is pinned."),
  reply("It's up, Tom."),
]);
const mira = createCharacter({ persona: { name: "Mira" }, model, store: memoryStore(), workers: [board] });

const asked = await mira.hear({
  room: { id: "lobby", kind: "group" },
  from: { id: "tom", name: "Tom" },
  text: "Mira, can you pin that the quiz is at eight?",
}).outcome;

if (asked.status === "waiting") {
  for (const by of ["tom", "bea"]) {
    const outcome = await mira.resume(asked.request.id, { by, approve: true }).outcome;
    if (outcome.status === "failed") console.log(`${by}: ${outcome.error.message}`);
    if (outcome.status === "replied") console.log(`Mira: ${outcome.text}`);
  }
}
await mira.close();
