import type { FinishReason, ModelPart, Usage } from "@greenroom/core";
import { isWholeInput, parseInput, STOPPED_EARLY, wasCutShort } from "../chat/tool-input.ts";
import type { ResponseReader } from "../chat/tries.ts";
import { readError } from "../service/error-body.ts";
import { BadResponse, cutOff, malformed } from "../service/failure.ts";
import { addReplay, type Replay } from "./replay.ts";
import { addToolDelta, type DraftCall, settleCalls } from "./tool-calls.ts";
import type { WireBlock, WireChunk, WireDelta, WireUsage } from "./wire.ts";

interface Draft {
  readonly calls: DraftCall[];
  readonly replay: Replay;
  readonly maxTokens: number;
  finish?: string;
  /** The latest chunk was usage alone, which a service sends only at the end. */
  closed?: boolean;
  usage?: WireUsage;
  cachedTokens?: number;
}

const FAILED = new Set(["error", "abort", "network_error", "insufficient_system_resource"]);

const textOf = (blocks: WireBlock["thinking"]) =>
  typeof blocks === "string" ? blocks : (blocks ?? []).map((block) => block.text ?? "").join("");

function readBlock({ replay }: Draft, block: WireBlock): ModelPart[] {
  if (block.type !== "thinking")
    return block.type === "text" && block.text ? [{ type: "text", text: block.text }] : [];
  const text = textOf(block.thinking);
  replay.thinking = (replay.thinking ?? "") + text;
  return [{ type: "reasoning", text }];
}

function readContent(draft: Draft, content: WireDelta["content"]): ModelPart[] {
  if (!content) return [];
  if (typeof content === "string") return [{ type: "text", text: content }];
  return content.flatMap((block) => readBlock(draft, block));
}

function readDelta(draft: Draft, delta: WireDelta): ModelPart[] {
  const reasoning = addReplay(draft.replay, delta);
  const parts = readContent(draft, delta.content);
  if (reasoning) parts.unshift({ type: "reasoning", text: reasoning });
  for (const call of delta.tool_calls ?? []) {
    if (draft.calls.length === 0) parts.push({ type: "tool-call-start" });
    addToolDelta(draft.calls, call);
  }
  return parts;
}

function readChunk(draft: Draft, chunk: WireChunk | null): ModelPart[] {
  const choice = chunk?.choices?.[0];
  // Some services repeat a running count in every chunk, so the last one stands.
  draft.usage = chunk?.usage ?? choice?.usage ?? chunk?.x_groq?.usage ?? draft.usage;
  draft.cachedTokens = chunk?.timings?.cache_n ?? draft.cachedTokens;
  draft.closed = !choice && Boolean(chunk?.usage?.completion_tokens);
  if (!choice || choice.index) return [];
  if (choice.error) throw new BadResponse(readError(choice.error));
  if (choice.finish_reason) draft.finish = choice.finish_reason.toLowerCase();
  const parts = readDelta(draft, choice.delta ?? choice.message ?? {});
  if (!chunk?.usage || draft.finish) return parts;
  return [{ type: "running-usage", ...usageOf(chunk.usage, draft.cachedTokens) }, ...parts];
}

function usageOf(usage: WireUsage, cachedTokens: number | undefined): Usage {
  const inputTokens = usage.prompt_tokens ?? 0;
  const written = usage.prompt_tokens_details?.cache_write_tokens || usage.cache_creation_input_tokens;
  return {
    inputTokens,
    // xAI and Gemini count reasoning in the total only.
    outputTokens: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - inputTokens),
    cachedTokens:
      usage.prompt_tokens_details?.cached_tokens ||
      usage.prompt_cache_hit_tokens ||
      usage.cached_tokens ||
      usage.num_cached_tokens ||
      usage.cache_read_input_tokens ||
      cachedTokens ||
      0,
    ...(written && { cacheWriteTokens: written }),
  };
}

function finishReason({ finish, closed, calls, usage, maxTokens }: Draft): FinishReason {
  const whole = calls.every((call) => isWholeInput(call.arguments));
  // Some servers name no reason, or "tool_calls", for an answer that the limit cut.
  if ((finish ? !whole : closed) && (usage?.completion_tokens ?? 0) >= maxTokens) return "length";
  if (!finish && !(closed && whole)) throw cutOff();
  if (finish && FAILED.has(finish)) throw cutOff(`It finished with "${finish}".`);
  return STOPPED_EARLY.get(finish ?? "") ?? "stop";
}

function lastParts(draft: Draft, provider: string): ModelPart[] {
  const reason = finishReason(draft);
  const calls = settleCalls(draft.calls).filter((call) => !wasCutShort(call.arguments, reason));
  const { replay } = draft;
  const parts: ModelPart[] = [];
  for (const { id, name, arguments: text, extraContent } of calls) {
    if (!name) throw malformed("A tool call has no name.");
    if (extraContent) replay.calls = { ...replay.calls, [id]: extraContent };
    parts.push({ type: "tool-call", id, name, input: parseInput(text) });
  }
  if (Object.keys(replay).length > 0) parts.push({ type: "opaque", provider, data: replay });
  if (draft.usage) parts.push({ type: "usage", ...usageOf(draft.usage, draft.cachedTokens) });
  // Gemini finishes its tool calls with "stop".
  parts.push({ type: "finish", reason: reason === "stop" && calls.length > 0 ? "tool-calls" : reason });
  return parts;
}

/** A service that ignores `stream` sends the completion alone, which reads as a single chunk. */
export function wholeCompletion(body: WireChunk & { error?: unknown }): WireChunk {
  const choice = body.choices?.[0];
  if (choice && !body.error)
    return { ...body, choices: [{ ...choice, finish_reason: choice.finish_reason || "stop" }] };
  const failure = readError(body);
  throw failure.detail ? new BadResponse(failure) : malformed("It holds no choices.");
}

/** Turns the chunks of one chat completion into parts. `provider` marks what may be replayed. */
export function createResponseReader(provider: string, maxTokens = Infinity): ResponseReader<WireChunk> {
  const draft: Draft = { calls: [], replay: {}, maxTokens };
  return { read: (chunk) => readChunk(draft, chunk), end: () => lastParts(draft, provider) };
}
