import type { Random } from "../base/clock.ts";
/** The numbers of sightings at which a term's meaning is inferred. After the last it is locked. */
export declare const JARGON_RUNGS: readonly number[];
/** Whether `text` holds the phrase as whole words, in any case. */
export declare function usesPhrase(text: string, phrase: string): boolean;
export declare const namesAnyOf: (text: string, names: readonly string[]) => boolean;
/** More than laughter, an acknowledgement or an emoji. */
export declare const saysSomething: (text: string) => boolean;
/** A proposed term as it is kept, unless it is a name, has no letter or is one ASCII character. */
export declare function readTerm(proposed: string, names: readonly string[]): string | undefined;
/** Half of an expression as it is kept, unless it is too long or is tied to somebody by name. */
export declare function readExpression(proposed: string, names: readonly string[]): string | undefined;
interface Pooled {
    readonly timesLearned: number;
    readonly usedAt?: number;
}
/** Up to ten expressions to choose among. Those that people use often weigh more, and those just used less. */
export declare function drawPool<Item extends Pooled>(items: readonly Item[], now: number, random: Random): Item[];
export {};
