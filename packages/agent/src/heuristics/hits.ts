import { type Match, pointsByMeaning, tokenize } from "@greenroom/core";
import { coveredTerms, sameTerms } from "./query.ts";

/**
 * For each part of a query, what it scores in each item, by id. The parts are kept apart so that
 * one word repeated in five lines cannot outweigh two lines that hold every word between them.
 */
export type Hits = readonly ReadonlyMap<string, number>[];

export type Matcher = (terms: readonly string[], limit: number) => Promise<Match[]>;

/** What another form of a word, and something that it covers, count for beside the word itself. */
const SAME = 0.75;
const COVERED = 0.5;
/** The most that a match by meaning has to lend, as a share of the best match of words. */
const MOST_LENT = 0.15;
/** A longer query is searched for as a whole. */
const MOST_PARTS = 16;

export const sumOf = (hits: Hits, id: string): number =>
  hits.reduce((sum, part) => sum + (part.get(id) ?? 0), 0);

/** For a text that holds some of `terms` and was not among their best matches: the least that those scored. */
export function unlistedScore(hits: Hits, terms: readonly string[], text: string): number {
  if (terms.length > MOST_PARTS) return 0;
  const held = tokenize(text);
  const scores = terms.map((term, at) =>
    held.includes(term) && hits[at]?.size ? Math.min(...hits[at].values()) : 0,
  );
  return scores.reduce((sum, score) => sum + score, 0);
}

/** The `count` ids with the highest sums. */
export function bestHits(hits: Hits, count: number): string[] {
  const sums = new Map<string, number>();
  for (const part of hits) part.forEach((score, id) => void sums.set(id, (sums.get(id) ?? 0) + score));
  // Numbers sort without garbage, and leave few ids to sort.
  const floor = Float64Array.from(sums.values()).sort().at(-count) ?? -Infinity;
  const sum = (id: string) => sums.get(id) as number;
  const best = [...sums.keys()].filter((id) => sum(id) >= floor);
  return best.sort((a, b) => sum(b) - sum(a)).slice(0, count);
}

async function matchPart(match: Matcher, terms: readonly string[], depth: number) {
  const part = new Map<string, number>();
  async function add(some: readonly string[], share: number) {
    if (some.length === 0) return;
    for (const { id, score } of await match(some, depth))
      part.set(id, Math.max(share * score, part.get(id) ?? 0));
  }
  await Promise.all([
    add(terms, 1),
    add(terms.flatMap(sameTerms), SAME),
    add(terms.flatMap(coveredTerms), COVERED),
  ]);
  return part;
}

/** Reads the best `depth` matches of each term. */
export async function findHits(match: Matcher, terms: readonly string[], depth: number): Promise<Hits> {
  const parts = terms.length > MOST_PARTS ? [terms] : terms.map((term) => [term]);
  const hits = await Promise.all(parts.map((part) => matchPart(match, part, depth)));
  // An item that holds several common words may be among the best for none of them alone.
  if (parts.length > 1 && hits.some(({ size }) => size >= depth)) {
    const whole = await match(terms, depth);
    hits.push(new Map(whole.map(({ id, score }) => [id, Math.max(0, score - sumOf(hits, id))])));
  }
  return hits;
}

/** Weights become whole numbers of repeats when they are multiplied by this. */
const REPEATS = 4;

/** Reads the best `depth` matches of all the terms in one search, where a term is repeated to give it weight. */
export async function findTogether(match: Matcher, terms: readonly string[], depth: number): Promise<Hits> {
  if (terms.length === 0) return [];
  const weights = new Map<string, number>();
  for (const term of terms.flatMap(coveredTerms)) weights.set(term, COVERED);
  for (const term of terms.flatMap(sameTerms)) weights.set(term, SAME);
  for (const term of terms) weights.set(term, 1);
  const repeated = [...weights].flatMap(([term, weight]) => Array<string>(REPEATS * weight).fill(term));
  return [new Map((await match(repeated, depth)).map(({ id, score }) => [id, score / REPEATS]))];
}

/**
 * Adds what an embedder found `similar` to the hits. Lines lend their hits to their neighbours, and a sure match
 * would bring up all around it, so the points above a limit come apart, as each item's `surplus`.
 */
export function withMeaning(
  byWords: Hits,
  similar: readonly Match[],
): { hits: Hits; surplus: ReadonlyMap<string, number> } {
  const [part, surplus] = [new Map<string, number>(), new Map<string, number>()];
  if (similar.length === 0) return { hits: byWords, surplus };
  const wordScores = bestHits(byWords, similar.length).map((id) => sumOf(byWords, id));
  const most = MOST_LENT * (wordScores[0] ?? 1);
  for (const [id, points] of pointsByMeaning(wordScores, similar)) {
    if (points > 0) part.set(id, Math.min(points, most));
    if (points > most) surplus.set(id, points - most);
  }
  return { hits: [...byWords, part], surplus };
}
