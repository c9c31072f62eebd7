/** What a person has one of at a time. Two current facts in one slot are a conflict. */
export declare const FACT_SLOTS: readonly ["name", "pronouns", "birthday", "age", "home", "hometown", "job", "school", "partner"];
export type FactSlot = (typeof FACT_SLOTS)[number];
/** Cautious, since a merge loses a fact: order, tense and negation all count. */
export declare const isSameWording: (a: string, b: string) => boolean;
/** Shared by loose rewordings of a text, and not by its negation. */
export declare function gistOf(text: string): string;
/** "I also run the website" takes no slot and ends nothing, whatever a model makes of it. */
export declare const onlyAdds: (said: string) => boolean;
export declare const isOpposite: (a: string, b: string) => boolean;
export interface Claim {
    readonly text: string;
    readonly at: number;
    readonly about?: {
        readonly id: string;
    };
    readonly from?: {
        readonly id: string;
    };
    readonly slot?: FactSlot;
}
/** Whether a model's claim that `next` ends `known` is believed. If not, both stand. */
export declare function mayReplace(next: Claim, known: Claim): boolean;
