import * as greenroom from "greenroom";
import * as cards from "greenroom/cards";
import * as openai from "greenroom/openai";
import { z } from "zod";

async function converse() {
  const card = {
    spec: "chara_card_v2",
    spec_version: "2.0",
    data: { name: "Mira", description: "A shopkeeper." },
  };
  const { name, description } = await cards.readCard(new TextEncoder().encode(JSON.stringify(card)));
  const refunded: string[] = [];
  const refund = greenroom.defineTool({
    name: "refund",
    description: "Refund an order.",
    input: z.object({ orderId: z.string() }),
    mutatesData: true,
    run: ({ orderId }) => refunded.push(orderId) && `Paid back ${orderId}.`,
  });
  const mira = greenroom.createCharacter({
    persona: { name, description },
    model: openai.openaiModel({ model: "stand-in", baseURL: `${location.origin}/v1` }),
    store: greenroom.memoryStore(),
    owners: ["ann"],
    tools: [refund],
  });
  const say = (text: string) =>
    mira.hear({ room: { id: "dm", kind: "direct" }, from: { id: "ann", name: "Ann" }, text });

  let streamed = "";
  for await (const event of say("Morning!")) {
    if (event.type !== "text") continue;
    streamed += event.text;
    await globalThis.onText();
  }
  const asked = await say("Please refund A-1.").outcome;
  if (asked.status !== "waiting") return { streamed, asked };
  const refundedBefore = [...refunded];
  const approved = await mira.resume(asked.request.id, { by: "ann", approve: true }).outcome;
  await mira.close();
  return { name: mira.name, streamed, asked, refundedBefore, approved, refunded };
}

// The whole modules, so that the bundler can leave out no export.
Object.assign(globalThis, { converse, modules: [greenroom, cards, openai] });
