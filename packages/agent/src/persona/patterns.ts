import { expandMacros, GreenroomError, type MacroValues, parsePattern } from "@greenroom/core";
import type { RE2JS, RE2Set } from "re2js";

/** In the engine's instructions: for one pattern, and for all of a book's or all of the scripts. */
const LARGEST_PROGRAM = 2_000;
const MOST_INSTRUCTIONS = 100_000;
/** @limit Regex steps for a turn's lore, prompt scripts or reply scripts */
const MOST_STEPS = 20_000_000;
/** Small enough that a set can search the longest text within a turn's steps. */
const SET_INSTRUCTIONS = 600;

export type Names = Pick<MacroValues, "char" | "user">;

/** A search costs at most the pattern's instructions times the text's length. Searches that share this stop together. */
export class Steps {
  #left = MOST_STEPS;
  /** A search was skipped. */
  ranOut = false;

  spend(instructions: number, length: number): boolean {
    const cost = instructions * length;
    const fits = cost <= this.#left;
    if (fits) this.#left -= cost;
    else this.ranOut = true;
    return fits;
  }
}

const literal = (text: string) => text.replace(/[\\^$.|?*+()[\]{}/]/g, "\\$&");

/** A pattern in which `{{char}}` and `{{user}}` match those names. */
export const withNames = (pattern: string, { char, user }: Names): string =>
  expandMacros(pattern, { char: literal(char), user: literal(user) });

/** Patterns come from strangers, so they run on RE2, which never backtracks. It is loaded only if `needed`. */
export async function createPatternCompiler(needed: boolean) {
  const engine = needed ? (await import("re2js")).RE2JS : undefined;
  let instructions = 0;
  return (written: string, flags?: string): RE2JS | undefined => {
    const parsed = parsePattern(written, flags);
    if (!engine || !parsed || instructions > MOST_INSTRUCTIONS) return undefined;
    try {
      const pattern = engine.compile(engine.translateRegExp(parsed));
      instructions += pattern.programSize();
      return pattern.programSize() > LARGEST_PROGRAM ? undefined : pattern;
    } catch {
      return undefined;
    }
  };
}

/** Joins the items' patterns into sets, each of which reads a text once. Returns what finds the items that match. */
export async function joinPatterns<Item>(patterns: ReadonlyMap<Item, RE2JS>) {
  const sets: { set: RE2Set; items: Item[]; size: number }[] = [];
  const engine = patterns.size > 0 ? await import("re2js") : undefined;
  for (const [item, pattern] of patterns) {
    const isFull = (sets.at(-1)?.size ?? SET_INSTRUCTIONS) + pattern.programSize() > SET_INSTRUCTIONS;
    if (engine && isFull) sets.push({ set: new engine.RE2Set(), items: [], size: 0 });
    const last = sets.at(-1) as (typeof sets)[number];
    last.set.add(pattern.pattern());
    last.items.push(item);
    last.size += pattern.programSize();
  }
  for (const { set } of sets) set.compile();
  return (text: string, steps: Steps): Item[] =>
    sets.flatMap(({ set, items, size }) =>
      steps.spend(size, text.length) ? set.match(text).map((place) => items[place] as Item) : [],
    );
}

export const refusal = (what: string, refused: readonly string[]) =>
  new GreenroomError("invalid_options", {
    message: `${refused.length} ${what} can never match, the first being ${refused[0]?.slice(0, 80)}.`,
    hint: "A pattern must be valid and small, with no lookaround or backreference.",
  });
