import { fileURLToPath } from "node:url";
import { createCharacter, memoryStore } from "greenroom";
import { callTool, reply, scriptedModel } from "greenroom/testing";
import { connectMcp } from "greenroom/workers";

// MCP's reference server, which this repository has for its tests.
const everything = "../packages/workers/node_modules/@modelcontextprotocol/server-everything/dist/index.js";
const script = fileURLToPath(new URL(everything, import.meta.url));
const model = scriptedModel([callTool("demo_get-sum", { a: 2, b: 3 }), reply("Five.")]);

const demo = await connectMcp({ name: "demo", command: process.execPath, args: [script], trusted: true });
const sums = demo.worker({
  description: "Adds numbers.",
  tools: ["echo", { name: "get-sum", direct: true }],
});
const mira = createCharacter({ persona: { name: "Mira" }, model, store: memoryStore(), workers: [sums] });

await mira.hear("What is two and three?").outcome;
const [run] = await mira.runs.list({ room: "desktop" });
console.log(run?.task.tool, run?.status);

await mira.close();
await demo.close();
