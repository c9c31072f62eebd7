import { createCharacter, memoryStore } from "greenroom";
import { callTool, reply, scriptedModel } from "greenroom/testing";
import { loadSkills } from "greenroom/workers";

const model = scriptedModel([
  callTool("load_skill", { query: "tea-advice" }),
  callTool("load_skill", { query: "tea-advice/references/times.md" }),
  reply("Three minutes, at ninety degrees."),
]);

const skills = await loadSkills(new URL("skills", import.meta.url));
const mira = createCharacter({ persona: { name: "Mira" }, model, store: memoryStore(), features: [skills] });

const outcome = await mira.hear("How long do I steep oolong?").outcome;
if (outcome.status === "replied") console.log(outcome.text);
await mira.close();
