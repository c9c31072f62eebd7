// Greenroom as built, with default settings but for caps, so it also learns. History lives in its store,
// so each w1, w2 and w4 turn gets a room that already holds it. Variant "ongoing" stays in one room instead.
import { createCharacter, defineTool, defineWorker, memoryStore } from "greenroom";
import { z } from "zod";
import { INSTRUCTIONS, TASK, TOOL_ARGS } from "../../turns/workload.mjs";

const ROOMS_KEPT = 50;
const customer = { id: "customer", name: "Customer" };

/** What a model answers to learning's calls, by their purpose. A long room thus has memories to bring to each turn. */
const LEARNED = {
  digest(prompt, who) {
    const [, line, order] = /<message id="(\d+)"[^>]*>Please refund my order \((\d+)\)/.exec(prompt) ?? [];
    return {
      facts: line ? [{ who, text: `Wants a refund of order ${order}`, kind: "event", lines: [line] }] : [],
      episode: { summary: `Customer (${who}) asked for refunds, from order ${order} on.` },
      impression: "refund, order",
    };
  },
  profile: (_, who) => ({ impressions: [{ who, text: "Polite, and wants things settled quickly." }] }),
};

function learn(purpose, prompt) {
  const [, who] = /<person who="([^"]+)"/.exec(prompt);
  return { deltas: [JSON.stringify(LEARNED[purpose](prompt, who))] };
}

const scriptedModel = (script, delegate) => ({
  name: "scripted",
  async *stream({ messages, purpose }) {
    const last = messages.at(-1);
    const role = purpose === "turn" ? (delegate ? "supervisor" : "plain") : "worker";
    const step = purpose in LEARNED ? learn(purpose, last.content) : script.next(role, last.role === "tool");
    if (step.call === "refund") yield { type: "tool-call", id: step.id, name: "refund", input: TOOL_ARGS };
    else if (step.call)
      yield { type: "tool-call", id: step.id, name: "delegate", input: { worker: "worker", task: TASK } };
    else for await (const text of step.deltas) yield { type: "text", text };
    yield { type: "usage", inputTokens: 10, outputTokens: 10 };
  },
});

export async function create({ script, delegate, db, effect, variant }) {
  const refund = defineTool({
    name: "refund",
    description: "Refund an order",
    input: z.object({ orderId: z.string(), amount: z.number() }),
    mutatesData: true,
    requiresConfirmation: false,
    run: effect,
  });
  const sqlite = db && (await import("greenroom/sqlite"));
  const open = () =>
    createCharacter({
      persona: { name: "Mira", description: INSTRUCTIONS },
      model: scriptedModel(script, delegate),
      store: db ? sqlite.sqliteStore(db) : memoryStore(),
      owners: [customer.id],
      workers: delegate
        ? [defineWorker({ name: "worker", description: "Handles refunds", tools: [refund] })]
        : [],
      gate: { limits: false },
    });

  let mira = open();
  let rooms = 0;
  let turns = 0;
  return {
    async prepare(history) {
      if (variant === "ongoing" && rooms > 0) return { thread: "room-0" };
      // These workloads have no storage, and the peers keep nothing. So the finished rooms are let go.
      if (rooms > 0 && rooms % ROOMS_KEPT === 0 && turns === rooms) {
        const finished = mira;
        mira = open();
        void finished.close();
      }
      const room = { id: `room-${rooms++}`, kind: "direct" };
      const from = (role) => (role === "user" ? customer : { id: mira.id, name: mira.name });
      await Promise.all(
        history.map(({ role, content }) => mira.record({ room, from: from(role), text: content })),
      );
      return { thread: room.id };
    },
    async turn({ text, thread }, onDelta) {
      const turn = mira.hear({ room: { id: thread, kind: "direct" }, from: customer, text });
      for await (const event of turn) if (event.type === "text") onDelta(event.text);
      const outcome = await turn.outcome;
      turns++;
      if (outcome.status !== "replied") throw new Error(JSON.stringify(outcome));
    },
    close: () => mira.close(),
  };
}
