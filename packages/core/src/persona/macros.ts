import type { Random } from "../base/clock.ts";

export interface MacroValues {
  readonly char: string;
  readonly user: string;
  /** The built-in text that this one replaces. */
  readonly original?: string;
  /** Without it `{{random}}` and `{{roll}}` are as stable as `{{pick}}`. */
  readonly random?: Random;
  /** Keeps `{{hidden_key:…}}`, for a text that is searched for lore and not shown. */
  readonly scanning?: boolean;
}

const PIECES = /(\{\{(?!\{)|\}\}|<(?:bot|char|user)>)/i;
const CALL = /^\s*(\w+)\s*(?:::?|\s|$)/;
const DICE = /^(?:(\d{0,2})d)?(\d{1,9})([+-]\d{1,9})?$/i;
/** Macros inside more than this many others stay as they are, which keeps expansion linear. */
const DEEPEST = 8;

export const hasMacros = (text: string): boolean => PIECES.test(text);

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

function evaluate(body: string, values: MacroValues, stable: Random): string | undefined {
  if (body.trimStart().startsWith("//")) return "";
  const [call = "", name = ""] = CALL.exec(body) ?? [];
  const argument = body.slice(call.length);
  switch (name.toLowerCase()) {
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
  for (const [position, piece] of pieces.entries()) {
    if (position % 2 === 1 && piece.startsWith("<")) current += evaluate(piece.slice(1, -1), values, stable);
    else if (piece === "{{" && outer.length < DEEPEST) {
      outer.push(current);
      current = "";
    } else if (piece === "}}" && outer.length > 0) {
      current = outer.pop() + (evaluate(current, values, stable) ?? `{{${current}}}`);
    } else current += piece;
  }
  return [...outer, current].join("{{");
}
