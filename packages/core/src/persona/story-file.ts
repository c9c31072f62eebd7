/**
 * A standing instruction for one story, which the model reads among the last lines of the history. Providers cache
 * nothing after it.
 */
export interface AuthorsNote {
  readonly text: string;
  /** How many lines from the end it stands. The nearer, the more it weighs. Defaults to 4. */
  readonly depth?: number;
}

/** A story apart from any store: what `stories.export` gives, and `stories.import` takes. */
export interface StoryFile {
  readonly name?: string;
  readonly characterName: string;
  readonly player: { readonly name: string; readonly description?: string };
  readonly note?: AuthorsNote;
  readonly messages: readonly {
    /** An `other` is a further player or character. What the `narrator` says is a world event. */
    readonly speaker: "character" | "player" | "other" | "narrator";
    readonly name: string;
    readonly text: string;
    readonly at?: Date;
    /** All of its takes, where it has several, and the position of `text` among them. */
    readonly takes?: readonly string[];
    readonly take?: number;
  }[];
}
