import { STOP_WORDS, tokenize } from "@greenroom/core";
import { longestTerm } from "./query.ts";
import { FRAME_WORDS, THIRD_PERSON } from "./wording.ts";

/** A third of a learned text must be in the words of the people that it came from. */
const LEAST_SUPPORT = 1 / 3;
/** Fewer words than this may be shared by chance. */
const TELLING_RUN = 3;
const NUMBER = /^\d+$/;
const ONE_CHARACTER = /^.$/u;

/** A phone number, password or key. Unlike a word or a year, nobody comes up with the same one by chance. */
export const isCode = (term: string): boolean => /^(?=.*\d).{6}/.test(term);

let untelling: Set<string> | undefined;

/** The terms that say what a text is about. */
export function tellingTerms(text: string): Set<string> {
  untelling ??= new Set([...STOP_WORDS, ...FRAME_WORDS].map(longestTerm));
  const isPlain = (term: string) =>
    untelling?.has(term) ||
    (term.length === 2 && term > "\x7f" && [...term].some((half) => untelling?.has(half)));
  return new Set(tokenize(text).filter((term) => !isPlain(term)));
}

/** Alone, a Chinese character is in too many lines to be traced to one. */
export const traceableTerms = (text: string): Set<string> =>
  new Set([...tellingTerms(text)].filter((term) => !ONE_CHARACTER.test(term)));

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
  const untraced = traceableTerms(text);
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

type Terms = readonly string[];

/**
 * Lists each of these under its rarer terms. A text that shares `share` of them must hold one of those, so
 * common words bring up few lists to compare it with.
 */
function byRareTerms(lists: readonly Terms[], share: number): Map<string, Terms[]> {
  const uses = new Map<string, number>();
  for (const term of lists.flat()) uses.set(term, (uses.get(term) ?? 0) + 1);
  const index = new Map<string, Terms[]>();
  for (const terms of lists) {
    const rarest = terms.toSorted((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0));
    for (const term of rarest.slice(0, terms.length - Math.ceil(share * terms.length) + 1)) {
      if (!index.has(term)) index.set(term, []);
      index.get(term)?.push(terms);
    }
  }
  return index;
}

/**
 * Tells whether a text repeats one of `originals`. Less is needed if the text is known to be `onSubject`.
 * The words of what it is `answering` do not count, unless either speaks of a third person. Nor do `names`, or the
 * words that are `explained` some other way. `habitual` words count, but a part of an original needs another too.
 */
export function echoesOf(originals: readonly string[], names: readonly string[] = []) {
  const ignored = new Set(tokenize(names.join("\n")));
  const lists = originals.map((original) => [...tellingTerms(original)].filter((term) => !ignored.has(term)));
  const [loose, strict] = [byRareTerms(lists, LEAST_SUPPORT), byRareTerms(lists, 1 / 2)];
  return (
    text: string,
    onSubject: boolean,
    answering = "",
    explained = "",
    habitual: Terms = [],
  ): boolean => {
    const held = new Set(tokenize(text));
    for (const term of tokenize(explained)) held.delete(term);
    if (!THIRD_PERSON.test(`${answering}\n${text}`.toLowerCase()))
      for (const term of tokenize(answering)) held.delete(term);
    const isEchoed = (terms: Terms) => {
      const shared = terms.filter((term) => held.has(term));
      if (onSubject && shared.length === terms.length && terms.length > 1) return true;
      if (onSubject && shared.some((term) => !habitual.includes(term)))
        return shared.length / terms.length >= LEAST_SUPPORT;
      if (2 * shared.length <= terms.length) return false;
      return shared.filter((term) => !ONE_CHARACTER.test(term)).length >= TELLING_RUN;
    };
    return [...held].some((term) => (onSubject ? loose : strict).get(term)?.some(isEchoed));
  };
}
