import type { Audience } from "./audience.ts";
import { defineCollection } from "./collection.ts";
import { storeKey } from "./key.ts";
import type { Store, Write } from "./store.ts";

/** A message that something was derived from. */
export interface Source {
  readonly roomId: string;
  readonly messageId: string;
}

/** As much of a line as tells where it came from. */
interface LineIds {
  readonly id: string;
  readonly from?: { readonly id: string };
  readonly request?: { readonly from: { readonly id: string }; readonly messageId: string };
}

/**
 * The people and messages that some data comes from. It is erased with any of them. A command's call, a turn and a
 * reply can each be passed as they are. A turn or a reply has everyone in its batch, so to name only one of them,
 * pass `{ room, from, messageId }`.
 */
export interface Origin {
  readonly room?: { readonly id: string } | string;
  /** The person whom it is about, and their message in `room`. */
  readonly from?: { readonly id: string };
  readonly messageId?: string;
  /** Lines of `room` that it was drawn from. */
  readonly batch?: readonly LineIds[];
  readonly line?: LineIds;
  /** Any further people and messages. */
  readonly people?: readonly string[];
  readonly sources?: readonly Source[];
}

/** The index key under which a derived record lists each of its sources, so that erasure finds it. */
export const sourceKey = (characterId: string, { roomId, messageId }: Source): string =>
  storeKey("source", characterId, roomId, messageId);

/**
 * Removes or blanks everything that its feature derived from these messages.
 * It is run again after a crash, so it must be safe to repeat.
 */
export type Eraser = (sources: readonly Source[]) => Promise<void>;

/** What an erasure is asked for: some messages, or a person. */
export type ErasureScope = { readonly sources: readonly Source[] } | { readonly personId: string };

/** Something that a feature keeps and that an erasure will take. Lines in which the character repeated it go too. */
export interface Statement {
  readonly text: string;
  /** Repeats are looked for only in rooms that could read it. */
  readonly audience: Audience;
  readonly about?: { readonly id: string; readonly name?: string };
  /** The messages that say it. They go with the person that it is about, except from someone else's private room. */
  readonly statedIn?: readonly Source[];
}

/** A person who is being erased. It holds none of their words. */
export interface ErasedPerson {
  readonly id: string;
  /** When that was asked for. */
  readonly at: number;
  /** The rooms in which they spoke. */
  readonly rooms: readonly {
    readonly id: string;
    /** It was theirs alone, and all of it goes. */
    readonly isPrivate: boolean;
    /** The `seq` of its last line. */
    readonly head: number;
    /** The `seq`s of other people's lines that seem to speak of them, and that stay. */
    readonly mentions: readonly number[];
  }[];
}

/** A part of a character that keeps something of messages or people. After a crash each method may be called again. */
export interface Erasable {
  /** Called before anything is erased. */
  readonly statements?: (scope: ErasureScope, characterId: string) => Promise<readonly Statement[]>;
  /** The text of a message's files, in pieces, before it is erased. Replies that quote it go too. */
  readonly attachedText?: (source: Source, characterId: string) => Promise<readonly string[]>;
  /** Removes what it keeps of a person besides what came of their messages, which `erase` is given next. */
  readonly erasePerson?: (person: ErasedPerson, characterId: string) => Promise<void>;
  /** These messages of one room were edited, regenerated or given another take. `erase` is given them next. */
  readonly beforeRevision?: (sources: readonly Source[], characterId: string) => Promise<void>;
  /**
   * An `Eraser` that is also told whose messages they were, since characters may share a feature. A feature's is
   * also given messages that stay with other words, since what it made of the former ones must go.
   */
  readonly erase?: (sources: readonly Source[], characterId: string) => Promise<void>;
  /** Every room is being emptied. Removes what it keeps of rooms besides what came of their messages. */
  readonly eraseEverything?: (characterId: string) => Promise<void>;
}

const tombstones = defineCollection<{ erasedAt: number }>("tombstones");

/** Goes in the commit that erases messages of a room, before anything derived from them is looked for. */
export const leaveTombstone = (characterId: string, roomId: string, erasedAt: number): Write =>
  tombstones.put(storeKey(characterId, roomId), { erasedAt });

/**
 * Background work calls this before it reads a room, and commits the returned write with its results.
 * The commit then fails if anything in the room was erased meanwhile.
 */
export async function guardAgainstErasure(store: Store, characterId: string, roomId: string): Promise<Write> {
  const id = storeKey(characterId, roomId);
  return tombstones.check(id, (await tombstones.get(store, id))?.version ?? 0);
}
