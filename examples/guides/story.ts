import { createCharacter, memoryStore } from "greenroom";
import { reply, scriptedModel } from "greenroom/testing";

const odile = createCharacter({
  persona: { name: "Odile", greetings: ["Boots off, {{user}}."], roleplay: true },
  model: scriptedModel([reply("Not before March."), reply("When the ice says so.")]),
  store: memoryStore(),
});
odile.on("reply.committed", ({ text }) => console.log(text));

const story = await odile.beginStory({
  id: "harbour",
  player: { id: "ann", name: "Ann", description: "A surveyor who fears the sea." },
  note: { text: "A storm is coming. Keep it tense." },
});
console.log(story.greeting);

await story.hear("When does the harbour open?").outcome;
await odile.regenerate({ room: story.room }).outcome;
await odile.close();
