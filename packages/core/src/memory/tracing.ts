import { FRAME_WORDS, THIRD_PERSON } from "../locale/memory.ts";
import { STOP_WORDS } from "../locale/search.ts";
import { tokenize } from "../search/tokenize.ts";
import { longestTerm } from "./query.ts";

/** A third of a learned text must be in the words of the people that it came from. */
const LEAST_SUPPORT = 1 / 3;
/** Fewer words than this may be shared by chance. */
const TELLING_RUN = 3;
const NUMBER = /^\d+$/;
const ONE_CHARACTER = /^.$/u;

let untelling: Set<string> | undefined;

/** The terms that say what a text is about. */
export function tellingTerms(text: string): Set<string> {
  untelling ??= new Set([...STOP_WORDS, ...FRAME_WORDS].map(longestTerm));
  const isPlain = (term: string) =>
    untelling?.has(term) ||
    (term.length === 2 && term > "\x7f" && [...term].some((half) => untelling?.has(half)));
  return new Set(tokenize(text).filter((term) => !isPlain(term)));
}

/**
 * Which of the `shown` texts a model's `text` has taken words from, given that it may use those of `own`.
 * Models cite less than they use, so this decides who may read the result and what it is erased with.
 * Each word is put down to the first text that holds it.
 */
export function traceWords<Shown extends { readonly text: string }>(
  text: string,
  own: readonly string[],
  shown: readonly Shown[],
): Shown[] {
  // Alone, a Chinese character is in too many lines to be traced to one.
  const untraced = new Set([...tellingTerms(text)].filter((term) => !ONE_CHARACTER.test(term)));
  const takeFrom = (source: string) =>
    untraced.size > 0 && tokenize(source).filter((term) => untraced.delete(term)).length > 0;
  own.forEach(takeFrom);
  return shown.filter((item) => takeFrom(item.text));
}

function shareIn(terms: readonly string[], text: string): number {
  const held = new Set(tokenize(text));
  return terms.filter((term) => held.has(term)).length / terms.length;
}

/** Whether `text` could have been drawn from what was `said`, and is not invented. */
export function isSupported(text: string, said: string): boolean {
  // Numbers may be dates that the model worked out, and pairs of Chinese characters change with any rewording.
  const isWord = (term: string) => !NUMBER.test(term) && tokenize(term).length === 1;
  const telling = [...tellingTerms(text)];
  const words = telling.filter(isWord);
  return shareIn([words, telling].find((terms) => terms.length > 0) ?? tokenize(text), said) >= LEAST_SUPPORT;
}

/**
 * Tells whether a text repeats one of `originals`. Less is needed if the text is known to be `onSubject`.
 * The words of what it is `answering` do not count, unless either speaks of a third person.
 */
export function echoesOf(originals: readonly string[]) {
  const termLists = originals.map((original) => [...tellingTerms(original)]);
  return (text: string, onSubject: boolean, answering = ""): boolean => {
    const held = new Set(tokenize(text));
    if (!THIRD_PERSON.test(`${answering}\n${text}`.toLowerCase()))
      for (const term of tokenize(answering)) held.delete(term);
    return termLists.some((terms) => {
      const shared = terms.filter((term) => held.has(term));
      if (onSubject) return shared.length / terms.length >= LEAST_SUPPORT;
      const words = shared.filter((term) => !ONE_CHARACTER.test(term));
      return words.length >= TELLING_RUN && 2 * shared.length > terms.length;
    });
  };
}
