import { context, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { expect, onTestFinished, test } from "vitest";
import { countedTool, following, handoff, rig, shopWith } from "../../../tests/support/work-rig.ts";
import { callTool } from "./testing/index.ts";

test("a host's SDK gets nested spans that hold no task, argument or error message", async () => {
  const exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(
    new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }),
  );
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  onTestFinished(() => {
    trace.disable();
    context.disable();
  });
  const refund = countedTool("refund", { run: () => Promise.reject(new Error("SECRET")) });
  const app = rig({ workers: shopWith([refund]), model: following(callTool("refund", { id: "SECRET" })) });
  await app.delegate(handoff({ task: "SECRET" }));

  const spans = exporter.getFinishedSpans();
  expect(spans.map(({ name }) => name)).toEqual([
    "chat scripted",
    "execute_tool refund",
    "chat scripted",
    "invoke_agent shop",
  ]);
  const run = spans.pop();
  expect(run.attributes).toMatchObject({ "error.type": "tool_failed", "gen_ai.usage.input_tokens": 0 });
  expect(spans.map((span) => span.parentSpanContext.spanId)).toEqual(Array(3).fill(run.spanContext().spanId));
  expect(
    JSON.stringify([run, ...spans].map(({ attributes, status, events }) => [attributes, status, events])),
  ).not.toContain("SECRET");
});
