/** The terms that say what a text is about. */
export declare function tellingTerms(text: string): Set<string>;
/**
 * Which of the `shown` texts a model's `text` has taken words from, given that it may use those of `own`.
 * Models cite less than they use, so this decides who may read the result and what it is erased with.
 * Each word is put down to the first text that holds it.
 */
export declare function traceWords<Shown extends {
    readonly text: string;
}>(text: string, own: readonly string[], shown: readonly Shown[]): Shown[];
/** Whether `text` could have been drawn from what was `said`, and is not invented. */
export declare function isSupported(text: string, said: string): boolean;
/**
 * Tells whether a text repeats one of `originals`. Less is needed if the text is known to be `onSubject`.
 * The words of what it is `answering` do not count, unless either speaks of a third person.
 */
export declare function echoesOf(originals: readonly string[]): (text: string, onSubject: boolean, answering?: string) => boolean;
