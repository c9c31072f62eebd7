import type { InputField, OpenRequest } from "@greenroom/core";
import { VERBS, type Verb, WORDING } from "./wording.ts";

/** What people type to name a request. */
export const codeOf = ({ id }: Pick<OpenRequest, "id">): string => id.slice(0, 6);

export const hasCode = (request: OpenRequest, code?: string): boolean =>
  codeOf(request) === code?.toLowerCase();

export interface Command {
  readonly verb: Verb;
  readonly code?: string;
  /** What follows the code. */
  readonly rest: string;
}

const PACKS = Object.values(WORDING);
const VERB_OF = new Map(
  PACKS.flatMap(({ commands }) =>
    VERBS.flatMap((verb) => commands[verb].map((word) => [word, verb] as const)),
  ),
);
const COMMAND = new RegExp(
  `^([/／])?(${[...VERB_OF.keys()].join("|")})(?:\\s*([0-9a-f]{6})(?![0-9a-z]))?(.*)$`,
  "is",
);
const ENDING = /[\s.!。！]{1,10}$/;

/** Without a slash it takes the code of an open request to make a command, since "answer 123456" may be talk. */
export function readCommand(text: string): (Command & { readonly slashed: boolean }) | undefined {
  const [, slash, word = "", code, tail = ""] = COMMAND.exec(text.trim()) ?? [];
  const verb = VERB_OF.get(word.toLowerCase());
  if (!verb || (!code && (!slash || /^[\w@]/.test(tail)))) return undefined;
  const rest = verb === "answer" ? tail.trim() : tail.replace(ENDING, "").trim();
  return { verb, code, rest, slashed: Boolean(slash) };
}

/** A reply to an approval counts only if the whole of it is a yes or a no. */
export function readVerdict(text: string): "approve" | "deny" | undefined {
  const word = text.trim().replace(ENDING, "").toLowerCase();
  if (PACKS.some(({ yes, commands }) => [...yes, ...commands.approve].includes(word))) return "approve";
  if (PACKS.some(({ no, commands }) => [...no, ...commands.deny].includes(word))) return "deny";
  return undefined;
}

/** Values by field name. A lone field takes the whole text, and several take lines of `name: value`. */
export function readFields(text: string, fields: readonly InputField[]): Record<string, string> {
  const values = new Map<string, string>();
  let current = fields.length === 1 ? fields[0] : undefined;
  for (const line of text.split("\n")) {
    const [, key, value = ""] = /^([^:：=]+)[:：=](.*)$/s.exec(line) ?? [];
    const isKey = (name: string) => name.toLowerCase() === key?.trim().toLowerCase();
    const named = fields.find(({ name, label }) => isKey(name) || isKey(label));
    current = named ?? current;
    if (current) values.set(current.name, named ? value : `${values.get(current.name) ?? ""}\n${line}`);
  }
  const trimmed = [...values].map(([name, value]) => [name, value.trim()] as const);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}
