import { GreenroomError } from "../base/errors.ts";
import type { LocalePack } from "./pack.ts";
import { CHINESE } from "./packs/chinese.ts";
import { ENGLISH } from "./packs/english.ts";
import { FRENCH } from "./packs/french.ts";
import { GERMAN } from "./packs/german.ts";
import { JAPANESE } from "./packs/japanese.ts";
import { KOREAN } from "./packs/korean.ts";
import { PORTUGUESE } from "./packs/portuguese.ts";
import { RUSSIAN } from "./packs/russian.ts";
import { SPANISH } from "./packs/spanish.ts";

/** Of the packs that share a script, the first wins a tie. */
let packs: readonly LocalePack[] = [
  JAPANESE,
  KOREAN,
  CHINESE,
  RUSSIAN,
  ENGLISH,
  SPANISH,
  PORTUGUESE,
  FRENCH,
  GERMAN,
];

/** Dropped from a query in any language. Stored fingerprints of memories depend on exactly these. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  [ENGLISH, CHINESE, JAPANESE, KOREAN].flatMap(({ stopWords }) => stopWords),
);

/** The locale packs in use: the built-in ones, and those given to `addLocale`. */
export const locales = (): readonly LocalePack[] => packs;

export const scriptOf = ({ script }: LocalePack): RegExp => new RegExp(`\\p{sc=${script}}`, "u");

function check(pack: LocalePack): void {
  try {
    new Intl.Locale(pack.language);
    scriptOf(pack);
    if (!Array.isArray(pack.stopWords)) throw new TypeError("It has no list of stopWords.");
  } catch (cause) {
    throw new GreenroomError("invalid_options", {
      message: `The locale pack "${pack?.language}" cannot be used.`,
      hint: 'Give a language tag such as "it", a Unicode script such as "Latin", and stopWords.',
      cause,
    });
  }
}

/**
 * Adds a language to the whole process, or replaces the pack with the same tag. Call it before any text is stored
 * or searched, in every process that shares the store. To extend a built-in pack, add a changed copy of it from
 * `locales()`. Documents are indexed again, but stored lines and memories are found only by their words as written.
 */
export function addLocale(pack: LocalePack): void {
  check(pack);
  const at = packs.findIndex(({ language }) => language === pack.language);
  packs = at < 0 ? [...packs, pack] : packs.with(at, pack);
}

/** Something made from all the packs. It is made on first use, to keep imports quick, and again once they change. */
export function fromPacks<Made>(make: (packs: readonly LocalePack[]) => Made): () => Made {
  let last: { packs: readonly LocalePack[]; made: Made } | undefined;
  return () => {
    if (last?.packs !== packs) last = { packs, made: make(packs) };
    return last.made;
  };
}
