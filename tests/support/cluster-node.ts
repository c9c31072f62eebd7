// One server of the cluster tests. Its tools' side effects are lines appended to a file that all nodes share.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { createCharacter, defineTool, type ModelRequest } from "greenroom";
import { postgresStore } from "greenroom/postgres";
import { createServer } from "greenroom/server";
import { decide, reply, type Step, scriptedModel } from "greenroom/testing";
import { z } from "zod";
import { promptOf } from "./work-scripts.ts";

const [database = "", effects = "", token] = process.argv.slice(2);
const MODEL_MS = 150;
const TOOL_MS = 100;

const tools = ["ship", "refund"].map((name) =>
  defineTool({
    name,
    description: `Does ${name}.`,
    input: z.object({ order: z.string() }),
    mutatesData: true,
    requiresConfirmation: name === "refund",
    async run({ order }) {
      appendFileSync(effects, `${order}\n`);
      await sleep(TOOL_MS);
      return "ok";
    },
  }),
);

/** Goes by the prompt alone: it calls the tool that a message of the batch names, until it sees a report of it. */
function answer(request: ModelRequest): Step {
  const prompt = promptOf(request);
  const { selectable = [], actions = [] } = request.turn?.frame ?? {};
  for (const { 1: seq, 2: tool, 3: order = "", index } of prompt.matchAll(
    /<message id="(\d+)"[^>]*>(ship|refund) ([\w-]+)/g,
  )) {
    const isReported = new RegExp(`<report[^>]*>[^<]*${tool}`).test(prompt.slice(index));
    if (selectable.includes(Number(seq)) && !isReported && actions.includes("delegate"))
      return decide({ action: "delegate", tool, input: { order }, targets: [Number(seq)] });
  }
  return reply(`Noted, ${crypto.randomUUID()}.`);
}

const model = scriptedModel(async (request) => {
  model.requests.length = 0;
  await sleep(MODEL_MS);
  return answer(request);
});

const store = postgresStore(database);
const persona = { name: "Mira" };
const mira = createCharacter({ persona, model, store, tools, owners: ["operator"], learning: false });
mira.on("background.failed", () => {});
const { url } = await createServer({ store, token, characters: [mira], onError() {} }).listen({ port: 0 });
process.send?.({ url, process: store.presence.process });
process.on("disconnect", () => process.exit());
