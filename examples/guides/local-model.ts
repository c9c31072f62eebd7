import { createCharacter } from "greenroom";
import { concurrencyLimit, openaiModel } from "greenroom/openai";
import { sqliteStore } from "greenroom/sqlite";

const { GREENROOM_MODEL: model = "local", OPENAI_BASE_URL: baseURL = "http://localhost:8080/v1" } =
  process.env;

const mira = createCharacter({
  persona: { name: "Mira", description: "A dry-witted lighthouse keeper." },
  model: openaiModel({ model, baseURL, contextTokens: 16_384, limit: concurrencyLimit(1) }),
  store: sqliteStore("local.db"),
});

const turn = mira.hear("Morning!");
for await (const event of turn) if (event.type === "text") process.stdout.write(event.text);
const outcome = await turn.outcome;
await mira.close();
if (outcome.status === "failed") throw new Error(`${outcome.error.message} ${outcome.error.hint}`);
