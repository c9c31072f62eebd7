import type { Json } from "../base/json.ts";
import { clip } from "../text/clip.ts";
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
/** How much of an illegal value a problem repeats, since problems are logged. */
const ECHO_LIMIT = 60;

/** Thrown by a field's reader and caught by `validateDecision`. */
class Illegal extends Error {}

const isAbsent = (value: unknown) =>
  value === undefined || value === null || (typeof value === "string" && value.trim() === "");

type Choice = string | number;

const listLegal = (legal: readonly Choice[]) => `Legal values: ${legal.join(", ")}.`;

function oneOf<Value extends Choice>(field: string, value: unknown, legal: readonly Value[]): Value {
  const written = typeof value === "string" || typeof value === "number" ? String(value).trim() : undefined;
  const found = legal.find((candidate) => String(candidate) === written);
  if (found !== undefined) return found;
  if (legal.length === 0) throw new Illegal(`${field} is not available here. Leave it out.`);
  throw new Illegal(
    `${field} cannot be ${clip(JSON.stringify(value) ?? "", ECHO_LIMIT)}. ${listLegal(legal)}`,
  );
}

/** Tags write lists with commas, and tool calls as arrays or a lone value. */
function someOf(field: string, value: unknown, legal: readonly Choice[]): Choice[] {
  const written = typeof value === "string" ? value.split(",") : [value].flat();
  const items = written.map((item) => oneOf(field, item, legal));
  if (items.length === 0) throw new Illegal(`${field} cannot be empty. ${listLegal(legal)}`);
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

/** The legal values of a field that has a closed set of them. */
function choicesOf(
  field: FieldName,
  action: ActionName,
  frame: DecisionFrame,
): readonly Choice[] | undefined {
  const visible = () => frame.selectable.filter((seq) => seq <= frame.watermark);
  switch (field) {
    case "targets":
      return visible();
    case "reasons":
      return specOf(action).reasons;
    case "length":
      return LENGTHS;
    case "quote":
      return frame.capabilities.quote ? visible() : [];
    case "reaction":
      return frame.capabilities.reactions ?? [];
    default:
      return undefined;
  }
}

function readField(field: FieldName, value: unknown, action: ActionName, frame: DecisionFrame): unknown {
  if (field === "input") return readObject(value);
  const legal = choicesOf(field, action, frame);
  if (!legal) return readText(field, value, field === "mind" ? MIND_LIMIT : undefined);
  if (field !== "targets" && field !== "reasons") return oneOf(field, value, legal);
  const items = someOf(field, value, legal);
  if (field === "targets" && items.length > 1 && !specOf(action).manyTargets)
    throw new Illegal(`${action} takes exactly one target.`);
  return items;
}

function readDecision(
  { action: name, ...fields }: Readonly<Record<string, unknown>>,
  frame: DecisionFrame,
): Decision {
  if (frame.actions.length === 0) throw new Illegal("No action is available here.");
  const action = oneOf("action", name ?? "", frame.actions);
  const { needs, allows } = specOf(action);
  const decision: Record<string, unknown> = { action };
  for (const [key, value] of Object.entries(fields)) {
    if (isAbsent(value)) continue;
    const field = key as FieldName;
    if (!needs.includes(field) && !allows.includes(field)) {
      // Models think aloud on lookups too. Dropping the thought costs less than asking again.
      if (field === "mind") continue;
      throw new Illegal(
        `${action} takes no ${clip(key, ECHO_LIMIT)}. Its fields: ${[...needs, ...allows].join(", ")}.`,
      );
    }
    decision[field] = readField(field, value, action, frame);
  }
  const missing = needs.find((field) => !(field in decision));
  if (missing) {
    const legal = choicesOf(missing, action, frame);
    throw new Illegal(
      `${action} needs ${missing}: ${FIELDS[missing]}.${legal ? ` ${listLegal(legal)}` : ""}`,
    );
  }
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
