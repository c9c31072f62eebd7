import type { Json } from "../base/json.ts";
import { clip } from "../text/clip.ts";
import { type DecisionFrame, speakingAction } from "./frame.ts";
import {
  type ActionName,
  EXPLAINING,
  FIELDS,
  type FieldName,
  fieldsOf,
  isAction,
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

/** The result of {@link validateDecision}: a legal decision with any repairs, or what is wrong with it. */
export type Validation =
  /** `repairs` lists the slips that had one reading, if there were any. */
  | { readonly ok: true; readonly decision: Decision; readonly repairs?: readonly string[] }
  /** `problem` is written for the model: it names the fault and lists the legal values. */
  | { readonly ok: false; readonly problem: string };

type Fields = Readonly<Record<string, unknown>>;
type Choice = string | number;

/** One decision being read. */
interface Reading {
  readonly action: ActionName;
  readonly frame: DecisionFrame;
  readonly repairs: string[];
}

/** @limit Characters kept of a decision's `mind` */
export const MIND_LIMIT = 200;
/** How much of a model's own value a problem or a repair repeats, since both are logged. */
const ECHO_LIMIT = 60;

/** Other words that models use for an action or a field. */
const SYNONYMS = new Map(
  Object.entries({
    respond: "reply",
    answer: "reply",
    silence: "silent",
    ignore: "silent",
    reason: "reasons",
    target: "targets",
    args: "input",
    arguments: "input",
    short: "brief",
  }),
);

/** Thrown by a field's reader and caught by `validateDecision`. */
class Illegal extends Error {}

const isAbsent = (value: unknown) =>
  value === undefined || value === null || (typeof value === "string" && value.trim() === "");

const echo = (value: unknown) => clip(JSON.stringify(value) ?? "", ECHO_LIMIT);

const listLegal = (legal: readonly Choice[]) => `Legal values: ${legal.join(", ")}.`;

/** A name or an id as the table and the frame spell it: `Direct Question`, `#7` and `[7]` have one reading. */
function respell(written: string): string {
  const id = /^[\s"'“”\\[]*(?:#|id\W?|m(?:sg|essage)?\W?)?(\d+)[\s"'“”\\\]]*$/i.exec(written)?.[1];
  const word = written
    .toLowerCase()
    .replace(/^[\s"'[]+|[\s"'\]]+$/g, "")
    .replace(/[ -]/g, "_");
  return id ?? SYNONYMS.get(word) ?? word;
}

function find<Value extends Choice>(value: unknown, legal: readonly Value[], repairs: string[]) {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const written = String(value).trim();
  const exact = legal.find((candidate) => String(candidate) === written);
  if (exact !== undefined) return exact;
  const respelt = respell(clip(written, ECHO_LIMIT));
  const meant = legal.find((candidate) => String(candidate) === respelt);
  if (meant !== undefined) repairs.push(`Read ${echo(value)} as ${meant}.`);
  return meant;
}

function oneOf<Value extends Choice>(
  field: string,
  value: unknown,
  legal: readonly Value[],
  repairs: string[],
) {
  const found = find(value, legal, repairs);
  if (found !== undefined) return found;
  if (legal.length === 0) throw new Illegal(`${field} is not available here. Leave it out.`);
  throw new Illegal(`${field} cannot be ${echo(value)}. ${listLegal(legal)}`);
}

/** Tags write lists with commas, and tool calls as arrays or a lone value. */
const itemsOf = (value: unknown): unknown[] =>
  (typeof value === "string" ? value.split(/[,，、;|]|(?<=\d)\s+(?=\d)/) : [value].flat()).filter(
    (item) => !isAbsent(item),
  );

function distinct<Item>(field: string, items: readonly Item[], { repairs }: Reading): Item[] {
  const unique = [...new Set(items)];
  if (unique.length < items.length) repairs.push(`Dropped a repeated value of ${field}.`);
  return unique;
}

const visible = ({ selectable, watermark }: DecisionFrame) => selectable.filter((seq) => seq <= watermark);

/** The target of a decision that names no legal one, where it could mean only one. */
function soleTarget({ action, frame }: Reading): number | undefined {
  const ids = visible(frame);
  return ids.length === 1
    ? ids[0]
    : action === "reply" || action === "delegate"
      ? frame.defaultTarget
      : undefined;
}

function readTargets(value: unknown, reading: Reading): number[] {
  const { action, frame, repairs } = reading;
  const legal = visible(frame);
  const read = (item: unknown) => {
    const found = find(item, legal, repairs);
    if (found !== undefined) return found;
    // In a group, an older message or a name may be someone else's, whose words and rights are not the batch's.
    const namesNobody =
      typeof item !== "object" && (frame.roomKind !== "group" || Number(item) > frame.watermark);
    const sole = namesNobody ? soleTarget(reading) : undefined;
    if (sole === undefined) return oneOf("targets", item, legal, repairs);
    repairs.push(`Read the target ${echo(item)} as ${sole}, the only one that it could mean.`);
    return sole;
  };
  const targets = distinct("targets", itemsOf(value).map(read), reading);
  if (targets.length === 0) throw new Illegal(`targets cannot be empty. ${listLegal(legal)}`);
  if (targets.length > 1 && !specOf(action).manyTargets)
    throw new Illegal(`${action} takes exactly one target.`);
  return targets;
}

function readReasons(value: unknown, reading: Reading): ReasonCode[] | undefined {
  const known = itemsOf(value).flatMap((item) => {
    const code = find(item, specOf(reading.action).reasons ?? [], reading.repairs);
    if (!code) reading.repairs.push(`Dropped the unknown reason ${echo(item)}.`);
    return code ?? [];
  });
  return known.length > 0 ? distinct("reasons", known, reading) : undefined;
}

function readText(field: FieldName, value: unknown, { repairs }: Reading): string {
  if (typeof value !== "string") throw new Illegal(`${field} must be text.`);
  if (field !== "mind" || value.length <= MIND_LIMIT) return value.trim().toWellFormed();
  repairs.push(`Cut mind to ${MIND_LIMIT} characters.`);
  return clip(value.trim(), MIND_LIMIT);
}

/** A function's arguments, given as an object or as the text of one. Throws what to tell the model. */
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
export function choicesOf(
  field: FieldName,
  action: ActionName,
  frame: DecisionFrame,
): readonly Choice[] | undefined {
  switch (field) {
    case "targets":
      return visible(frame);
    case "reasons":
      return specOf(action).reasons;
    case "length":
      return LENGTHS;
    case "quote":
      return frame.capabilities.quote ? visible(frame) : [];
    case "reaction":
      return frame.capabilities.reactions ?? [];
    default:
      return undefined;
  }
}

function readField(field: FieldName, value: unknown, reading: Reading): unknown {
  if (field === "input") return readObject(value);
  if (field === "targets") return readTargets(value, reading);
  if (field === "reasons") return readReasons(value, reading);
  const legal = choicesOf(field, reading.action, reading.frame);
  try {
    return legal ? oneOf(field, value, legal, reading.repairs) : readText(field, value, reading);
  } catch (error) {
    if (!EXPLAINING.includes(field)) throw error;
    return void reading.repairs.push(`Dropped the ${field} ${echo(value)}.`);
  }
}

function readAction(name: unknown, frame: DecisionFrame, repairs: string[]): ActionName {
  if (frame.actions.length === 0) throw new Illegal("No action is available here.");
  // `reply` and `speak` differ only in whether someone is answered, and the frame may leave no doubt of that.
  const written = typeof name === "string" ? respell(clip(name, ECHO_LIMIT)) : "";
  const speaking = speakingAction(frame);
  const isOtherSpeech = isAction(written) && specOf(written).speaks && !frame.actions.includes(written);
  if (!isOtherSpeech || !frame.actions.includes(speaking))
    return oneOf("action", name ?? "", frame.actions, repairs);
  repairs.push(`Read ${written} as ${speaking}.`);
  return speaking;
}

/** Fills in what a decision lacks where that has one reading, and otherwise refuses it. */
function complete(decision: Record<string, unknown>, reading: Reading, asked: readonly FieldName[]): void {
  const { action, frame, repairs } = reading;
  for (const field of specOf(action).needs) {
    if (field in decision) continue;
    const target = field === "targets" ? soleTarget(reading) : undefined;
    if (target !== undefined) decision.targets = [target];
    else if (field === "targets" && action === "reply") decision.targets = visible(frame);
    else if (!EXPLAINING.includes(field)) {
      const legal = choicesOf(field, action, frame);
      throw new Illegal(`${action} needs ${field}: ${FIELDS[field]}.${legal ? ` ${listLegal(legal)}` : ""}`);
    }
    if (asked.includes(field)) repairs.push(`Did without ${field}.`);
  }
  if (action === "delegate" && !decision.tool && !(decision.worker && decision.task))
    throw new Illegal("delegate needs a worker and a task, or a direct tool and its input.");
}

function readDecision(reading: Reading, fields: Fields, asked: readonly FieldName[]): Decision {
  const { action, repairs } = reading;
  const taken = fieldsOf(action);
  const decision: Record<string, unknown> = { action };
  const written = new Set<FieldName>();
  let unknown: string | undefined;
  for (const [key, value] of Object.entries(fields)) {
    if (isAbsent(value)) continue;
    const field = find(key, taken, repairs);
    if (field && written.has(field)) throw new Illegal(`${field} is given twice.`);
    if (field) written.add(field);
    else {
      const name = clip(key, ECHO_LIMIT);
      if (!find(key, EXPLAINING, [])) unknown = name;
      repairs.push(`Dropped ${name}, which ${action} does not take.`);
    }
    const read = field && readField(field, value, reading);
    if (field && read !== undefined) decision[field] = read;
  }
  // It may be one of the tool's arguments, and without it the call would be another call.
  if (unknown && decision.tool)
    throw new Illegal(`delegate takes no ${unknown}. A tool's arguments go in input.`);
  complete(
    decision,
    reading,
    asked.filter((field) => !written.has(field)),
  );
  return decision as unknown as Decision;
}

/**
 * Checks a header's attributes, or a tool call's arguments with its name as `action`, against the frame.
 * Slips with one reading are repaired. An illegal decision is never turned into a reply or into silence.
 * `asked` lists the fields that the model was asked for, if not all that the action needs.
 */
export function validateDecision(
  raw: Fields,
  frame: DecisionFrame,
  asked?: readonly FieldName[],
): Validation {
  const { action: name, ...fields } = raw;
  const repairs: string[] = [];
  try {
    const action = readAction(name, frame, repairs);
    const decision = readDecision({ action, frame, repairs }, fields, asked ?? specOf(action).needs);
    return repairs.length > 0 ? { ok: true, decision, repairs } : { ok: true, decision };
  } catch (error) {
    if (error instanceof Illegal) return { ok: false, problem: error.message };
    throw error;
  }
}
