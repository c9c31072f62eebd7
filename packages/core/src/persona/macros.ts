import type { Random } from "../base/clock.ts";

/** Macros that stand for someone's name or words. */
const PERSONAL = ["user", "persona", "lastmessage", "lastusermessage", "lastcharmessage"] as const;
/** Macros whose value only a turn can give. */
const OF_TURN = [
  ...["persona", "lastmessage", "lastusermessage", "lastcharmessage", "idle_duration"],
  ...["time", "date", "weekday", "isotime", "isodate", "description", "personality", "scenario"],
] as const;
const FIXED = "char bot user original random pick roll reverse newline trim noop comment hidden_key".split(
  " ",
);
const VARIABLE = /^(get|set|add|inc|dec|has|delete)(?:global)?var$/;

export type TurnMacro = (typeof OF_TURN)[number];

export interface MacroValues {
  readonly char: string;
  readonly user: string;
  /** The built-in text that this one replaces. */
  readonly original?: string;
  /** Without it `{{random}}` and `{{roll}}` are as stable as `{{pick}}`. */
  readonly random?: Random;
  /** Keeps `{{hidden_key:…}}`, for a text that is searched for lore and not shown. */
  readonly scanning?: boolean;
  /** Read and changed by `{{getvar}}`, `{{setvar}}` and the like. */
  readonly variables?: Map<string, string>;
  readonly ofTurn?: Partial<Record<TurnMacro, () => string>>;
  /** In a script's replacement: what `{{match}}` or `{{match::1}}` stands for. */
  match?(group: string): string;
  /** Applied to what variables and messages fill in, which the text's author did not write. */
  quote?(text: string): string;
  /** Counts the characters that macros read and fill in. Expansions that share it reach the bound together. */
  readonly filled?: { length: number };
}

