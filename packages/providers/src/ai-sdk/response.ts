import type {
  LanguageModelV2StreamPart,
  LanguageModelV3StreamPart,
  LanguageModelV4ReasoningPart,
  LanguageModelV4StreamPart,
} from "@ai-sdk/provider";
import type { FinishReason, Json, ModelPart } from "@greenroom/core";
import type { ResponseReader } from "../chat/chat-model.ts";
import { parseInput, wasCutShort } from "../chat/tool-input.ts";
import { cutOff } from "../service/failure.ts";
import type { Replay } from "./prompt.ts";

export type StreamPart = LanguageModelV2StreamPart | LanguageModelV3StreamPart | LanguageModelV4StreamPart;
type Part<Type> = Extract<StreamPart, { type: Type }>;

interface Draft {
  readonly replay: Replay;
  /** The reasoning blocks that are still open, by id. */
  readonly reasoning: Map<string, LanguageModelV4ReasoningPart>;
  readonly calls: Part<"tool-call">[];
  readonly warnings: string[];
  finish?: Part<"finish">;
}

function describeWarning(warning: Part<"stream-start">["warnings"][number]): string {
  if ("message" in warning) return warning.message;
  const subject = "feature" in warning ? warning.feature : "setting" in warning ? warning.setting : "a tool";
  return `The provider changed or left out ${String(subject)}. ${warning.details ?? ""}`.trim();
}

function readReasoning(draft: Draft, part: Part<`reasoning-${"start" | "delta" | "end"}`>): ModelPart[] {
  let block = draft.reasoning.get(part.id);
  if (!block) {
    block = { type: "reasoning", text: "" };
    draft.reasoning.set(part.id, block);
    draft.replay.blocks = [...(draft.replay.blocks ?? []), block];
  }
  if (part.providerMetadata) block.providerOptions = part.providerMetadata;
  if (part.type === "reasoning-end") draft.reasoning.delete(part.id);
  if (part.type !== "reasoning-delta" || !part.delta) return [];
  block.text += part.delta;
  return [{ type: "reasoning", text: part.delta }];
}

function readPart(draft: Draft, part: StreamPart): ModelPart[] {
  switch (part.type) {
    case "text-start":
    case "text-delta":
    case "text-end":
      if (part.providerMetadata) draft.replay.text = part.providerMetadata;
      return part.type === "text-delta" && part.delta ? [{ type: "text", text: part.delta }] : [];
    case "reasoning-start":
    case "reasoning-delta":
    case "reasoning-end":
      return readReasoning(draft, part);
    case "tool-input-start":
      return [{ type: "tool-call-start" }];
    case "tool-call":
      if (!part.providerExecuted) draft.calls.push(part);
      break;
    case "custom": {
      const block = { type: part.type, kind: part.kind, providerOptions: part.providerMetadata };
      draft.replay.blocks = [...(draft.replay.blocks ?? []), block];
      break;
    }
    case "stream-start":
      draft.warnings.push(...part.warnings.map(describeWarning));
      break;
    case "finish":
      draft.finish = part;
      break;
    case "error":
      throw part.error;
  }
  return [];
}

function finishReason({ finishReason: given }: Part<"finish">): FinishReason {
  const { unified, raw } = typeof given === "string" ? { unified: given, raw: given } : given;
  // From V3 on, "other" with no raw reason is how a provider says that it saw none.
  if (unified === "unknown" || (unified === "other" && !raw)) throw cutOff();
  if (unified === "error" || unified === "interrupted") throw cutOff(`It finished with "${raw ?? unified}".`);
  return unified === "other" ? "stop" : unified;
}

function usagePart({ usage, providerMetadata }: Part<"finish">): ModelPart {
  const { inputTokens: input, outputTokens: output } = usage;
  const outputTokens = (typeof output === "object" ? output.total : output) ?? 0;
  if (typeof input === "object") {
    return { type: "usage", inputTokens: input.total ?? 0, outputTokens, cachedTokens: input.cacheRead ?? 0 };
  }
  const cachedTokens = ("cachedInputTokens" in usage && usage.cachedInputTokens) || 0;
  // In V2, Anthropic's input count leaves out what it read from its cache and what it wrote there.
  const anthropic = providerMetadata?.anthropic;
  const uncounted = anthropic ? cachedTokens + Number(anthropic.cacheCreationInputTokens ?? 0) : 0;
  return { type: "usage", inputTokens: (input ?? 0) + uncounted, outputTokens, cachedTokens };
}

function lastParts({ finish, replay, calls, warnings }: Draft, provider: string): ModelPart[] {
  if (!finish) throw cutOff();
  const reason = finishReason(finish);
  const parts = warnings.map((message): ModelPart => ({ type: "warning", message }));
  for (const { toolCallId: id, toolName: name, input, providerMetadata } of calls) {
    // Providers write "{}" for a call that was stopped before its first argument.
    if (wasCutShort(input === "{}" ? "" : input, reason)) continue;
    if (providerMetadata) replay.calls = { ...replay.calls, [id]: providerMetadata };
    parts.push({ type: "tool-call", id, name, input: parseInput(input) });
  }
  if (Object.keys(replay).length > 0) parts.push({ type: "opaque", provider, data: replay as Json });
  return [...parts, usagePart(finish), { type: "finish", reason }];
}

/** Turns the stream of an AI SDK model into parts. `provider` marks what may be replayed. */
export function createResponseReader(provider: string, warnings: string[]): ResponseReader<StreamPart> {
  const draft: Draft = { replay: {}, reasoning: new Map(), calls: [], warnings };
  return { read: (part) => readPart(draft, part), end: () => lastParts(draft, provider) };
}
