import { createCharacter, memoryStore } from "greenroom";
import { reply, scriptedModel } from "greenroom/testing";

const mira = createCharacter({
  persona: { name: "Mira", description: "A dry-witted lighthouse keeper." },
  model: scriptedModel([reply("Fog again.")]),
  store: memoryStore(),
});

const room = { id: "harbour", kind: "group" } as const;
for (const text of ["lol", "Mira, how's the weather?"]) {
  const outcome = await mira.hear({ room, from: { id: "ann", name: "Ann" }, text }).outcome;
  console.log(text, "->", outcome.status === "replied" ? outcome.text : outcome.status);
}
await mira.close();
