import {
  addUsage,
  type Clock,
  estimateTokens,
  type FinishReason,
  GreenroomError,
  type Model,
  type ModelMessage,
  type ModelPart,
  type ModelRequest,
  NO_USAGE,
  newId,
  type OpaqueData,
  type ToolCall,
  toError,
  type Usage,
} from "@greenroom/core";
import { type Countdown, withDeadline } from "../deadline.ts";
import type { Meter } from "../spending/meter.ts";
import { traced } from "../tracing.ts";
import { estimateRequest } from "./model-limits.ts";

/** How long a model may take to begin its response, and to finish it. */
export interface ModelDeadlines {
  /** The wait for the first part of a response. Defaults to one minute. */
  readonly firstPartMs: number;
  /** The wait for the whole response. Defaults to ten minutes. */
  readonly totalMs: number;
}

export const DEFAULT_DEADLINES: ModelDeadlines = { firstPartMs: 60_000, totalMs: 600_000 };

/** @limit A model's silence in the middle of a response */
const STALL_MS = 90_000;

export interface ModelResponse {
  text: string;
  readonly toolCalls: ToolCall[];
  readonly warnings: string[];
  /** It began a function call, which is not among `toolCalls` if a limit cut it short. */
  beganCall?: true;
  opaque?: OpaqueData;
  finish?: FinishReason;
  usage: Usage;
}

export interface CallOptions {
  readonly clock: Clock;
  readonly deadlines?: ModelDeadlines;
  readonly meter?: Meter;
  /** Takes each piece of text as it comes, in place of the response's `text`. Returning true ends the request early. */
  readonly onText?: (text: string) => boolean;
  /** Called for each piece of reasoning that the service keeps apart from the text. */
  readonly onReasoning?: () => void;
  /** The caller's own time limit, which is paused while the request waits in the host's queue for the model. */
  readonly countdown?: Countdown;
}

/** The assistant message that replays a response to its model. */
export const asMessage = ({ text, toolCalls, opaque }: ModelResponse): ModelMessage => ({
  role: "assistant",
  content: text,
  ...(toolCalls.length > 0 && { toolCalls }),
  ...(opaque && { opaque }),
});

/** Nine letters and digits, a form that every service takes, and the only one that Mistral does. */
export const newCallId = (): string => newId().slice(-9);

/** How often, at most, a part restarts the wait for a stall. */
const RESTART_MS = 1_000;

/** Past this, a model is running away. */
const RESPONSE_LIMIT = 400_000;

const timedOut = (what: string) =>
  new GreenroomError("timeout", {
    reason: "model_slow",
    message: `The model ${what}.`,
    hint: "Check that the model service is up, or raise `deadlines`.",
    fault: { kind: "transient" },
  });

function notAPart(part: object): GreenroomError {
  const shape =
    typeof part === "object"
      ? `{ ${Object.keys(part).join(", ")} } of type "${Object(part).type}"`
      : `a ${typeof part}`;
  return new GreenroomError("provider_error", {
    message: `The model's stream gave ${shape}, which is not a ModelPart.`,
    hint: 'Yield parts such as { type: "text", text }. For an AI SDK model, use aiSdkModel.',
  });
}

/** What is known of a call so far. It outlives a failure, because the service may bill for it all the same. */
interface Progress {
  readonly response: ModelResponse;
  stage: "queued" | "sent" | "answering";
  /** Text, reasoning and calls. */
  output: string;
  runningUsage?: Usage;
  /** Set once the caller has all that it wants: the length of `output` at that time. */
  enoughAt?: number;
}

/** A service gives its count last. So a response that is no longer wanted is read on, for this long and this far. */
const TAIL_MS = 1_000;
const TAIL_LENGTH = 200;

function readPart(part: ModelPart, progress: Progress, { onText, onReasoning }: CallOptions): void {
  const { response } = progress;
  if (part.type === "text" && typeof part.text === "string") {
    if (!onText) response.text += part.text;
    else if (onText(part.text)) progress.enoughAt = progress.output.length;
  } else if (part.type === "tool-call")
    response.toolCalls.push({ id: part.id || newCallId(), name: part.name, input: part.input });
  else if (part.type === "opaque") response.opaque = { provider: part.provider, data: part.data };
  else if (part.type === "warning") response.warnings.push(part.message);
  else if (part.type === "finish") response.finish = part.reason;
  else if (part.type === "reasoning") onReasoning?.();
  else if (part.type === "tool-call-start") response.beganCall = true;
  else throw notAPart(part);
}

