import { defineCollection } from "./collection.ts";
import { storeKey } from "./key.ts";
import type { Store, Write } from "./store.ts";

/** A message that something was derived from. */
export interface Source {
  readonly roomId: string;
  readonly messageId: string;
}

/** The index key under which a derived record lists each of its sources, so that erasure finds it. */
export const sourceKey = (characterId: string, { roomId, messageId }: Source): string =>
  storeKey("source", characterId, roomId, messageId);

/**
 * Removes or blanks everything that its feature derived from these messages.
 * It is run again after a crash, so it must be safe to repeat.
 */
export type Eraser = (sources: readonly Source[]) => Promise<void>;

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
