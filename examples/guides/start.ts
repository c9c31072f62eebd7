import { appendFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { createCharacter, defineTool } from "greenroom";
import { openaiModel } from "greenroom/openai";
import { sqliteStore } from "greenroom/sqlite";
import { z } from "zod";

const { GREENROOM_MODEL: model, OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: apiKey } = process.env;
if (!model) throw new Error("Set GREENROOM_MODEL, and OPENAI_BASE_URL or OPENAI_API_KEY.");

const addTask = defineTool({
  name: "add_task",
  description: "Add a task to the to-do list.",
  input: z.object({ task: z.string() }),
  mutatesData: true, // so each call waits for an owner's approval
  run: ({ task }) => appendFile("tasks.txt", `${task}\n`),
});

const mira = createCharacter({
  persona: { name: "Mira", description: "A dry-witted lighthouse keeper." },
  model: openaiModel({ model, baseURL, apiKey }),
  store: sqliteStore("mira.db"),
  owners: ["me"],
  tools: [addTask],
});

console.log("Mira is listening.");
let request: string | undefined;
for await (const text of createInterface({ input: process.stdin })) {
  if (text === "/memory") {
    for (const { roomId } of await mira.memory.backlog()) await mira.memory.learn({ room: roomId });
    await mira.runDue();
    for (const fact of await mira.memory.list({ about: "me" })) console.log(`- ${fact.text}`);
    continue;
  }
  const turn = request ? mira.resume(request, { by: "me", approve: text === "yes" }) : mira.hear(text);
  for await (const event of turn) if (event.type === "text") process.stdout.write(event.text);

  const outcome = await turn.outcome;
  request = outcome.status === "waiting" ? outcome.request.id : undefined;
  if (outcome.status === "waiting" && outcome.request.kind === "approval")
    console.log("Approve?", outcome.request.tool, outcome.request.input);
  else console.log(outcome.status === "failed" ? `${outcome.error.message} ${outcome.error.hint}` : "");
}
await mira.close();
