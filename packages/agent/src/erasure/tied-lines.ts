import { defineCollection, type Source, sourceKey, storeKey } from "@greenroom/core";
import { keysOf, type Provenance } from "../provenance.ts";

/** A notice, or words given to `say`, that goes with other messages or people, in whichever room they are. */
interface TiedLine {
  readonly characterId: string;
  readonly line: Source;
  readonly origin: Provenance;
  /** Part of its origin has been erased, and the line is still to go. */
  readonly isDue: boolean;
}

export const dueKey = (characterId: string): string => storeKey("due", characterId);

export const tiedLineId = (characterId: string, { roomId, messageId }: Source): string =>
  storeKey(characterId, roomId, messageId);

// It is listed under its own line too, so that the ids of its people never outlast that.
export const tiedLines = defineCollection<TiedLine>("tied-lines", ({ characterId, line, origin, isDue }) => {
  const keys = isDue ? [dueKey(characterId)] : [sourceKey(characterId, line), ...keysOf(characterId, origin)];
  return [...new Set(keys)].map((key) => ({ key, order: 0 }));
});
