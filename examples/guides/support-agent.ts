import { askForStaff, createCharacter, defineTool, memoryStore } from "greenroom";
import { createKnowledge } from "greenroom/rag";
import { callTool, reply, scriptedModel } from "greenroom/testing";
import { z } from "zod";

const orders = new Map([["A-1", { customer: "ann", total: 120 }]]);
const refund = defineTool({
  name: "refund",
  description: "Refund a whole order.",
  input: z.object({ orderId: z.string() }),
  mutatesData: true,
  access: (person, { input }) => orders.get(input.orderId)?.customer === person.id,
  requiresConfirmation: ({ orderId }) => (orders.get(orderId)?.total ?? 0) > 50,
  approvers: (person) => person.id === "sam",
  run({ orderId }) {
    if (!orders.delete(orderId)) return "It has already been refunded.";
    console.log(`Refunding ${orderId}`);
    return "Refunded.";
  },
});

const store = memoryStore().scope("boot-shop");
const knowledge = createKnowledge({ store });
await knowledge.add({ id: "handbook", title: "Handbook", text: "Boots can be returned within 30 days." });

const desk = createCharacter({
  persona: { name: "Ava", description: "A shop's support agent. Brief and kind." },
  model: scriptedModel([
    callTool("consult", { query: "return boots" }),
    reply("Yes, within 30 days."),
    callTool("refund", { orderId: "A-1" }),
    reply("That's refunded."),
  ]),
  store,
  knowledge,
  tools: [refund],
  features: [askForStaff()],
  learning: false,
});
desk.on("reply.committed", ({ text }) => console.log(text));

const room = { id: "ticket-1", kind: "direct" } as const;
const from = { id: "ann", name: "Ann" };
await desk.hear({ room, from, text: "Can I return boots?" }).outcome;
await desk.hear({ room, from, text: "Please refund A-1" }).outcome;

for (const request of await desk.requests.list({ answerableBy: "sam" })) {
  console.log("Sam approves.");
  await desk.resume(request.id, { by: "sam", approve: true }).outcome;
}
await desk.close();
