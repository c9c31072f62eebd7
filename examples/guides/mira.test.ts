import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { createCharacter, defineTool, memoryStore } from "greenroom";
import { callTool, reply, scriptedModel } from "greenroom/testing";
import { z } from "zod";

const persona = { name: "Mira" };

test("group chatter costs no model call", async (t) => {
  const model = scriptedModel([]);
  const mira = createCharacter({ persona, model, store: memoryStore() });
  t.after(() => mira.close());

  const room = { id: "lobby", kind: "group" } as const;
  const outcome = await mira.hear({ room, from: { id: "bo", name: "Bo" }, text: "lol" }).outcome;
  assert.equal(outcome.status, "dropped");
  model.verify();
});

test("a refund waits for approval", async (t) => {
  const run = mock.fn(() => "done");
  const input = z.object({ orderId: z.string() });
  const refund = defineTool({
    name: "refund",
    description: "Refund an order.",
    input,
    mutatesData: true,
    run,
  });
  const model = scriptedModel([callTool("refund", { orderId: "A-1" }), reply("Refunded.")]);
  const mira = createCharacter({ persona, model, store: memoryStore(), owners: ["ann"], tools: [refund] });
  t.after(() => mira.close());

  const asked = await mira.hear("Please refund A-1").outcome;
  assert.ok(asked.status === "waiting");
  assert.equal(run.mock.callCount(), 0);

  await mira.resume(asked.request.id, { by: "ann", approve: true }).outcome;
  assert.equal(run.mock.callCount(), 1);
  model.verify();
});
