import { splitSentences } from "@greenroom/core";
import { isCode, traceableTerms } from "./tracing.ts";

/** Fewer words than this may be shared by chance, unless they are a whole sentence. */
const TELLING_WORDS = 3;
/** A long text has almost any few everyday words together somewhere, so it takes more or rarer ones to quote it. */
const MOST_CHANCE = 1e-4;
/** Added to a text's own, so that a word does not seem common only because the text is short. */
const UNSEEN_SENTENCES = 2_000;

interface Sentence<Source> {
  readonly source: Source;
  readonly size: number;
}

export interface QuoteQuery<Source> {
  /** Terms that the text may have from somewhere else. */
  readonly explained: ReadonlySet<string>;
  /** Whether the text's author could have seen a source. */
  saw(source: Source): boolean;
  /** Whether the text was written about a source, so that a single word can give it away. */
  isAbout(source: Source): boolean;
}

/**
 * Long texts, such as files and tool results, by their sentences. They hold too many words for a few shared ones to
 * mean anything, so a quote must be close to one sentence, or have one of their codes.
 */
export class Quotable<Source> {
  readonly #byTerm = new Map<string, Sentence<Source>[]>();
  #sentences = 0;

  add(source: Source, text: string): void {
    for (const terms of splitSentences(text).map(traceableTerms)) {
      this.#sentences++;
      const sentence = { source, size: terms.size };
      for (const term of terms) {
        if (!this.#byTerm.has(term)) this.#byTerm.set(term, []);
        this.#byTerm.get(term)?.push(sentence);
      }
    }
  }

  /** About how many of the sentences would have all of these terms by chance. */
  #chanceOf(terms: readonly string[]): number {
    const share = (term: string) =>
      (this.#byTerm.get(term)?.length ?? 0) / (this.#sentences + UNSEEN_SENTENCES);
    return terms.reduce((chance, term) => chance * share(term), this.#sentences);
  }

  isQuotedIn(text: string, query: QuoteQuery<Source>): boolean {
    return splitSentences(text).some((sentence) => this.#matches(traceableTerms(sentence), query));
  }

  #matches(terms: ReadonlySet<string>, { explained, saw, isAbout }: QuoteQuery<Source>): boolean {
    const shared = new Map<Sentence<Source>, string[]>();
    for (const term of terms)
      for (const sentence of this.#byTerm.get(term) ?? [])
        if (saw(sentence.source)) shared.set(sentence, [...(shared.get(sentence) ?? []), term]);
    return [...shared].some(([{ source, size }, common]) => {
      const taken = common.filter((term) => !explained.has(term));
      if (taken.length === 0) return false;
      if (taken.some(isCode)) return true;
      if (2 * common.length < Math.min(size, terms.size)) return false;
      if (isAbout(source)) return true;
      const isWhole = common.length === size && size > 1;
      return (isWhole || common.length >= TELLING_WORDS) && this.#chanceOf(common) < MOST_CHANCE;
    });
  }
}
