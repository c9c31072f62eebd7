import {
  check,
  type Feature,
  type FeatureParts,
  GreenroomError,
  isAction,
  isReservedTag,
  specOf,
} from "@greenroom/core";
import * as z from "zod";

/** A feature that has been set up. */
export interface Loaded {
  readonly name: string;
  readonly parts: FeatureParts;
}

/** The chat channels take these themselves, to answer approvals and questions. */
export const REQUEST_COMMANDS = [
  ...["approve", "deny", "decline", "reject", "answer", "requests"],
  ...["同意", "批准", "拒绝", "拒絕", "回答", "待办", "待辦"],
];

const callback = z.custom((value) => typeof value === "function", "expected a function");
const named = z.looseObject({ name: z.string().min(1) });
const byName = (name: RegExp, rule: string, part: z.ZodType) =>
  z.record(z.string().regex(name), part, {
    error: ({ code }) => (code === "invalid_key" ? `a name must be ${rule}` : undefined),
  });

const partsSchema = z
  .strictObject({
    blocks: z.array(
      z.union(
        [named.extend({ text: z.string() }), named.extend({ render: callback })],
        "expected { name, text } or { name, render }",
      ),
    ),
    lookups: byName(
      /^[a-z][\w-]{0,63}$/i,
      "up to 64 letters, digits, _ or -, and begin with a letter",
      z.strictObject({ description: z.string().min(1), run: callback, isUseful: callback.optional() }),
    ),
    commands: byName(
      /^[\p{Ll}\p{Lo}\p{N}_-]{1,32}$/u,
      "up to 32 lower-case letters, digits, _ or -, with no slash",
      z.strictObject({
        description: z.string(),
        access: z
          .union(
            [z.enum(["owner", "admin", "anyone"]), callback],
            'expected "owner", "admin", "anyone" or a function',
          )
          .optional(),
        run: callback,
      }),
    ),
    tags: byName(
      /^[a-z][a-z0-9_-]{0,22}$/,
      "up to 23 lower-case letters, digits, _ or -",
      z.strictObject({ instructions: z.string().optional(), accepts: callback.optional() }),
    ),
    jobs: z.array(named),
    workers: z.array(named),
    stickers: z.looseObject({ emotions: callback, choose: callback }),
    api: z.looseObject({}),
    beforeMessage: callback,
    gateFacts: callback,
    onCrowded: callback,
    replyWrites: callback,
    onReply: callback,
    statements: callback,
    attachedText: callback,
    beforeRevision: callback,
    erase: callback,
    erasePerson: callback,
    eraseEverything: callback,
    exportPerson: callback,
  })
  .partial();

export function checkParts({ name }: Feature, parts: unknown): void {
  const hint = "Have `setup` return an object as in FeatureParts.";
  check(partsSchema, parts, { what: `result of the feature "${name}"`, code: "invalid_options", hint });
}

export const clash = (message: string) =>
  new GreenroomError("invalid_options", { message, hint: "Rename it, or leave one of them out." });

/** Refuses a name that two features have, or that is `reserved` by something else. */
function refuseClashes(
  features: readonly Loaded[],
  kind: string,
  namesOf: (parts: FeatureParts) => readonly string[],
  reserved: (name: string) => string | false = () => false,
): void {
  const owners = new Map<string, string>();
  for (const { name: feature, parts } of features) {
    for (const name of namesOf(parts)) {
      const other = owners.get(name) ?? reserved(name);
      if (other) throw clash(`The ${kind} "${name}" of the feature "${feature}" has the name of ${other}.`);
      if (kind !== "lookup") owners.set(name, `a ${kind} of the feature "${feature}"`);
    }
  }
}

const names = (list: readonly { name: string }[] = []) => list.map(({ name }) => name);

/** `given` are the character's own workers and tools. Lookups of one name are no clash, since they merge. */
export function checkNames(
  features: readonly Loaded[],
  given: Required<Pick<FeatureParts, "workers">> & { readonly tools: readonly { name: string }[] },
): void {
  const workers = [...given.workers, ...features.flatMap(({ parts }) => parts.workers ?? [])];
  const callables = names([...workers, ...given.tools, ...workers.flatMap(({ tools }) => tools ?? [])]);
  const lookups = features.flatMap(({ parts }) => Object.keys(parts.lookups ?? {}));
  refuseClashes(
    features,
    "lookup",
    (parts) => Object.keys(parts.lookups ?? {}),
    // A tool that has the name of one of the table's lookups is declared under another.
    (name) =>
      isAction(name)
        ? specOf(name).kind !== "cognitive" && "an action"
        : callables.includes(name) && "a tool or a worker",
  );
  refuseClashes(
    features,
    "command",
    ({ commands = {} }) => Object.keys(commands),
    (name) => REQUEST_COMMANDS.includes(name) && "a command with which channels answer requests",
  );
  refuseClashes(
    features,
    "tag",
    ({ tags = {} }) => Object.keys(tags),
    (name) => (isReservedTag(name) || lookups.includes(name)) && "a tag of the protocol",
  );
  refuseClashes(features, "part", ({ stickers }) => (stickers ? ["stickers"] : []));
  refuseClashes(features, "block", ({ blocks }) => names(blocks));
  refuseClashes(features, "job", ({ jobs }) => names(jobs));
  refuseClashes(
    features,
    "worker",
    (parts) => names(parts.workers),
    (name) => names([...given.workers, ...given.tools]).includes(name) && "one of `workers` or `tools`",
  );
}
