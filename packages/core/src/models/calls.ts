// Decisions as native function calls: how they are declared, and how a call is read back.

import { type Validation, validateDecision } from "../actions/decision.ts";
import { type DecisionFrame, namesAction } from "../actions/frame.ts";
import {
  type ActionName,
  FIELDS,
  type FieldName,
  fieldsOf,
  isAction,
  LENGTHS,
  type LookupDescriptions,
  purposeOf,
  REACTIONS,
  specOf,
} from "../actions/table.ts";
import { unescapeText } from "../base/fence.ts";
import type { Json, JsonSchema } from "../base/json.ts";
import { clip } from "../text/clip.ts";
import type { ToolCall, ToolDeclaration } from "./model.ts";

interface Described {
  readonly name: string;
  readonly description: string;
}

/** What `delegate` can reach. */
export interface Callables {
  readonly workers: readonly Described[];
  /** A `readOnly` tool changes nothing and waits for nobody, so it can run beside others. */
  readonly tools: readonly (Described & { readonly parameters: JsonSchema; readonly readOnly: boolean })[];
}

/** In a group, the argument by which a call names the message that asked for it, and so its requester. */
export const ASKED_IN = "asked_in_message";

const NAME_LIMIT = 64;

/** A tool is declared under its own name, unless an action has it. */
export const functionNameOf = (tool: string): string => (isAction(tool) ? `${tool}_tool` : tool);

const declare = (name: string, description: string, parameters: JsonSchema): ToolDeclaration => ({
  type: "function",
  function: { name, description, parameters },
});

// Ids are strings because some services refuse integer enums, and have no enum so that the declarations
// stay the same from turn to turn. The legal ids come at the end of the prompt.
function schemaOf(field: FieldName, action: ActionName): JsonSchema {
  const { reasons, manyTargets } = specOf(action);
  switch (field) {
    case "targets":
      return manyTargets ? { type: "array", items: { type: "string" } } : { type: "string" };
    case "reasons":
      return { type: "array", items: { type: "string", enum: reasons } };
    case "length":
      return { type: "string", enum: LENGTHS };
    case "reaction":
      return { type: "string", enum: REACTIONS };
    default:
      return { type: "string" };
  }
}

/** One OpenAI-style function for each action, sorted by name. */
export function declareActions(
  actions: readonly ActionName[],
  lookups: LookupDescriptions = {},
): ToolDeclaration[] {
  return actions.toSorted().map((name) => {
    const { needs } = specOf(name);
    const properties = Object.fromEntries(
      fieldsOf(name).map((field) => [field, { ...schemaOf(field, name), description: FIELDS[field] }]),
    );
    return declare(name, purposeOf(name, lookups), { type: "object", properties, required: needs });
  });
}

function withAskedIn(schema: JsonSchema): JsonSchema {
  const { properties, required = [] } = schema as { properties?: object; required?: string[] };
  const askedIn = { type: "string", description: "the id of the new message that asks for this" };
  return { ...schema, properties: { ...properties, [ASKED_IN]: askedIn }, required: [...required, ASKED_IN] };
}

/** One function for each direct tool, and `delegate` for the workers. */
export function declareCallables({ workers, tools }: Callables, inGroup: boolean): ToolDeclaration[] {
  const forRoom = (schema: JsonSchema) => (inGroup ? withAskedIn(schema) : schema);
  const direct = tools.map((tool) =>
    declare(functionNameOf(tool.name), tool.description, forRoom(tool.parameters)),
  );
  if (workers.length === 0) return direct;
  const listed = workers.map(({ name, description }) => `- ${name}: ${description}`);
  const properties = {
    worker: { type: "string", enum: workers.map(({ name }) => name) },
    task: { type: "string", description: FIELDS.task },
  };
  const parameters = forRoom({ type: "object", properties, required: ["worker", "task"] });
  return [...direct, declare("delegate", ["Give a task to a worker.", ...listed].join("\n"), parameters)];
}

/** Every name that a call could rightly have. */
export const functionNames = ({ actions }: DecisionFrame, { workers, tools }: Callables): string[] => [
  ...actions,
  ...tools.map(({ name }) => functionNameOf(name)),
  ...workers.map(({ name }) => name),
];

/** The function meant by a name with a namespace before it, or in another case. */
export function meantFunction(written: string, names: readonly string[]): string | undefined {
  if (names.includes(written)) return written;
  const plain = (name: string) => name.toLowerCase().replace(/[_-]/g, "");
  const bare = plain(written.trim().split(/[.:]/).at(-1) ?? "");
  const meant = names.filter((name) => plain(name) === bare);
  return meant.length === 1 ? meant[0] : undefined;
}

const unescaping = (_key: string, value: unknown) =>
  typeof value === "string" ? unescapeText(value) : value;

/** Undefined if they are not an object. Words copied from the prompt get their brackets back. */
function readArguments(input: unknown): Record<string, Json> | undefined {
  try {
    const json = typeof input === "string" ? input.trim() || "{}" : JSON.stringify(input ?? {});
    const read = JSON.parse(json, /[&\\]/.test(json) ? unescaping : undefined);
    return typeof read === "object" && read && !Array.isArray(read) ? read : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The decision that a function call stands for. A name that nothing has is still a handoff, because the
 * supervisor knows why it cannot be run, and says so.
 */
export function readCall(call: Omit<ToolCall, "id">, frame: DecisionFrame, callables: Callables): Validation {
  const name = meantFunction(call.name, functionNames(frame, callables)) ?? clip(call.name, NAME_LIMIT);
  const given = readArguments(call.input);
  if (!given) return { ok: false, problem: `The arguments of ${name} were not a JSON object.` };

  const { [ASKED_IN]: targets, ...input } = given;
  const tool = callables.tools.find((candidate) => functionNameOf(candidate.name) === name)?.name;
  const isWorker = !tool && callables.workers.some((worker) => worker.name === name);
  if (!namesAction(name, frame) && !frame.actions.includes("delegate"))
    return {
      ok: false,
      problem: `${name} cannot be called now. Actions open to you: ${frame.actions.join(", ")}.`,
    };
  const raw = namesAction(name, frame)
    ? { targets, ...input, action: name }
    : isWorker
      ? { targets, ...input, action: "delegate", worker: name }
      : { targets, action: "delegate", tool: tool ?? name, input };
  const read = validateDecision(
    raw,
    frame,
    raw.action === "delegate" && frame.roomKind !== "group" ? [] : undefined,
  );
  if (!read.ok)
    return {
      ok: false,
      problem: raw.action === "delegate" ? read.problem.replace("targets", ASKED_IN) : read.problem,
    };
  const respelt = name === call.name ? [] : [`Read the function ${clip(call.name, NAME_LIMIT)} as ${name}.`];
  const repairs = [
    ...respelt,
    ...(isWorker ? [`Read a call to ${name} as delegate.`] : []),
    ...(read.repairs ?? []),
  ];
  return repairs.length > 0 ? { ...read, repairs } : read;
}
