import { type Period } from "./period.ts";
/** Someone who said a line, or whom a memory is about. The host may not have given a name. */
export interface Subject {
    readonly id: string;
    readonly name?: string;
}
/** What a search is for. */
export interface Query {
    readonly terms: readonly string[];
    /** The words that name `period`. They may also stand in what is looked for. */
    readonly timeTerms: readonly string[];
    readonly period?: Period;
    readonly asksWhen: boolean;
}
/** `today` gives the local date, as `2027-01-02`. */
export declare function readQuery(text: string, today: () => string): Query;
/** A word's own term. Of a two-character Chinese word, that is the pair. */
export declare const longestTerm: (word: string) => string;
export declare const sameTerms: (term: string) => readonly string[];
export declare const coveredTerms: (term: string) => readonly string[];
/** The terms by which a query can name someone. One character of a longer name would name too many. */
export declare function nameTerms(name?: string): string[];
/** Marked, so that a line by Rose is no match for "rose". */
export declare const byName: (term: string) => string;
export declare const byPerson: (personId: string) => string;
/** What a line or a memory is indexed under: its words, its person and its day. */
export declare function indexTerms(text: string, at: number, person?: Subject): string[];
