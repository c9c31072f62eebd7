import { GreenroomError, type LoreEntry } from "@greenroom/core";
import type { RE2JS } from "re2js";

const SLASHED = /^\/(.+)\/([a-z]*)$/s;
const SPECIAL = /[\\^$.|?*+()[\]{}]/;
/** A letter or digit of a script that puts spaces between words. */
const IN_WORD = /[^\P{L}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]|\p{N}/u;

const LONGEST_PATTERN = 500;
/** In the engine's instructions: for one pattern, and for all of a book's. */
const LARGEST_PROGRAM = 2_000;
const MOST_INSTRUCTIONS = 100_000;
/** A pattern costs at most its instructions times the text's length. One turn may spend this much on them. */
const MOST_STEPS = 20_000_000;

/** Text to look for keys in. The texts of one turn share `left`. */
export interface Haystack {
  readonly text: string;
  readonly lowered: string;
  readonly left: { steps: number };
}

export const haystack = (text: string, left = { steps: MOST_STEPS }): Haystack => ({
  text,
  lowered: text.toLowerCase(),
  left,
});

export type Finder = (where: Haystack) => boolean;

export const hasPatterns = ({ keys = [], secondaryKeys = [], excludeKeys = [], regex }: LoreEntry): boolean =>
  [...keys, ...secondaryKeys, ...excludeKeys].some(
    (key) => SLASHED.test(key) || (regex && SPECIAL.test(key)),
  );

function findWords(key: string, { caseSensitive, wholeWords }: LoreEntry): Finder {
  const wanted = caseSensitive ? key : key.toLowerCase();
  const joins = (text: string, at: number) =>
    IN_WORD.test(text[at - 1] ?? "") && IN_WORD.test(text[at] ?? "");
  return (where) => {
    const text = caseSensitive ? where.text : where.lowered;
    for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1))
      if (!joins(text, at) && !(wholeWords && joins(text, at + wanted.length))) return true;
    return false;
  };
}

/** Patterns come from strangers, so they run on RE2, which never backtracks. */
export function createKeyCompiler(engine: typeof RE2JS | undefined) {
  const refused: string[] = [];
  let instructions = 0;

  function findPattern(source: string, flags: string): Finder | undefined {
    if (!engine || source.length > LONGEST_PATTERN || instructions > MOST_INSTRUCTIONS) return undefined;
    try {
      const pattern = engine.compile(engine.translateRegExp(new RegExp(source, flags)));
      const size = pattern.programSize();
      instructions += size;
      if (size > LARGEST_PROGRAM) return undefined;
      return ({ text, left }) => {
        if (size * text.length > left.steps) return false;
        left.steps -= size * text.length;
        return pattern.test(text);
      };
    } catch {
      return undefined;
    }
  }

  function findKey(key: string, entry: LoreEntry): (Finder | undefined)[] {
    const [, source, flags = ""] = SLASHED.exec(key) ?? [];
    if (source === undefined) {
      // SillyTavern marks every entry as a pattern, so `C++` must still match as it stands.
      const pattern = entry.regex && SPECIAL.test(key);
      return [findWords(key, entry), pattern ? findPattern(key, entry.caseSensitive ? "" : "i") : undefined];
    }
    const finder = findPattern(source, flags);
    if (!finder) refused.push(key);
    return [finder];
  }

  return {
    /** Finds any one of the keys. Undefined if there are none. */
    compile(given: readonly string[] | undefined, entry: LoreEntry): Finder | undefined {
      const keys = given?.map((key) => key.trim()).filter(Boolean);
      if (!keys?.length) return undefined;
      const finders = keys.flatMap((key) => findKey(key, entry));
      return (where) => finders.some((finds) => finds?.(where));
    },
    refusal: () =>
      refused.length === 0
        ? undefined
        : new GreenroomError("invalid_options", {
            message: `${refused.length} lore key(s) can never match, the first being ${refused[0]?.slice(0, 80)}.`,
            hint: "A pattern must be valid and small, with no lookaround or backreference.",
          }),
  };
}
