import type { Store, Write } from "@greenroom/core";
import { idsOf, same } from "./suite.ts";

// Writes and reads of one collection, one log and one text index, all of the same name.
export const NAME = "things";

export const put = (id: string, value: unknown, ifVersion?: number): Write => ({
  op: "put",
  collection: NAME,
  id,
  value,
  ifVersion,
});

/** A record whose value is its id, listed at these orders by key. */
export const listed = (id: string, orders: Record<string, number>): Write => ({
  op: "put",
  collection: NAME,
  id,
  value: id,
  indexes: Object.entries(orders).map(([key, order]) => ({ key, order })),
});

export const remove = (id: string, ifVersion?: number): Write => ({
  op: "delete",
  collection: NAME,
  id,
  ifVersion,
});
export const check = (id: string, ifVersion: number): Write => ({
  op: "check",
  collection: NAME,
  id,
  ifVersion,
});
export const append = (seq: number, id: string, value: unknown = id): Write => ({
  op: "append",
  log: NAME,
  seq,
  id,
  value,
});
export const replace = (seq: number, value: unknown): Write => ({ op: "replace", log: NAME, seq, value });
export const unindex = (id: string): Write => ({ op: "unindex", index: NAME, id });

export const index = (id: string, words: string, audience?: readonly string[]): Write => ({
  op: "index",
  index: NAME,
  id,
  terms: words ? words.split(" ") : [],
  audience,
});

export const commits = async (store: Store, ...writes: Write[]) =>
  same(await store.commit(writes), { ok: true });

export const failsAt = async (failed: number, store: Store, ...writes: Write[]) =>
  same(await store.commit(writes), { ok: false, failed });

export const get = async (store: Store, id: string) => (await store.records.get(NAME, [id]))[0];
export const entries = (store: Store) => store.logs.range(NAME, { limit: 1_000 });

export const under = async (store: Store, key: string) =>
  idsOf(await store.records.find(NAME, { keys: [key], limit: 1_000 }));

export const search = (store: Store, words: string, audience?: readonly string[], limit = 100) =>
  store.text.search(NAME, { terms: words.split(" "), audience, limit });
