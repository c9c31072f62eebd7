import { GreenroomError, type Usage } from "@greenroom/core";
import type { Span, TracerProvider } from "@opentelemetry/api";

/** Identifiers, names, counts and statuses. Never a prompt, arguments, a result or an error's message. */
export type SpanAttributes = Readonly<Record<string, string | number | boolean | undefined>>;

export interface TraceSpan {
  set(attributes: SpanAttributes): void;
  usage(usage: Usage): void;
  /** Marks the span as failed, with an error code or a status. */
  fail(code: string): void;
}

// Every 1.x copy of @opentelemetry/api finds the host's SDK here. Looking directly spares each cold start
// the import, which takes about 18 ms whether or not anything is traced.
const API = Symbol.for("opentelemetry.js.api.1");
const STATUS_ERROR = 2;

const UNTRACED: TraceSpan = { set() {}, usage() {}, fail() {} };

const wrap = (span: Span): TraceSpan => ({
  set: (attributes) => span.setAttributes(attributes),
  usage: (usage) =>
    span.setAttributes({
      "gen_ai.usage.input_tokens": usage.inputTokens,
      "gen_ai.usage.output_tokens": usage.outputTokens,
      "gen_ai.usage.cache_read.input_tokens": usage.cachedTokens,
    }),
  fail: (code) => span.setAttribute("error.type", code).setStatus({ code: STATUS_ERROR }),
});

/** Runs `work` in an active OpenTelemetry span if the host has registered an SDK, and otherwise just runs it. */
export function traced<Result>(
  name: string,
  attributes: SpanAttributes,
  work: (span: TraceSpan) => Promise<Result>,
): Promise<Result> {
  const provider = (globalThis as { [API]?: { trace?: TracerProvider } })[API]?.trace;
  if (!provider) return work(UNTRACED);
  return provider.getTracer("greenroom").startActiveSpan(name, { attributes }, async (active) => {
    const span = wrap(active);
    try {
      return await work(span);
    } catch (error) {
      span.fail(error instanceof GreenroomError ? error.code : "internal_error");
      throw error;
    } finally {
      active.end();
    }
  });
}
