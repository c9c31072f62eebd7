import { createCharacter, defineTool, memoryStore } from "greenroom";
import { callTool, reply, scriptedModel } from "greenroom/testing";
import { z } from "zod";

const refund = defineTool({
  name: "refund",
  description: "Refund an order.",
  input: z.object({ orderId: z.string() }),
  mutatesData: true, // so only an owner may ask, and each call waits for an owner's approval
  run: ({ orderId }) => console.log(`Refunding ${orderId}`),
});

const model = scriptedModel([callTool("refund", { orderId: "A-1001" }), reply("That's refunded.")]);
const store = memoryStore();
const mira = createCharacter({ persona: { name: "Mira" }, model, store, owners: ["ann"], tools: [refund] });

const asked = await mira.hear("Please refund A-1001").outcome;
if (asked.status === "waiting" && asked.request.kind === "approval") {
  console.log("Approve?", asked.request.tool, asked.request.input);
  const done = await mira.resume(asked.request.id, { by: "ann", approve: true }).outcome;
  if (done.status === "replied") console.log(done.text);
}
await mira.close();
