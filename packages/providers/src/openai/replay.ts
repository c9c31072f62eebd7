import type { Json } from "@greenroom/core";
import type { WireDelta, WireDetail } from "./wire.ts";

/** The data of an `opaque` part: what a service wants back, under the names that it used. */
export type Replay = {
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: WireDetail[];
  extra_content?: Json;
  /** Mistral's reasoning, which goes back as a block of the content. */
  thinking?: string;
  /** The `extra_content` of each tool call, by id. */
  calls?: Record<string, Json>;
};

const TEXT_FIELD: Record<string, string> = { "reasoning.text": "text", "reasoning.summary": "summary" };

/** A signature covers its whole block and comes in the last fragment, so the fragments are joined again. */
function addDetail(details: WireDetail[], detail: WireDetail): void {
  const field = TEXT_FIELD[String(detail.type)];
  const last = details.at(-1);
  if (!field || !last || last.type !== detail.type || last.index !== detail.index || last.signature) {
    details.push(detail);
    return;
  }
  details[details.length - 1] = {
    ...last,
    ...Object.fromEntries(Object.entries(detail).filter(([, value]) => value)),
    [field]: `${last[field] ?? ""}${detail[field] ?? ""}`,
  };
}

/** Keeps what a delta holds for replay, and returns its reasoning text. */
export function addReplay(replay: Replay, delta: WireDelta): string {
  if (delta.extra_content) replay.extra_content = delta.extra_content;
  if (delta.reasoning_details) {
    replay.reasoning_details ??= [];
    for (const detail of delta.reasoning_details) addDetail(replay.reasoning_details, detail);
  }
  const field = delta.reasoning_content ? "reasoning_content" : "reasoning";
  const text = delta[field];
  if (!text || typeof text !== "string") return "";
  replay[field] = (replay[field] ?? "") + text;
  return text;
}
