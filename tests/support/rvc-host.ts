// A host that starts a conversion and is then killed.
import { join } from "node:path";
import { createCharacter } from "greenroom";
import { applio } from "greenroom/media";
import { sqliteStore } from "greenroom/sqlite";
import { delegate, raw, reply, scriptedModel } from "greenroom/testing";
import { rvcWorker } from "greenroom/workers";

const [folder, root, python, id] = process.argv.slice(2);
const store = sqliteStore(join(folder, "mira.db"));
const mira = createCharacter({
  persona: { name: "Mira", description: "A lighthouse keeper." },
  model: scriptedModel([delegate("rvc", "Convert it."), raw('{"action":"convert"}'), reply("Started.")]),
  workers: [
    rvcWorker({
      store,
      converter: applio({ root, python, pieceMs: 2_000 }),
      directory: join(folder, "work"),
    }),
  ],
  store,
  owners: ["ann"],
  learning: false,
});
const message = {
  room: { id: "call", kind: "direct" },
  from: { id: "ann", name: "Ann" },
  text: "Convert this.",
};
const { request } = await mira.hear({ ...message, attachments: [{ id }] }).outcome;
await mira.resume(request.id, { by: "ann", approve: true }).outcome;
setInterval(() => {}, 1_000);
