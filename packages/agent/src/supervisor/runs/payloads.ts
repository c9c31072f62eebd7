import { clip, type Json } from "@greenroom/core";
import type { StepResult } from "./records.ts";

/** @limit Characters of a tool's result shown to a model */
export const RESULT_LENGTH = 8_000;
/** @limit Characters of a tool's result given to a coded worker */
export const CODED_RESULT_LENGTH = 1_000_000;

/** `value` as it would come back from the store. */
export function toJson(value: unknown): Json | undefined {
  const text = JSON.stringify(value, (_key, item) => (typeof item === "bigint" ? String(item) : item));
  return text === undefined ? undefined : JSON.parse(text);
}

export const asText = (value: Json | undefined): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

export const clipped = (text: string, length: number): string =>
  text.length <= length ? text : `${clip(text, length)} [clipped from ${text.length} characters]`;

/** Never throws: the tool has run, whatever it returned. */
export function asResult(returned: unknown, length: number): StepResult {
  try {
    const output = typeof returned === "string" ? returned : toJson(returned);
    const text = asText(output);
    return text.length <= length ? { output } : { output: clipped(text, length), clipped: true };
  } catch {
    return { output: "[The result could not be stored as JSON.]", clipped: true };
  }
}

/** JSON with sorted keys, so that equal arguments give equal text. Undefined if JSON would lose part of `value`. */
export function canonical(value: unknown): string | undefined {
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) {
    return JSON.stringify(value);
  }
  if (Array.isArray(value)) {
    const items = value.map(canonical);
    return items.includes(undefined) ? undefined : `[${items}]`;
  }
  if (typeof value !== "object" || Object.getPrototypeOf(value) !== Object.prototype) return undefined;
  const members: string[] = [];
  for (const [key, member] of Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (member === undefined) continue;
    const text = canonical(member);
    if (text === undefined) return undefined;
    members.push(`${JSON.stringify(key)}:${text}`);
  }
  return `{${members}}`;
}
