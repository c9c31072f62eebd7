import type { Store } from "@greenroom/core";
import { increment } from "./commits.ts";
import { contentOf } from "./files.ts";
import { type Cases, idsOf, same, upTo } from "./suite.ts";
import {
  append,
  commits,
  entries,
  get,
  index,
  listed,
  NAME,
  put,
  remove,
  search,
  under,
  unindex,
} from "./writes.ts";

const VECTOR = { vector: Float32Array.of(1, 0), audience: ["all"] };

/** Puts `id` in every part of the store. */
async function fill(store: Store, id: string): Promise<void> {
  await commits(store, listed(id, { k: 1 }), append(1, id), index(id, "cat"));
  await store.vectors.upsert(NAME, [{ id, ...VECTOR }]);
  await store.files.write("file", new TextEncoder().encode(id));
}

const nearest = async (store: Store) => idsOf(await store.vectors.search(NAME, { ...VECTOR, limit: 9 }));

async function holdsOnly(store: Store, id: string): Promise<void> {
  same([await under(store, "k"), idsOf(await entries(store))], [[id], [id]]);
  same([idsOf(await search(store, "cat")), await nearest(store)], [[id], [id]]);
  same(new TextDecoder().decode(await contentOf(store.files, "file")), id);
}

export const lifecycleCases: Cases<Store> = {
  async "scopes share nothing, however they are named or nested"(store) {
    const paths = [
      [],
      [""],
      ["", ""],
      ["a"],
      ["A"],
      ["b"],
      ["a", "b"],
      ["a/b"],
      ["a%2Fb"],
      ["a", ""],
      ["a\0"],
      ["🐱"],
    ];
    const open = (path: string[]) => path.reduce((parent, tenant) => parent.scope(tenant), store);
    for (const [at, path] of paths.entries()) await fill(open(path), `id${at}`);
    for (const [at, path] of paths.entries()) await holdsOnly(open(path), `id${at}`);
    same([store.tenant, new Set(paths.map((path) => open(path).tenant)).size], ["", paths.length]);
    same(store.scope("a").tenant, store.scope("a").tenant);
  },
  async "a purge keeps everything that is live"(store) {
    await fill(store, "kept");
    await fill(store.scope("a"), "scoped");
    await commits(store, put("gone", 1), index("gone", "cat"));
    same((await search(store, "cat")).length, 2);
    await commits(store, remove("gone"), unindex("gone"));
    await Promise.all([store.purge(), commits(store, put("meanwhile", 1)), store.scope("a").purge()]);
    await holdsOnly(store, "kept");
    await holdsOnly(store.scope("a"), "scoped");
    same([await get(store, "gone"), (await get(store, "meanwhile"))?.value], [undefined, 1]);
  },
  async "letting go finishes pending commits, and the store works again afterwards"(store) {
    const release = store.scope("a").retain();
    await fill(store, "kept");
    const pending = store.commit([put("late", 1)]);
    await release();
    same(await pending, { ok: true });
    await release();
    await holdsOnly(store, "kept");
    await commits(store, put("late", 2, 1));
  },
  async "a process that is running, or unknown, has not ended"({ presence }) {
    same(typeof presence.process, "string");
    for (const name of [presence.process, "", "nobody", "1"]) same(await presence.hasEnded(name), false);
  },
};

/** For two connections to the same data, as two processes would have. */
export const sharingCases: Cases<readonly [Store, Store]> = {
  async "each sees the other's writes at once, even after searching"([one, other]) {
    same([await search(other, "cat"), await nearest(other), await get(other, "a")], [[], [], undefined]);
    await fill(one, "a");
    await holdsOnly(other, "a");
    await one.commit([unindex("a"), index("b", "cat")], { sync: false });
    await one.vectors.remove(NAME, ["a"]);
    same([idsOf(await search(other, "cat")), await nearest(other)], [["b"], []]);
  },
  async "a removal is seen after a purge, and a drop after a refill"([one, other]) {
    await fill(one, "a");
    await holdsOnly(other, "a");
    await commits(one, unindex("a"));
    await one.purge();
    await commits(one, index("b", "cat"));
    await one.vectors.drop(NAME);
    await one.vectors.upsert(NAME, [{ id: "b", ...VECTOR }]);
    same([idsOf(await search(other, "cat")), await nearest(other)], [["b"], ["b"]]);
  },
  async "racing updates lose nothing"([one, other]) {
    await Promise.all(upTo(20).map((at) => increment(at % 2 ? one : other)));
    same([(await get(one, "count"))?.value, (await entries(other)).length], [20, 20]);
    same(await one.presence.hasEnded(other.presence.process), false);
  },
};
