import { createCharacter, memoryStore } from "greenroom";
import { readStory, writeChat } from "greenroom/cards";
import { reply, scriptedModel } from "greenroom/testing";

const odile = createCharacter({
  persona: { name: "Odile", greetings: ["Boots off, {{user}}.", "You again, {{user}}?"], roleplay: true },
  model: scriptedModel([reply("Not before March."), reply("When the ice says so."), reply("It has not.")]),
  store: memoryStore(),
  learning: false,
});

const story = await odile.beginStory({
  name: "The frozen harbour",
  player: { id: "u1", name: "Ann", description: "A surveyor who fears the sea." },
  note: { text: "A storm is coming. Keep it tense.", depth: 2 },
});
await story.hear("When does the harbour open?").outcome;

const { room } = story;
const again = await odile.regenerate({ room }).outcome;
if (again.status === "replied") {
  const id = again.messageId;
  await odile.continue({ room }).outcome;
  console.log(await odile.history.takes({ room, id }));
  await odile.history.choose({ room, id, take: 0 });
  await odile.history.edit({ room, id, text: "Not before April." });
  await odile.history.branch({ room, at: id, to: "what-if" });
}

await odile.stories.update({ id: "what-if", name: "The early thaw" });
for (const { name, lastMessage } of await odile.stories.list()) console.log(name, lastMessage?.text);

const jsonl = writeChat(await odile.stories.export(story.id));
const imported = await odile.stories.import(readStory(jsonl), { player: "u1" });

console.log(imported.greeting);
await odile.close();
