import type { Json } from "../base/json.ts";
import type { DecisionFrame } from "./frame.ts";
import {
  type ActionName,
  FIELDS,
  type FieldName,
  LENGTHS,
  type ReactionName,
  type ReasonCode,
  specOf,
} from "./table.ts";

/** A validated choice of action. The table says which fields each action has. */
export interface Decision {
  readonly action: ActionName;
  readonly mind?: string;
  readonly targets?: readonly number[];
  readonly reasons?: readonly ReasonCode[];
  readonly length?: (typeof LENGTHS)[number];
  readonly quote?: number;
  readonly reaction?: ReactionName;
  readonly reference?: string;
  readonly query?: string;
  readonly worker?: string;
  readonly task?: string;
  readonly tool?: string;
  readonly input?: Json;
}

/** `problem` is written for the model: it names the fault and lists the legal values. */
export type Validation =
  { readonly ok: true; readonly decision: Decision } | { readonly ok: false; readonly problem: string };

const MIND_LIMIT = 200;

/** Thrown by a field's reader and caught by `validateDecision`. */
class Illegal extends Error {}

const isAbsent = (value: unknown) =>
  value === undefined || value === null || (typeof value === "string" && value.trim() === "");

function oneOf<Value extends string | number>(field: string, value: unknown, legal: readonly Value[]): Value {
  const found = legal.find((candidate) => String(candidate) === String(value).trim());
  if (found !== undefined) return found;
  if (legal.length === 0) throw new Illegal(`${field} is not available here. Leave it out.`);
  throw new Illegal(`${field} cannot be ${JSON.stringify(value)}. Legal values: ${legal.join(", ")}.`);
}

/** Tags write lists with commas, and tool calls as arrays or a lone value. */
function someOf<Value extends string | number>(
  field: string,
  value: unknown,
  legal: readonly Value[],
): Value[] {
  const items = (Array.isArray(value) ? value : String(value).split(",")).map((item) =>
    oneOf(field, item, legal),
  );
  if (items.length === 0) throw new Illegal(`${field} cannot be empty. Legal values: ${legal.join(", ")}.`);
  if (new Set(items).size < items.length) throw new Illegal(`${field} lists a value twice.`);
  return items;
}

function readText(field: string, value: unknown, limit = Number.POSITIVE_INFINITY): string {
  if (typeof value !== "string") throw new Illegal(`${field} must be text.`);
  if (value.length > limit) throw new Illegal(`${field} is longer than ${limit} characters.`);
  return value.trim().toWellFormed();
}

function readObject(value: unknown): Json {
  let parsed = value;
  try {
    if (typeof value === "string") parsed = JSON.parse(value);
  } catch {
    throw new Illegal("input is not valid JSON.");
  }
  if (typeof parsed !== "object" || !parsed || Array.isArray(parsed))
    throw new Illegal("input must be a JSON object.");
  return parsed as Json;
}

function readField(field: FieldName, value: unknown, action: ActionName, frame: DecisionFrame): unknown {
  const spec = specOf(action);
  const visible = () => frame.selectable.filter((seq) => seq <= frame.watermark);
  switch (field) {
    case "targets": {
      const targets = someOf(field, value, visible());
      if (targets.length > 1 && !spec.manyTargets) throw new Illegal(`${action} takes exactly one target.`);
      return targets;
    }
    case "reasons":
      return someOf(field, value, spec.reasons ?? []);
    case "length":
      return oneOf(field, value, LENGTHS);
    case "quote":
      return oneOf(field, value, frame.capabilities.quote ? visible() : []);
    case "reaction":
      return oneOf(field, value, frame.capabilities.reactions ?? []);
    case "input":
      return readObject(value);
    default:
      return readText(field, value, field === "mind" ? MIND_LIMIT : undefined);
  }
}

function readDecision(
  { action: name, ...fields }: Readonly<Record<string, unknown>>,
  frame: DecisionFrame,
): Decision {
  const action = oneOf("action", name ?? "", frame.actions);
  const { needs, allows } = specOf(action);
  const decision: Record<string, unknown> = { action };
  for (const [key, value] of Object.entries(fields)) {
    if (isAbsent(value)) continue;
    const field = key as FieldName;
    if (!needs.includes(field) && !allows.includes(field)) {
      throw new Illegal(`${action} takes no ${key}. Its fields: ${[...needs, ...allows].join(", ")}.`);
    }
    decision[field] = readField(field, value, action, frame);
  }
  const missing = needs.find((field) => !(field in decision));
  if (missing) throw new Illegal(`${action} needs ${missing}: ${FIELDS[missing]}.`);
  if (action === "delegate" && !decision.tool && !(decision.worker && decision.task)) {
    throw new Illegal("delegate needs a worker and a task, or a direct tool and its input.");
  }
  return decision as unknown as Decision;
}

/**
 * Checks a header's attributes, or a tool call's arguments with its name as `action`, against the frame.
 * An illegal decision is never turned into a reply or into silence.
 */
export function validateDecision(raw: Readonly<Record<string, unknown>>, frame: DecisionFrame): Validation {
  try {
    return { ok: true, decision: readDecision(raw, frame) };
  } catch (error) {
    if (error instanceof Illegal) return { ok: false, problem: error.message };
    throw error;
  }
}
