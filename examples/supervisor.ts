// The registry and the supervisor runtime on their own, with no character around them.
import { createJobRunner, createSupervisor, memoryStore } from "greenroom/agent";
import { defineTool, defineWorker } from "greenroom/core";
import { callTool, reply, scriptedModel } from "greenroom/testing";
import { z } from "zod";

const refund = defineTool({
  name: "refund",
  description: "Refund an order.",
  input: z.object({ orderId: z.string() }),
  mutatesData: true,
  access: "anyone",
  approvers: (person) => person.id.startsWith("mod:"),
  run: ({ orderId }) => `Refunded ${orderId}.`,
});

const shop = defineWorker({ name: "shop", description: "Orders and refunds.", tools: [refund] });

const store = memoryStore();
const jobs = createJobRunner({ store, namespace: "mira", jobs: shop.jobs });
const supervisor = createSupervisor({
  store,
  jobs,
  characterId: "mira",
  workers: [shop],
  model: scriptedModel([callTool("refund", { orderId: "A-1001" }), reply("A-1001 is refunded.")]),
  onReport: async (report) => console.log(report.text),
});

const { request } = await supervisor.delegate({
  runId: crypto.randomUUID(),
  room: { id: "lobby", kind: "group" },
  requester: { id: "u1", name: "Ann" },
  messageId: "m1",
  worker: "shop",
  task: "Refund order A-1001.",
});

if (request?.kind === "approval") {
  console.log(`Approve ${request.tool} ${JSON.stringify(request.input)}?`);
  const report = await supervisor.resume(request.id, { by: "mod:bea", approve: true });
  console.log(report.text);
  await supervisor.acknowledge(report);
}

await supervisor.close();
await jobs.close();
