import {
  defineCollection,
  type ErrorCode,
  type GateVerdict,
  GreenroomError,
  type Json,
  newId,
  type Source,
  type Store,
  sourceKey,
  storeKey,
  type Write,
} from "@greenroom/core";

/** Something that the character gave up on, kept so that an operator can see it and try it again. */
export interface Failure {
  readonly id: string;
  /**
   * The model gave no answer to `unanswered` messages, and the turn of `parked` ones died three times. A `failed`
   * delivery did not reach the room. An `unknown` one may have, and the same goes for whatever a room had under
   * way when its store was backed up.
   */
  readonly status: "unanswered" | "parked" | "failed" | "unknown";
  readonly roomId: string;
  /** The unanswered messages, or the reply that was being delivered. */
  readonly messageIds: readonly string[];
  readonly code: ErrorCode;
  readonly at: number;
}

/** The `data` that the host passed with a line, which the tools of a retry need too. */
interface LineData {
  readonly seq: number;
  readonly messageId: string;
  readonly data: Json;
}

/** What a retry does: answer these lines, or show this request. */
export type Redo =
  | {
      readonly answer: readonly number[];
      readonly disposition?: GateVerdict["disposition"];
      readonly data?: readonly LineData[];
    }
  | { readonly requestId: string };

export interface StoredFailure {
  readonly characterId: string;
  readonly failure: Omit<Failure, "id">;
  readonly redo?: Redo;
}

const dataIn = (redo: Redo | undefined) => (redo && "answer" in redo && redo.data) || [];

export const dataFor = (redo: Redo, seq: number): Json | undefined =>
  dataIn(redo).find((each) => each.seq === seq)?.data;

const failures = defineCollection<StoredFailure>(
  "failures",
  ({ characterId, failure: { roomId, at }, redo }) =>
    [
      storeKey(characterId),
      storeKey(characterId, roomId),
      ...dataIn(redo).map(({ messageId }) => sourceKey(characterId, { roomId, messageId })),
    ].map((key) => ({ key, order: at })),
);

/** Takes these messages' `data` out of the failures, which hold nothing else of them but ids. */
export async function eraseFailureData(store: Store, characterId: string, sources: readonly Source[]) {
  const keys = sources.map((source) => sourceKey(characterId, source));
  for await (const { id, value } of failures.scan(store, { keys })) {
    const { roomId } = value.failure;
    const stays = ({ messageId }: LineData) => !keys.includes(sourceKey(characterId, { roomId, messageId }));
    await failures.update(
      store,
      id,
      (found) => found?.redo && { ...found, redo: { ...found.redo, data: dataIn(found.redo).filter(stays) } },
    );
  }
}

export const recordFailure = (characterId: string, failure: StoredFailure["failure"], redo?: Redo): Write =>
  failures.put(newId(), { characterId, failure, redo });

export const removeFailure = (id: string, version: number): Write => failures.delete(id, version);

export async function loadFailure(store: Store, characterId: string, id: string) {
  const found = await failures.get(store, id);
  if (found?.value.characterId === characterId) return found;
  throw new GreenroomError("not_found", {
    message: `There is no failure with the id "${id}".`,
    hint: "Take an id from `failures.list`. One that has been retried is no longer there.",
  });
}

/** The listed failures whose retry would answer this line. */
export async function failuresOf(store: Store, characterId: string, roomId: string, seq: number) {
  const found: { id: string; version: number; redo: Extract<Redo, { answer: unknown }> }[] = [];
  for await (const { id, version, value } of failures.scan(store, {
    keys: [storeKey(characterId, roomId)],
  })) {
    const { redo, failure } = value;
    if (failure.status === "unanswered" && redo && "answer" in redo && redo.answer.includes(seq))
      found.push({ id, version, redo });
  }
  return found;
}

export async function listFailures(
  store: Store,
  characterId: string,
  roomId: string | undefined,
  limit: number,
): Promise<Failure[]> {
  const keys = [roomId === undefined ? storeKey(characterId) : storeKey(characterId, roomId)];
  const found = await failures.find(store, { keys, descending: true, limit });
  return found.map(({ id, value }) => ({ id, ...value.failure }));
}
