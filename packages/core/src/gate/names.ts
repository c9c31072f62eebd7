import { foldText, isThirdPerson } from "../locale/read-cues.ts";

/** Scripts that put no space between a name and the next word. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]/u;
const LETTER = /[\p{L}\p{N}\p{M}]/u;
const CORE = /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?/u;
/** Made on first use, since loading its dictionary would slow every import. */
let words: Intl.Segmenter | undefined;

/** The folded ways to write a name: as it is, and without decoration, so that `[kit]_` is also `kit`. */
export function spellings(name: string): string[] {
  const folded = foldText(name);
  const core = CORE.exec(folded)?.[0] ?? "";
  if (core !== folded && (core.length > 2 || UNSPACED.test(core))) return [folded, core];
  return folded ? [folded] : [];
}

const inSpacedWord = (character = "") => LETTER.test(character) && !UNSPACED.test(character);

/** Whether a word runs on past `edge`. An underscore joins, unless nothing follows it. */
function runsOn(text: string, edge: number, step: 1 | -1): boolean {
  const next = text[edge + step] === "_" ? text[edge + 2 * step] : text[edge + step];
  return inSpacedWord(next) && inSpacedWord(text[edge]);
}

/** Whether the name that starts at `start` is a word of its own, and not part of a longer one. */
function standsAlone(text: string, start: number, name: string): boolean {
  if (name.length === 1 && UNSPACED.test(name)) {
    // One character occurs in countless words, so it must open a phrase and begin no dictionary word.
    if (LETTER.test(text[start - 1] ?? "")) return false;
    words ??= new Intl.Segmenter(undefined, { granularity: "word" });
    return words.segment(text.slice(start, start + 4)).containing(0)?.segment === name;
  }
  return !runsOn(text, start, -1) && !runsOn(text, start + name.length - 1, 1);
}

export function containsName(text: string, name: string): boolean {
  for (let start = text.indexOf(name); start >= 0; start = text.indexOf(name, start + 1)) {
    if (standsAlone(text, start, name)) return true;
  }
  return false;
}

/** "Bob try this", but not "Bob said so". With `marked`, only "Bob, try this" or a bare "Bob". */
export function opensWith(text: string, name: string, marked: boolean): boolean {
  if (!text.startsWith(name) || !standsAlone(text, 0, name)) return false;
  const rest = text.slice(name.length);
  return marked ? /^ ?(?:[,:;!?]|$)/.test(rest) : !isThirdPerson(rest);
}

/** "Try this, Bob", but not "I met Bob". */
export function closesWith(text: string, name: string): boolean {
  return text.endsWith(name) && /[,.!?|>。] ?$/.test(text.slice(-name.length - 2, -name.length));
}
