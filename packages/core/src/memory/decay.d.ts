declare const HALF_LIFE_DAYS: {
    readonly identity: 365;
    readonly date: 365;
    readonly preference: 90;
    readonly relationship: 90;
    readonly habit: 60;
    readonly event: 21;
    readonly state: 0.5;
};
export type FactKind = keyof typeof HALF_LIFE_DAYS;
export declare const FACT_KINDS: [FactKind, ...FactKind[]];
/** How firmly something is held. With no kind it never fades. */
export interface Hold {
    readonly kind?: FactKind;
    readonly strength: number;
    /** When it had that strength. */
    readonly heldAt: number;
}
export declare const retention: ({ kind, strength, heldAt }: Hold, now: number) => number;
export declare const fadesAt: ({ kind, strength, heldAt }: Hold) => number;
/** Only being said again strengthens a fact. If being recalled did, the first few would crowd out the rest. */
export declare function reinforce<Held extends Hold>(held: Held, at: number): Held;
export declare const rankWeight: (hold: Hold, now: number) => number;
export {};
