import { createCharacter, memoryStore } from "greenroom";
import { readCard, writeCard } from "greenroom/cards";
import { reply, scriptedModel } from "greenroom/testing";

// A card from disk would be `await readFile("odile.png")`.
const bytes = writeCard(
  {
    name: "Odile",
    description: "{{char}} keeps the lighthouse on Skerrow.",
    greetings: ["*She hauls {{user}} over the sill.* Boots off."],
    lore: { entries: [{ keys: ["harbour"], content: "The harbour freezes in winter." }] },
    roleplay: true,
  },
  { format: "png" },
);
const model = scriptedModel([reply("*She rubs the frost from the pane.* Not before March.")]);

const odile = createCharacter({ persona: readCard(bytes), model, store: memoryStore() });
const story = await odile.beginStory({ player: { id: "u1", name: "Ann" } });
console.log(story.greeting);
const outcome = await story.hear("When does the harbour open?").outcome;
if (outcome.status === "replied") console.log(outcome.text);

await odile.personas.update({ personality: "Gruff, and secretly sentimental." });
console.log(await odile.personas.diff({ from: 0 }));
const edited = writeCard(odile.persona, { format: "charx" });
await odile.personas.rollback(0);

console.log(readCard(edited).personality);
await odile.close();
