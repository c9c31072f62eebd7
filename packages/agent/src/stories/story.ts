import type {
  AuthorsNote,
  HearOptions,
  Json,
  Lorebook,
  Person,
  RoomRef,
  StoryFile,
  Turn,
} from "@greenroom/core";
import type { HistoryMessage } from "../history/history-message.ts";
import type { RoomId } from "../queries.ts";

/** What a story keeps besides its lines. A branch begins with a copy. */
export interface StoryDetails {
  readonly name?: string;
  /** Who `{{user}}` is. The character is told the description. */
  readonly player?: Person & { readonly description?: string };
  readonly note?: AuthorsNote;
  /** What the card's variables start from. `stories.variables` gives them as they now stand. */
  readonly variables?: Readonly<Record<string, Json>>;
}

/** How a {@link Story} starts: its id, who plays, and which greeting opens it. */
export interface StoryOptions extends StoryDetails {
  /** Lorebooks of this story's own, beside the persona's: at most 20. */
  readonly lorebooks?: readonly Lorebook[];
  /** Its room's id. Without one every call begins a new story. With one that exists, that story goes on as it is. */
  readonly id?: string;
  /**
   * Which of the persona's greetings opens it, counting from 0. The others are that line's takes. It is not sent to a
   * channel.
   */
  readonly greeting?: number;
  /** For several players, who speak through `hear` with the story's `room`. The gate decides when to answer. */
  readonly group?: boolean;
}

/** A story as it is listed. */
export interface StorySummary extends StoryDetails {
  /** Its room's id. */
  readonly id: string;
  /** Isolated: nothing is remembered into or out of it. */
  readonly room: RoomRef;
  readonly createdAt: Date;
  /** Its own lorebooks, each with the number of its entries. */
  readonly lorebooks?: readonly { readonly name: string; readonly entries: number }[];
  readonly lastMessage?: HistoryMessage;
  /** The story that it was branched from. */
  readonly branchOf?: string;
  /** In a scene: the ids of its characters. */
  readonly cast?: readonly string[];
}

/** A role-play in an isolated room: no memory enters or leaves it. */
export interface Story extends StorySummary {
  /** The character's opening line, as history keeps it. Undefined if the persona has none. */
  readonly greeting?: string;
  /** The player speaks, under the name that this object has for them. Without a `player`, as the first owner, "User". */
  hear(text: string, options?: HearOptions): Turn;
}

/** A character's stories, at `character.stories`. `beginStory` adds one, and so does `history.branch` on one. */
export interface Stories {
  /**
   * Newest first, 100 by default. `player` is a person's id, and `after` is the last story of the page before.
   * Those that have a `cast` are listed only with `scenes`.
   */
  list(query?: {
    player?: string;
    scenes?: boolean;
    limit?: number;
    after?: RoomId;
  }): Promise<StorySummary[]>;
  /** The story, ready to go on. */
  get(id: RoomId): Promise<Story | undefined>;
  /** Changes the details given, and with `null` clears one. The player keeps their id. New `variables` replace all. */
  update(
    change: { id: RoomId; player?: { name?: string; description?: string } } & {
      [Key in "name" | "note" | "lorebooks" | "variables"]?: StoryOptions[Key] | null;
    },
  ): Promise<Story>;
  /**
   * Attaches a lorebook, such as `readLorebook` gives, in place of any of that name. `null` detaches it. It is
   * searched together with the persona's book, copied to branches, and erased with the story or its player.
   */
  setLorebook(change: { id: RoomId; name: string; lorebook: Lorebook | null }): Promise<Story>;
  /** Its variables after the last reply's chosen take. */
  variables(id: RoomId): Promise<Record<string, Json>>;
  /** Erases the story and all that was learned in it. Its branches stay. */
  delete(id: RoomId): Promise<void>;
  /** Its messages with their takes. `writeChat` makes a SillyTavern chat of it. */
  export(id: RoomId): Promise<StoryFile>;
  /**
   * Makes a new story of a file, such as `readStory` gives, and has it learned. `player` is a person's id. It is
   * stored whole or not at all.
   */
  import(
    file: StoryFile,
    options?: { id?: string; player?: string; cast?: readonly string[] },
  ): Promise<Story>;
}
