import type { RecordQuery, Store } from "@greenroom/core";
import { type Cases, idsOf, ODD_IDS, rejects, same, upTo } from "./suite.ts";
import { check, commits, failsAt, get, listed, NAME, put, remove, under } from "./writes.ts";

const find = async (store: Store, query: Partial<RecordQuery>) =>
  idsOf(await store.records.find(NAME, { keys: ["k"], limit: 1_000, ...query }));

async function pageThrough(store: Store, query: RecordQuery): Promise<string[]> {
  const page = await store.records.find(NAME, query);
  const after = page.at(-1);
  return after ? [...idsOf(page), ...(await pageThrough(store, { ...query, after }))] : [];
}

export const recordCases: Cases<Store> = {
  async "get answers each id in order"(store) {
    await commits(store, put("a", 1), put("b", 2));
    const b = { id: "b", version: 1, value: 2 };
    const found = await store.records.get(NAME, ["b", "missing", "a", "b"]);
    same(found, [b, undefined, { id: "a", version: 1, value: 1 }, b]);
    same(found[1] === undefined, true);
    same(await store.records.get(NAME, []), []);
    same(await store.records.get("other", ["a"]), [undefined]);
  },
  async "any JSON value comes back as it went in"(store) {
    const values = [null, false, 0, -1.5e-7, 2 ** 53 - 1, "", ODD_IDS, { a: [{}] }, "x".repeat(300_000)];
    await commits(store, ...values.map((value, at) => put(`${at}`, value)));
    for (const [at, value] of values.entries()) same((await get(store, `${at}`))?.value, value);
  },
  async "a version counts puts, and starts again after a delete"(store) {
    await commits(store, put("a", 1, 0), put("a", 2, 1), put("a", 3));
    same(await get(store, "a"), { id: "a", version: 3, value: 3 });
    await commits(store, remove("a", 3), remove("a"), remove("a", 0));
    same(await get(store, "a"), undefined);
    await commits(store, put("a", 4, 0));
    same((await get(store, "a"))?.version, 1);
  },
  async "a write with the wrong version fails"(store) {
    await commits(store, put("a", 1));
    const wrong = [put("a", 2, 0), put("a", 2, 2), put("b", 2, 1), remove("a", 0), remove("b", 1)];
    for (const write of [...wrong, check("a", 0), check("a", 2), check("b", 1)])
      await failsAt(0, store, write);
    await commits(store, check("a", 1), check("b", 0));
    same(await store.records.get(NAME, ["a", "b"]), [{ id: "a", version: 1, value: 1 }, undefined]);
  },
  async "find sorts by order and then id"(store) {
    const orders = { d: 10, c: 9, b: 10, e: -0.5, a: 1_800_000_000_000.5 };
    await commits(store, ...Object.entries(orders).map(([id, k]) => listed(id, { k })));
    same(await find(store, {}), ["e", "c", "b", "d", "a"]);
    same(await find(store, { descending: true }), ["a", "d", "b", "c", "e"]);
    same(await store.records.find(NAME, { keys: ["k"], descending: true, limit: 1 }), [
      { id: "a", version: 1, value: "a", order: orders.a },
    ]);
  },
  async "keys and inclusive bounds apply before the limit"(store) {
    await commits(store, ...upTo(20).map((at) => listed(`${at}`, at % 2 ? { other: at } : { k: at })));
    same(await find(store, { min: 10, limit: 2 }), ["10", "12"]);
    same(await find(store, { max: 10, descending: true, limit: 2 }), ["10", "8"]);
    same(await find(store, { min: 4, max: 6, after: { order: 0, id: "0" } }), ["4", "6"]);
    same(await find(store, { min: 4, max: 6, after: { order: 9, id: "9" }, descending: true }), ["6", "4"]);
    for (const query of [{ min: 7, max: 6 }, { keys: [] }, { keys: ["none"] }, { limit: 0 }]) {
      same(await find(store, query), []);
    }
  },
  async "a record under several keys comes once"(store) {
    await commits(store, listed("a", { x: 1, y: 1 }), listed("b", { y: 2 }), listed("c", { x: 3, y: 3 }));
    same(await find(store, { keys: ["x", "y", "x"], limit: 3 }), ["a", "b", "c"]);
    same(await find(store, { keys: ["x", "y"], descending: true, limit: 2 }), ["c", "b"]);
    same(await find(store, { keys: [...upTo(2_000).map(String), "x"] }), ["a", "c"]);
  },
  async "a put replaces index entries, and a delete removes them"(store) {
    await commits(store, listed("a", { k: 1, old: 1 }), listed("b", { k: 2 }), listed("c", { k: 3 }));
    same(await under(store, "old"), ["a"]);
    await commits(store, listed("a", { k: 4, new: 1 }));
    same(
      [await under(store, "k"), await under(store, "old"), await under(store, "new")],
      [["b", "c", "a"], [], ["a"]],
    );
    await commits(store, remove("b"), put("c", 0));
    same(await under(store, "k"), ["a"]);
  },
  async "paging passes every record once, with ties in JavaScript's string order"(store) {
    const ids = [...ODD_IDS, ...upTo(600).map((at) => `n${at}`)];
    await commits(store, ...ids.map((id, at) => listed(id, at % 2 ? { x: 7 } : { y: 7 })));
    for (const limit of [3, 200]) {
      same(await pageThrough(store, { keys: ["x", "y"], limit }), ids.toSorted());
      same(await pageThrough(store, { keys: ["x", "y"], limit, descending: true }), ids.toSorted().reverse());
    }
  },
  async "odd collections, ids and keys stay distinct"(store) {
    for (const odd of ODD_IDS) {
      await commits(store, listed(odd, { [odd]: 1 }), { op: "put", collection: odd, id: "a", value: odd });
    }
    for (const odd of ODD_IDS) {
      same(await get(store, odd), { id: odd, version: 1, value: odd });
      same(await under(store, odd), [odd]);
      same(await store.records.get(odd, ["a"]), [{ id: "a", version: 1, value: odd }]);
    }
  },
  async "an order that is not a finite number is refused"(store) {
    await rejects(store.commit([put("a", 1), listed("b", { k: Number.NaN })]), "invalid_input");
    same(await get(store, "a"), undefined);
  },
};