async function drain(
  parts: AsyncIterable<ModelPart>,
  signal: AbortSignal,
  onPart: (type: ModelPart["type"]) => void,
  progress: Progress,
  options: CallOptions,
): Promise<void> {
  const { response } = progress;
  let length = 0;
  for await (const part of parts) {
    if (signal.aborted) break;
    const { type } = part;
    progress.stage = type === "queued" ? type : type === "dequeued" ? "sent" : "answering";
    if (type === "text" || type === "reasoning") progress.output += part.text;
    else if (type === "tool-call") progress.output += JSON.stringify([part.name, part.input]);

    if (type === "usage") response.usage = addUsage(response.usage, part);
    else if (type === "running-usage") progress.runningUsage = addUsage(NO_USAGE, part);
    else if (progress.enoughAt !== undefined) {
      if (progress.output.length - progress.enoughAt > TAIL_LENGTH) break;
    } else if (progress.stage === "answering") readPart(part, progress, options);
    onPart(type);
    if (type === "text") length += part.text.length;
    if (length <= RESPONSE_LIMIT || progress.enoughAt !== undefined) continue;
    response.finish = "length";
    break;
  }
}

/** What the service bills, as nearly as can be known. Nothing for a call that it refused, or never got. */
function billed(
  { response, stage, output, runningUsage }: Progress,
  request: ModelRequest,
  wasRefused: boolean,
) {
  if (response.usage.inputTokens + response.usage.outputTokens > 0) return response.usage;
  if (stage === "queued" || (stage === "sent" && wasRefused)) return undefined;
  const usage = runningUsage ?? {
    ...NO_USAGE,
    inputTokens: estimateRequest(request),
    outputTokens: estimateTokens(output),
  };
  return { ...usage, estimated: true };
}

/** Time in the host's own queue for the model counts towards no deadline. */
async function stream(
  model: Model,
  request: ModelRequest,
  progress: Progress,
  options: CallOptions,
): Promise<void> {
  const { clock, countdown: callers, deadlines: { firstPartMs, totalMs } = DEFAULT_DEADLINES } = options;
  const firstWaitMs = Math.min(firstPartMs, totalMs);
  const stallMs = Math.max(STALL_MS, firstPartMs);
  let endsAt = clock.now() + totalMs;
  let restartedAt = Number.NEGATIVE_INFINITY;
  let isInTail = false;
  let problem = `sent nothing for ${firstWaitMs} ms`;

  function onPart(type: ModelPart["type"], countdown: Countdown): void {
    if (progress.enoughAt !== undefined) {
      if (!isInTail) countdown.start(TAIL_MS);
      isInTail = true;
    } else if (type === "queued") {
      countdown.pause();
      callers?.pause();
    } else if (type === "dequeued") {
      endsAt = clock.now() + totalMs;
      restartedAt = Number.NEGATIVE_INFINITY;
      countdown.start(firstWaitMs);
      callers?.resume();
    } else {
      // Setting a timer for every token would cost more than reading it.
      const now = clock.now();
      if (Math.abs(now - restartedAt) < RESTART_MS) return;
      restartedAt = now;
      const leftMs = endsAt - now;
      problem = leftMs > stallMs ? `sent nothing for ${stallMs} ms` : `did not finish within ${totalMs} ms`;
      countdown.start(Math.min(stallMs, leftMs));
    }
  }

  const work = async (signal: AbortSignal, countdown: Countdown) => {
    try {
      progress.stage = "sent";
      const parts = model.stream({ ...request, signal });
      await drain(parts, signal, (type) => onPart(type, countdown), progress, options);
    } catch (error) {
      throw toError(error, "provider_error", "Check the model's service, name and key.");
    }
  };
  try {
    await withDeadline(work, {
      clock,
      ms: firstWaitMs,
      signal: request.signal,
      error: () => timedOut(problem),
    });
  } catch (error) {
    if (!isInTail || request.signal?.aborted) throw error;
  } finally {
    callers?.resume();
  }
}

/**
 * One model call, under its deadlines, metered and in a span. Rejects with `timeout`, `provider_error` or the signal's
 * reason, on time even if the model ignores its signal.
 */
export function callModel(model: Model, request: ModelRequest, options: CallOptions): Promise<ModelResponse> {
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": model.provider,
    "gen_ai.request.model": model.name,
  };
  return traced(model.name ? `chat ${model.name}` : "chat", attributes, async (span) => {
    const end = await options.meter?.begin(model, request);
    const response: ModelResponse = { text: "", toolCalls: [], warnings: [], usage: NO_USAGE };
    const progress: Progress = { response, stage: "queued", output: "" };
    let wasRefused = false;
    try {
      await stream(model, request, progress, options);
      span.usage(response.usage);
      return response;
    } catch (error) {
      wasRefused = !request.signal?.aborted && Object(error).code !== "timeout";
      throw error;
    } finally {
      await end?.(billed(progress, request, wasRefused));
    }
  });
}
