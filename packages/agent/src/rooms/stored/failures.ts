import { defineCollection, type ErrorCode, newId, type Store, storeKey, type Write } from "@greenroom/core";

/** Something that the character gave up on, kept so that an operator can see it. */
export interface Failure {
  /**
   * A `parked` batch failed three times. An `unknown` delivery may or may not have reached the room, and the
   * same goes for whatever a room had under way when its store was backed up.
   */
  readonly status: "parked" | "failed" | "unknown";
  readonly roomId: string;
  /** The unanswered messages, or the reply that was being delivered. */
  readonly messageIds: readonly string[];
  readonly code: ErrorCode;
  readonly at: number;
}

const failures = defineCollection<{ characterId: string; failure: Failure }>(
  "failures",
  ({ characterId, failure }) => [
    { key: storeKey(characterId), order: failure.at },
    { key: storeKey(characterId, failure.roomId), order: failure.at },
  ],
);

export const recordFailure = (characterId: string, failure: Failure): Write =>
  failures.put(newId(), { characterId, failure });

export async function listFailures(
  store: Store,
  characterId: string,
  roomId: string | undefined,
  limit: number,
): Promise<Failure[]> {
  const keys = [roomId === undefined ? storeKey(characterId) : storeKey(characterId, roomId)];
  return (await failures.find(store, { keys, descending: true, limit })).map(({ value }) => value.failure);
}