const PIECES = /(\{\{(?!\{)|\}\}|<(?:bot|char|user)>)/i;
const CALL = /^\s*(\w+)\s*(?:::?|\s|$)/;
const DICE = /^(?:(\d{0,2})d)?(\d{1,9})([+-]\d{1,9})?$/i;
/** Macros inside more than this many others stay as they are, which keeps expansion linear. */
const DEEPEST = 8;
/**
 * Macros can repeat a long value, and a variable can double itself, so both have a bound.
 * @limit Characters that one turn's macros fill in
 */
const MOST_FILLED = 200_000;
/** @limit Card variables in a room */
const MOST_VARIABLES = 200;
/** @limit Characters of a room's card variables */
const VARIABLES_LENGTH = 16_000;
const SETTER = /^\s*(?:set|add)(?:global)?var\b/i;
const GETTER = /^\s*get(?:global)?var\s*(?:::?|\s)(.*)/is;
/** Stands for `{{trim}}` until the line breaks around it are known. A noncharacter, which no text holds. */
const TRIM = "\ufdd0";

export const hasMacros = (text: string): boolean => PIECES.test(text);

const namesIn = (text: string) =>
  [...text.matchAll(/\{\{\s*([#.$]?[a-z_]\w*)/gi)].map(([, name = ""]) => name.toLowerCase());
const isOfTurn = (name: string): name is TurnMacro => OF_TURN.includes(name as TurnMacro);

/** Whether it must be expanded anew for each turn. */
export const changesByTurn = (text: string): boolean =>
  text.includes("{{") && namesIn(text).some((name) => isOfTurn(name) || VARIABLE.test(name));

/** The names of the macros in it that would stay as they are. */
export const unknownMacros = (text: string): string[] =>
  namesIn(text).filter((name) => !FIXED.includes(name) && !isOfTurn(name) && !VARIABLE.test(name));

/** The same sequence for the same seed (FNV-1a, then Lehmer's generator). */
function seeded(seed: string): Random {
  let state = 0x811c9dc5;
  for (let at = 0; at < seed.length; at++) state = Math.imul(state ^ seed.charCodeAt(at), 0x01000193);
  state = ((state >>> 0) % 2_147_483_646) + 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function choose(list: string, random: Random): string {
  const items = list.includes("::") ? list.split("::") : list.split(/(?<!\\),/);
  return (items[Math.floor(random() * items.length)] ?? "").replaceAll("\\,", ",").trim();
}

function roll(dice: string, random: Random): string | undefined {
  const [, count, sides, bonus = 0] = DICE.exec(dice.trim()) ?? [];
  if (!Number(sides)) return undefined;
  let total = Number(bonus);
  for (let left = Number(count || 1); left > 0; left--) total += 1 + Math.floor(random() * Number(sides));
  return String(total);
}

/** Numbers are summed, and anything else is joined. */
function add(value = "", added: string): string {
  const sum = Number(value) + Number(added);
  return Number.isFinite(sum) ? String(sum) : value + added;
}

function useVariable(verb: string, argument: string, values: MacroValues): string | undefined {
  const { variables, filled, quote = String } = values;
  if (!variables) return undefined;
  const [written = "", ...rest] = argument.split("::");
  const name = written.trim();
  const old = variables.get(name);
  // A long variable is work to read, however little it expands to.
  if (filled) filled.length += old?.length ?? 0;
  if (verb === "get")
    return quote(expandMacros(old ?? "", { ...values, variables: undefined, quote: undefined }));
  if (verb === "has") return String(old !== undefined);
  const step = { inc: "1", dec: "-1" }[verb];
  const value = verb === "set" ? rest.join("::") : add(old, step ?? rest.join("::"));
  let length = name.length + value.length;
  for (const [other, held] of variables) if (other !== name) length += other.length + held.length;
  if (verb === "delete") variables.delete(name);
  else if (length <= VARIABLES_LENGTH && (old !== undefined || variables.size < MOST_VARIABLES))
    variables.set(name, value);
  return step ? quote(variables.get(name) ?? "") : "";
}

function evaluate(body: string, values: MacroValues, stable: Random): string | undefined {
  if (body.trimStart().startsWith("//")) return "";
  const [call = "", written = ""] = CALL.exec(body) ?? [];
  const name = written.toLowerCase();
  const argument = body.slice(call.length);
  const [, verb] = VARIABLE.exec(name) ?? [];
  if (verb) return useVariable(verb, argument, values);
  if (isOfTurn(name)) {
    const value = values.ofTurn?.[name]?.();
    return value && (values.quote?.(value) ?? value);
  }
  switch (name) {
    case "match":
      return values.match?.(argument.trim());
    case "trim":
      return TRIM;
    case "char":
    case "bot":
      return values.char;
    case "user":
      return values.user;
    case "original":
      return values.original ?? "";
    case "random":
      return choose(argument, values.random ?? stable);
    case "pick":
      return choose(argument, stable);
    case "roll":
      return roll(argument, values.random ?? stable);
    case "reverse":
      return [...argument].reverse().join("");
    case "newline":
      return "\n";
    case "noop":
    case "comment":
      return "";
    case "hidden_key":
      return values.scanning ? argument : "";
    default:
      return undefined;
  }
}

/** Fills in `{{char}}`, `{{user}}` and the like. Unknown macros stay, and what is filled in opens no macro itself. */
export function expandMacros(text: string, values: MacroValues): string {
  const pieces = text.split(PIECES);
  if (pieces.length === 1) return text;
  const stable = seeded(values.user + text);
  const outer: string[] = [];
  let current = "";
  const { filled = { length: 0 } } = values;
  const counted = { ...values, filled };
  function fill(body: string): string {
    // A variable outlives the message that it was set at, so it keeps such a macro, and no copy that erasure would miss.
    const isBeingSet = [...outer, current].slice(1).some((open) => SETTER.test(open));
    const isKept = isBeingSet && PERSONAL.some((name) => name === CALL.exec(body)?.[1]?.toLowerCase());
    const [, copied] = (isBeingSet && GETTER.exec(body)) || [];
    let value: string | undefined;
    if (!isKept && filled.length <= MOST_FILLED)
      value = (copied && values.variables?.get(copied.trim())) || evaluate(body, counted, stable);
    filled.length += value?.length ?? 0;
    return value ?? `{{${body}}}`;
  }
  for (const [position, piece] of pieces.entries()) {
    if (position % 2 === 1 && piece.startsWith("<")) current += fill(piece.slice(1, -1));
    else if (piece === "{{" && outer.length < DEEPEST) {
      outer.push(current);
      current = "";
    } else if (piece === "}}" && outer.length > 0) {
      const body = current;
      current = outer.pop() ?? "";
      current += fill(body);
    } else current += piece;
  }
  const parts = [...outer, current].join("{{").split(TRIM);
  return parts
    .map((part, at) => (at > 0 ? part.trimStart() : part))
    .map((part, at) => (at < parts.length - 1 ? part.trimEnd() : part))
    .join("");
}
