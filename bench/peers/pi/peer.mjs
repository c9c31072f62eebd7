// pi-agent-core. No subagents or storage are built in, so the worker is a nested Agent.
// Tool parameters are JSON Schema here, not zod.
import { Agent } from "@earendil-works/pi-agent-core";
import { createAssistantMessageEventStream } from "@earendil-works/pi-ai";
import { INSTRUCTIONS, TASK, TOOL_ARGS } from "../../turns/workload.mjs";

const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
const usage = { input: 10, output: 10, cacheRead: 0, cacheWrite: 0, totalTokens: 20, cost };
const model = {
  id: "scripted",
  name: "scripted",
  api: "scripted",
  provider: "scripted",
  input: ["text"],
  cost,
  contextWindow: 1e6,
  maxTokens: 1e4,
};
const assistant = (content) => ({
  role: "assistant",
  content,
  api: "scripted",
  provider: "scripted",
  model: "scripted",
  usage,
  stopReason: "stop",
  timestamp: 0,
});

const scriptedStream =
  (script, role) =>
  (_model, { messages }) => {
    const stream = createAssistantMessageEventStream();
    const step = script.next(role, messages.at(-1).role === "toolResult");
    const partial = assistant([]);
    (async () => {
      stream.push({ type: "start", partial });
      if (step.call) {
        const [name, args] = step.call === "delegate" ? ["worker", { task: TASK }] : ["refund", TOOL_ARGS];
        const toolCall = { type: "toolCall", id: step.id, name, arguments: args };
        partial.content.push(toolCall);
        partial.stopReason = "toolUse";
        stream.push({ type: "toolcall_end", contentIndex: 0, toolCall, partial });
      } else {
        const block = { type: "text", text: "" };
        partial.content.push(block);
        stream.push({ type: "text_start", contentIndex: 0, partial });
        for await (const delta of step.deltas) {
          block.text += delta;
          stream.push({ type: "text_delta", contentIndex: 0, delta, partial });
        }
        stream.push({ type: "text_end", contentIndex: 0, content: block.text, partial });
      }
      stream.push({ type: "done", reason: partial.stopReason, message: partial });
    })();
    return stream;
  };

export function create({ script, delegate, effect }) {
  const agent = (role, systemPrompt, tools, messages = []) =>
    new Agent({
      initialState: { systemPrompt, model, tools, messages },
      streamFn: scriptedStream(script, role),
    });
  const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });

  const refund = {
    name: "refund",
    label: "Refund",
    description: "Refund an order",
    parameters: object({ orderId: { type: "string" }, amount: { type: "number" } }),
    execute: async (_id, args) => ({ content: [{ type: "text", text: await effect(args) }], details: {} }),
  };
  const askWorker = {
    name: "worker",
    label: "Worker",
    description: "Handles refunds",
    parameters: object({ task: { type: "string" } }),
    async execute(_id, { task }) {
      const worker = agent("worker", "Handle refunds.", [refund]);
      await worker.prompt(task);
      return { content: worker.state.messages.at(-1).content, details: {} };
    },
  };
  return {
    async turn({ text, history = [] }, onDelta) {
      const messages = history.map((m) =>
        m.role === "user" ? { ...m, timestamp: 0 } : assistant([{ type: "text", text: m.content }]),
      );
      const main = agent(
        delegate ? "supervisor" : "plain",
        INSTRUCTIONS,
        delegate ? [askWorker] : [],
        messages,
      );
      main.subscribe((e) => {
        if (e.type === "message_update" && e.assistantMessageEvent.type === "text_delta")
          onDelta(e.assistantMessageEvent.delta);
      });
      await main.prompt(text);
    },
  };
}
