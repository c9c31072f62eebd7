import type { ErrorInfo } from "../base/errors.ts";
import type { RoomRef } from "../base/message.ts";
import type { Audience } from "../storage/audience.ts";
import type { Source } from "../storage/erasure.ts";
import type { RoomFile } from "../storage/room-files.ts";
import type { Job } from "../work/job.ts";

/** Someone who said a line, or whom a memory is about. The host may not have given a name. */
export interface Subject {
  readonly id: string;
  readonly name?: string;
}

export const FACT_KINDS = [
  "identity",
  "date",
  "preference",
  "relationship",
  "habit",
  "event",
  "state",
] as const;
/** What sort of thing a fact says about a person. It sets how quickly the fact fades. */
export type FactKind = (typeof FACT_KINDS)[number];

/** What a person has one of at a time. Two current facts in one slot are a conflict. */
export const FACT_SLOTS = [
  "name",
  "pronouns",
  "birthday",
  "age",
  "home",
  "hometown",
  "job",
  "school",
  "partner",
] as const;
/** Something that a person has only one of at a time, such as a name or a birthday. */
export type FactSlot = (typeof FACT_SLOTS)[number];

/**
 * A `fact` is about one person, and an `episode` sums up a stretch of talk. `knowledge` is something
 * impersonal that was heard, and a `note` is something impersonal that the character was given.
 */
export const MEMORY_TYPES = ["fact", "episode", "knowledge", "note"] as const;
/** Whether a memory is a fact about a person, an episode, knowledge that was heard or a note that was given. */
export type MemoryType = (typeof MEMORY_TYPES)[number];

/** A room's id, or the room as a message names it. */
export type RoomName = string | (Pick<RoomRef, "id"> & Partial<RoomRef>);

/** One stored memory, with where it came from and who may read it. */
export interface Remembered {
  readonly id: string;
  readonly type: MemoryType;
  readonly text: string;
  readonly at: Date;
  readonly about?: Subject;
  /** Who said it. Absent if the host added it and named nobody. */
  readonly from?: Subject;
  /** The host reworded it, so its sources may say something else. */
  readonly corrected?: true;
  readonly kind?: FactKind;
  readonly slot?: FactSlot;
  /** Where it was heard. */
  readonly roomId?: string;
  readonly sources: readonly Source[];
  readonly audience: Audience;
  /**
   * From 1 when fresh, towards 0. Hearing a fact again restores 35% of the loss, and recalling it restores nothing.
   */
  readonly retention: number;
  /** When it stopped being true. */
  readonly endedAt?: Date;
  /** The ids of other current facts in its slot. */
  readonly conflicts?: readonly string[];
}

/** What to pass to `memory.remember`: the text, whom it is about, and where it may be known. */
export interface NewMemory {
  readonly text: string;
  /** The person that it is about. Without one, it is a note. */
  readonly about?: string | Subject;
  /** Where it was heard. Without one, a note is known everywhere, and a fact only in its person's direct chats. */
  readonly room?: RoomName;
  /** Who said it. What people say of themselves is also known in their private chats. */
  readonly from?: string | Subject;
  /** The message in `room` that it came from, and is erased with. It then counts as said by `from` only if it is in their words. */
  readonly messageId?: string;
  /** Widens it to every room of the character, or to every character of the store. */
  readonly scope?: "character" | "workspace";
  /** Sets how fast it fades. Without one, it never does. */
  readonly kind?: FactKind;
  readonly slot?: FactSlot;
}

/** One person, as the character knows them in one room. */
export interface Profile {
  /** Their strongest current facts, word for word, without what others have claimed of them. */
  readonly confirmed: readonly Remembered[];
  /**
   * Model-written. `fingerprint` stands for the `evidence` that it was written from. It is rewritten from that
   * evidence alone, at most every six hours, and is withheld as soon as a fact in it ends or is removed.
   */
  readonly impression?: {
    readonly text: string;
    readonly evidence: readonly string[];
    readonly fingerprint: string;
  };
}

