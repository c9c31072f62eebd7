import { createCharacter } from "greenroom";
import { concurrencyLimit, openaiModel } from "greenroom/openai";
import { sqliteStore } from "greenroom/sqlite";

const { GREENROOM_MODEL: model, OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: apiKey } = process.env;
if (!model) throw new Error("Set GREENROOM_MODEL, and OPENAI_BASE_URL or OPENAI_API_KEY.");

const mira = createCharacter({
  persona: { name: "Mira", description: "A dry-witted lighthouse keeper." },
  model: openaiModel({ model, baseURL, apiKey, limit: concurrencyLimit(4) }),
  store: sqliteStore("mira.db"),
});

const turn = mira.hear("Morning!");
for await (const event of turn) if (event.type === "text") process.stdout.write(event.text);
const outcome = await turn.outcome;
await mira.close();
if (outcome.status === "failed") throw new Error(`${outcome.error.message} ${outcome.error.hint}`);
