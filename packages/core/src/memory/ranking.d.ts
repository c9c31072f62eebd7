import type { Match } from "../storage/store.ts";
import { type Hits, type Matcher } from "./hits.ts";
import { type Query, type Subject } from "./query.ts";
/** A line or a memory, as ranking sees it. */
export interface Candidate<Item> {
    readonly id: string;
    readonly item: Item;
    readonly text: string;
    readonly at: number;
    readonly person?: Subject;
    /** How well its words match, with whatever its neighbours lend it. */
    readonly relevance: number;
    /** What it is worth whatever the query. */
    readonly weight: number;
}
/** Lines or memories, indexed under `indexTerms` and already narrowed to what the reader may see. */
export interface Corpus<Item> {
    /** Those who spoke lately, under their present names. */
    readonly people: readonly Subject[];
    readonly match: Matcher;
    /** About `count` of the items that these hits point to most, and the `nominated` ones. */
    load(hits: Hits, count: number, nominated: readonly string[]): Promise<Candidate<Item>[]>;
}
interface RankOptions {
    readonly limit: number;
    /** What an embedder finds closest to the query, best first. */
    readonly similar?: readonly Match[];
    /** The local date of an instant, as `2027-01-02`. */
    dayOf(at: number): string;
}
/** The one ranking behind `history.search`, `inspect`, `recall` and the memories that a prompt is given. */
export declare function rank<Item>(corpus: Corpus<Item>, query: Query, options: RankOptions): Promise<Item[]>;
export {};
