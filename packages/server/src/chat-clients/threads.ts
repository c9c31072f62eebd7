import { defineCollection, type Store } from "@greenroom/core";
import type { Seat } from "../access/seat.ts";
import { digest } from "../access/secrets.ts";

export interface Spoken {
  readonly role: string;
  readonly text: string;
}

/** The room that a stateless client's conversation goes on in. */
export interface Thread {
  readonly room: string;
  /** How many of the client's first messages came before the room, which does not hold them. */
  readonly unheard: number;
}

const threads = defineCollection<Thread>("server-threads");

type Owner = Pick<Seat, "character" | "caller">;

const keyOf = ({ character, caller }: Owner, history: readonly Spoken[]) =>
  digest(
    JSON.stringify([character.id, caller.person.id, history.map(({ role, text }) => [role, text.trim()])]),
  );

/**
 * A history that ends as one of the caller's rooms does continues that room, once. Any other, be it new,
 * edited or regenerated, starts a room, so no conversation can erase or join another.
 */
export async function takeThread(store: Store, owner: Owner, history: readonly Spoken[]): Promise<Thread> {
  const found = history.length > 0 ? await threads.get(store, keyOf(owner, history)) : undefined;
  const taken = found && (await store.commit([threads.delete(found.id, found.version)], { sync: false })).ok;
  return taken ? found.value : { room: `chat:${crypto.randomUUID()}`, unheard: history.length };
}

/** Notes that `history` is where this thread now stands. */
export async function leaveThread(store: Store, owner: Owner, history: readonly Spoken[], thread: Thread) {
  await store.commit([threads.put(keyOf(owner, history), thread)], { sync: false });
}
