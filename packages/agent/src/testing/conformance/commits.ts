import type { Store } from "@greenroom/core";
import { type Cases, idsOf, same, upTo } from "./suite.ts";
import {
  append,
  check,
  commits,
  entries,
  failsAt,
  get,
  index,
  listed,
  put,
  remove,
  replace,
  search,
  under,
  unindex,
} from "./writes.ts";

const everything = async (store: Store) => [
  await get(store, "a"),
  await get(store, "b"),
  await get(store, "c"),
  await under(store, "k"),
  await entries(store),
  await search(store, "cat dog"),
];

/** Adds one to a counter, trying again whenever someone else got there first. */
export async function increment(store: Store): Promise<void> {
  const version = (await get(store, "count"))?.version ?? 0;
  const result = await store.commit([put("count", version + 1, version), append(version + 1, `${version}`)]);
  if (!result.ok) await increment(store);
}

export const commitCases: Cases<Store> = {
  async "a failed commit names its first unmet condition, and changes nothing"(store) {
    await commits(store, listed("a", { k: 1 }), listed("b", { k: 2 }), append(1, "m"));
    await commits(store, index("a", "cat"), index("b", "dog"));
    const before = await everything(store);
    const records = [listed("a", { k: 3 }), remove("b"), listed("c", { k: 0 })];
    const others = [replace(1, "x"), append(2, "n"), index("a", "dog dog"), unindex("b"), index("c", "cat")];
    await failsAt(8, store, ...records, ...others, check("a", 1), append(9, "o"));
    same(await everything(store), before);
    await commits(store, append(2, "n"));
  },
  async "what a failed commit would have created can be created later"(store) {
    await failsAt(3, store, put("a", 1), append(1, "m"), index("a", "cat"), check("a", 9));
    await commits(store, { op: "put", collection: "other", id: "a", value: 2 });
    same(await get(store, "a"), undefined);
    await commits(store, put("a", 1, 0), append(1, "m"));
  },
  async "each write sees those before it"(store) {
    await commits(store, put("a", 1, 0), check("a", 1), remove("a", 1), put("a", 2, 0));
    await commits(store, append(1, "m"), replace(1, "x"), index("a", "cat"), unindex("a"), index("b", "cat"));
    same(await get(store, "a"), { id: "a", version: 1, value: 2 });
    same(
      [await entries(store), idsOf(await search(store, "cat"))],
      [[{ seq: 1, id: "m", value: "x" }], ["b"]],
    );
  },
  async "an empty commit succeeds, and an unsynced one is visible at once"(store) {
    await commits(store);
    same(await store.commit([put("a", 1)], { sync: false }), { ok: true });
    same((await get(store, "a"))?.value, 1);
  },
  async "of racing commits on one condition, exactly one wins"(store) {
    for (const contested of [(at: number) => put("lock", at, 0), (at: number) => append(1, `m${at}`)]) {
      const round = contested(0).op;
      const results = await Promise.all(
        upTo(20).map((at) => store.commit([listed(`${at}`, { [round]: 0 }), contested(at)])),
      );
      same(results.filter(({ ok }) => ok).length, 1);
      same(await under(store, round), [`${results.findIndex(({ ok }) => ok)}`]);
    }
  },
  async "concurrent commits each keep their own result"(store) {
    const results = await Promise.all(
      upTo(600).map((at) =>
        store.commit([listed(`${at}`, { k: at }), check("none", at % 2)], { sync: at % 3 === 0 }),
      ),
    );
    same(
      results,
      upTo(600).map((at) => (at % 2 ? { ok: false, failed: 1 } : { ok: true })),
    );
    same(
      await under(store, "k"),
      upTo(300).map((at) => `${2 * at}`),
    );
  },
  async "racing updates lose nothing"(store) {
    await Promise.all(upTo(20).map(() => increment(store)));
    same([(await get(store, "count"))?.value, (await entries(store)).length], [20, 20]);
  },
};
