import type { FinishReason } from "@greenroom/core";

/** A call's arguments: parsed, or the raw string where they are not JSON. No arguments at all are `{}`. */
export function parseInput(text: string): unknown {
  if (text.trim() === "") return {};
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export const isWholeInput = (text: string) =>
  text.trimEnd().endsWith("}") && typeof parseInput(text) === "object";

/** When a limit or a filter stopped the model, a call whose arguments never closed was not meant. */
export const wasCutShort = (text: string, reason: FinishReason) =>
  (reason === "length" || reason === "content-filter") && !isWholeInput(text);

/** Services refuse a transcript whose arguments are not an object, even if their own model wrote it. */
export const replayableInput = (input: unknown): object =>
  typeof input === "object" && input !== null && !Array.isArray(input) ? input : {};
