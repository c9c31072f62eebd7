import { createCharacter, memoryStore } from "greenroom";
import { reply, scriptedModel } from "greenroom/testing";

const mira = createCharacter({
  persona: { name: "Mira", aliases: ["米拉"], description: "A shopkeeper.", style: "Never gushes." },
  model: scriptedModel(() => reply(["Until six. ", "Ring 555-0100 if the door sticks."])),
  store: memoryStore(),
  prompts: { conduct: "Never quote a price." },
  hooks: {
    beforeHear: (message) => !message.text.includes("buy followers") && message,
    beforeSend: (sentence) => sentence.replace(/\d{3}-\d{4}/, "the shop"),
  },
});

const question = {
  room: { id: "lobby", kind: "group" },
  from: { id: "ann", name: "Ann" },
  text: "Mira, how late are you open?",
} as const;

console.log(await mira.explain(question));
console.log((await mira.preview(question)).blocks.map(({ name }) => name));

const turn = mira.hear(question, { context: "Ann is looking at the teapots page." });
for await (const event of turn) if (event.type === "text") process.stdout.write(event.text);
console.log(`\n${(await turn.outcome).status}`);

console.log(await mira.history.search({ room: "lobby", query: "door" }));
await mira.close();
