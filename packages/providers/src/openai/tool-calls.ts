import type { Json } from "@greenroom/core";
import { isWholeInput } from "../chat/tool-input.ts";
import type { WireToolCall } from "./wire.ts";

export interface DraftCall {
  readonly index: number | undefined;
  id: string;
  name: string;
  arguments: string;
  extraContent?: Json;
}

/** The call that a delta continues: by id, else by index, else the latest. None if it begins a new one. */
function continuedBy(calls: readonly DraftCall[], { id, index, function: part }: WireToolCall) {
  const atIndex = (call: DraftCall) => index == null || call.index === undefined || call.index === index;
  const byId = id ? calls.findLast((call) => call.id === id && atIndex(call)) : undefined;
  const call = byId ?? calls.findLast(atIndex);
  if (!call) return undefined;
  // Some services give every fragment a fresh id, so an id alone does not begin a call.
  if (id && call.id && !byId) return part?.name || isWholeInput(call.arguments) ? undefined : call;
  if (!part?.name || !call.name) return call;
  if (part.name !== call.name) return undefined;
  // Others repeat the name in every fragment, even in an empty last one.
  const unlabelled = !id && index == null;
  const bringsMore = typeof part.arguments === "string" ? part.arguments.trim() : part.arguments;
  return (bringsMore || unlabelled) && isWholeInput(call.arguments) ? undefined : call;
}

export function addToolDelta(calls: DraftCall[], delta: WireToolCall): void {
  let call = continuedBy(calls, delta);
  if (!call) {
    call = { index: delta.index ?? undefined, id: "", name: "", arguments: "" };
    calls.push(call);
  }
  const fragment = delta.function?.arguments ?? "";
  call.id ||= delta.id ?? "";
  call.name ||= delta.function?.name ?? "";
  call.arguments += typeof fragment === "string" ? fragment : JSON.stringify(fragment);
  if (delta.extra_content) call.extraContent = delta.extra_content;
}

/** Nine letters and digits, the only form that Mistral takes. */
const newId = () => crypto.randomUUID().slice(-9);

/** The calls that hold anything, each under an id of its own. */
export function settleCalls(calls: readonly DraftCall[]): DraftCall[] {
  const taken = new Set([""]);
  return calls
    .filter((call) => call.name || call.arguments.trim())
    .map((call) => {
      const id = taken.has(call.id) ? newId() : call.id;
      taken.add(id);
      return { ...call, id };
    });
}