/** Everything that a person may be given of their own data. Nothing in it is from a room where they never spoke. */
export interface PersonExport {
  readonly person: string;
  /** Their own. Read a file with `character.files(roomId)`. */
  readonly messages: readonly {
    roomId: string;
    id: string;
    at: Date;
    text: string;
    files?: readonly RoomFile[];
  }[];
  readonly memories: readonly Remembered[];
  readonly impressions: readonly { roomId: string; text: string }[];
  /** What the character has yet to say because of their messages. */
  readonly promises: readonly { roomId: string; what: string; at: Date; cron?: string }[];
  /** How close it feels to them, from 0 to 100, in each room where that has moved. */
  readonly affinity: readonly { roomId: string; score: number }[];
  /** What features keep of them alone. Absent if there is nothing. */
  readonly records?: readonly {
    feature: string;
    collection: string;
    id: string;
    roomId?: string;
    value: unknown;
  }[];
}

/** A way of talking that a room has. One that was never used or approved is dropped after 30 days. */
export interface Expression {
  readonly id: string;
  readonly situation: string;
  readonly style: string;
  readonly approved: boolean;
  readonly timesLearned: number;
  readonly usedAt?: Date;
}

/** A word that may mean something particular in a room. It has a `meaning` once that is confirmed. */
export interface JargonTerm {
  readonly id: string;
  readonly term: string;
  readonly meaning?: string;
  readonly sightings: number;
  /** Its meaning is no longer inferred. */
  readonly locked: boolean;
}

/** Background work that was given up. */
export interface LearningFailure {
  readonly task: string;
  readonly roomId: string;
  /** The messages that went unread. */
  readonly messageIds: readonly string[];
  readonly error: ErrorInfo;
  readonly at: Date;
}

/** What a character remembers. A method that is given a `room` sees only what the character knows there. */
export interface Memory {
  /** The same words again strengthen the memory that holds them. */
  remember(memory: NewMemory): Promise<Remembered>;
  /** Best first, 10 by default. */
  search(query: { room: RoomName; query: string; limit?: number }): Promise<Remembered[]>;
  /** Newest first, 100 by default. For the next page, `before` is the id of the last one. */
  list(query?: {
    about?: string;
    room?: RoomName;
    type?: MemoryType;
    limit?: number;
    before?: string;
  }): Promise<Remembered[]>;
  get(target: { id: string; room?: RoomName }): Promise<Remembered | undefined>;
  profile(target: { person: string; room: RoomName }): Promise<Profile>;
  /** Puts new words, under a new id, in a memory's place. With `room`, they count as heard there. Without `from`, they are the host's. */
  correct(
    change: { id: string } & Pick<NewMemory, "text" | "room" | "from" | "messageId">,
  ): Promise<Remembered>;
  /** Makes it known in one more room, or without `to` everywhere. Ask the person first, and for everywhere an owner. */
  share(target: { id: string; to?: RoomName }): Promise<Remembered>;
  /**
   * Deletes a memory, an expression or a term, which is then not learned again. Episodes and scenes that repeat it
   * go too.
   */
  remove(target: { id: string }): Promise<void>;
  export(target: { person: string }): Promise<PersonExport>;
  /**
   * Erases what a person said, what was said about them and all that came of either, and resolves once the
   * bytes are gone, as `history.remove({ person })` does. With `delayMs` it resolves once that is certain to happen, so much later.
   */
  forget(target: { person: string; delayMs?: number }): Promise<void>;

  /** Queues learning from every line of a room that has not been read: imports, and batches that failed. */
  learn(target: { room: RoomName }): Promise<Job>;
  /** The rooms whose newest lines wait to be learned from, with the job that will read them. */
  backlog(): Promise<{ roomId: string; lines: number; job: Job }[]>;
  /** Newest first, 50 by default. */
  failures(query?: { limit?: number }): Promise<LearningFailure[]>;
  readonly expressions: {
    list(query: { room: RoomName; limit?: number }): Promise<Expression[]>;
    approve(target: { id: string }): Promise<void>;
  };
  readonly jargon: {
    list(query: { room: RoomName; limit?: number }): Promise<JargonTerm[]>;
    /** Sets a meaning for good, in one room or without `room` everywhere. A room's own comes first. */
    define(term: { term: string; meaning: string; room?: RoomName }): Promise<JargonTerm>;
  };
}
