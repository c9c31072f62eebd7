import { askForStaff, type Character, createCharacter, defineTool } from "greenroom";
import { openaiModel } from "greenroom/openai";
import { createKnowledge } from "greenroom/rag";
import { sqliteStore } from "greenroom/sqlite";
import { z } from "zod";
import { isStaff, orderOf, ordersOf, payBack, SHOPS, type ShopId } from "./shops";

const SMALL_REFUND = 50;
const input = z.object({ orderId: z.string() });

const toolsOf = (shop: ShopId) => [
  defineTool({
    name: "show_order",
    description: "Look up one of the customer's orders, and show it to them.",
    input,
    mutatesData: false,
    run({ orderId }, { requester, display }) {
      const order = orderOf(shop, requester.id, orderId);
      display(order);
      return order;
    },
  }),
  defineTool({
    name: "refund",
    description: "Refund a whole order.",
    input,
    mutatesData: true,
    access: ({ id }, { input }) => ordersOf(shop, id).some((order) => order.id === input.orderId),
    // The amount is the shop's own, and not one that a model could be talked into.
    requiresConfirmation({ orderId }, { requester }) {
      const { total, refunded } = orderOf(shop, requester.id, orderId);
      return total > SMALL_REFUND && !refunded;
    },
    approvers: ({ id }) => isStaff(id),
    run({ orderId }, { requester, display, idempotencyKey }) {
      const order = payBack(shop, orderOf(shop, requester.id, orderId), idempotencyKey);
      display(order);
      return order;
    },
  }),
];

async function openDesk(shop: ShopId): Promise<Character> {
  const { GREENROOM_MODEL: model, OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: apiKey } = process.env;
  if (!model) throw new Error("Set GREENROOM_MODEL, and OPENAI_BASE_URL or OPENAI_API_KEY.");
  const store = sqliteStore("data/desk.db").scope(shop);
  const knowledge = createKnowledge({ store });
  await knowledge.add({ id: "handbook", title: "Handbook", text: SHOPS[shop].handbook });
  return createCharacter({
    persona: { name: "Ava", description: `The support agent of ${SHOPS[shop].name}. Brief and kind.` },
    model: openaiModel({ model, baseURL, apiKey }),
    store,
    knowledge,
    tools: toolsOf(shop),
    features: [askForStaff()],
    prices: JSON.parse(process.env.MODEL_PRICES ?? "{}"),
    learning: false,
  });
}

// Next.js loads a module again for each bundle and each edit, so what must last goes on `globalThis`.
const kept = globalThis as { desks?: Partial<Record<ShopId, Promise<Character>>> };

/** Each shop has its own character, on its own scope of one store. */
export function deskOf(shop: ShopId): Promise<Character> {
  kept.desks ??= {};
  kept.desks[shop] ??= openDesk(shop);
  return kept.desks[shop];
}
