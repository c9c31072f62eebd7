import type { Match } from "../storage/store.ts";
/**
 * For each part of a query, what it scores in each item, by id. The parts are kept apart so that
 * one word repeated in five lines cannot outweigh two lines that hold every word between them.
 */
export type Hits = readonly ReadonlyMap<string, number>[];
export type Matcher = (terms: readonly string[], limit: number) => Promise<Match[]>;
export declare const sumOf: (hits: Hits, id: string) => number;
/** For a text that holds some of `terms` and was not among their best matches: the least that those scored. */
export declare function unlistedScore(hits: Hits, terms: readonly string[], text: string): number;
/** The `count` ids with the highest sums. */
export declare function bestHits(hits: Hits, count: number): string[];
/** Reads the best `depth` matches of each term, and adds what an embedder found `similar`. */
export declare function findHits(match: Matcher, terms: readonly string[], { depth, similar }: {
    depth: number;
    similar: readonly Match[];
}): Promise<Hits>;
