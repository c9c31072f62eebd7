import { createCharacter, memoryStore } from "greenroom";
import { reply, scriptedModel } from "greenroom/testing";
import { memoryWorker } from "greenroom/workers";

const mira = createCharacter({
  persona: { name: "Mira", description: "A dry-witted shopkeeper." },
  // This stand-in tells all that its prompt holds.
  model: scriptedModel(({ messages }) =>
    reply(JSON.stringify(messages).includes("kayak") ? "A kayak." : "No idea."),
  ),
  store: memoryStore(),
  workers: [memoryWorker({ memory: () => mira.memory })],
});

const ann = { id: "u1", name: "Ann" };
const annsChat = { id: "dm-u1", kind: "direct" } as const;
const lobby = { id: "lobby", kind: "group" } as const;

await mira.memory.remember({ room: annsChat, about: ann, text: "The surprise is a purple kayak" });

for (const room of [lobby, annsChat]) {
  const outcome = await mira.hear({ room, from: ann, text: "Mira, what is the surprise?" }).outcome;
  if (outcome.status === "replied") console.log(`${room.id}: ${outcome.text}`); // lobby: No idea. dm-u1: A kayak.
}

await mira.memory.forget({ person: ann.id });
console.log(await mira.memory.list({ about: ann.id })); // []
await mira.close();
