// Run with a limit on file size. Talks until the store cannot grow, and prints each outcome.
import { createCharacter } from "greenroom";
import { sqliteStore } from "greenroom/sqlite";
import { reply, scriptedModel } from "greenroom/testing";

const model = scriptedModel(() => reply("Noted."));
const mira = createCharacter({ persona: { name: "Mira" }, model, store: sqliteStore(process.argv[2]) });
mira.on("background.failed", () => {});

const turns = [];
for (let failures = 0; failures < 3 && turns.length < 500; ) {
  const id = `m${turns.length}`;
  const turn = mira.hear({
    id,
    room: { id: "dm", kind: "direct" },
    from: { id: "ann", name: "Ann" },
    text: `Line ${id}.`,
  });
  const outcome = await turn.outcome;
  turns.push({ id, outcome, accepted: await turn.accepted });
  if (outcome.status === "failed") failures++;
}
await mira.close();
console.log(JSON.stringify(turns));
