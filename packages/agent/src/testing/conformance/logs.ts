import type { LogRange, Store } from "@greenroom/core";
import { type Cases, idsOf, ODD_IDS, same, upTo } from "./suite.ts";
import { append, commits, entries, failsAt, NAME, replace } from "./writes.ts";

export const logCases: Cases<Store> = {
  async "an append needs the next number and a new id"(store) {
    for (const seq of [0, 2, -1, 1.5]) await failsAt(0, store, append(seq, "a"));
    await commits(store, append(1, "a"), append(2, "b", { n: 2 }));
    for (const write of [append(1, "c"), append(2, "c"), append(4, "c"), append(3, "a")]) {
      await failsAt(0, store, write);
    }
    await failsAt(1, store, append(3, "c"), append(4, "c"));
    same(await entries(store), [
      { seq: 1, id: "a", value: "a" },
      { seq: 2, id: "b", value: { n: 2 } },
    ]);
  },
  async "a replaced entry keeps its place and id"(store) {
    await failsAt(0, store, replace(1, "x"));
    await commits(store, append(1, "a"), append(2, "b"), replace(1, null));
    for (const seq of [0, 3]) await failsAt(0, store, replace(seq, "x"));
    await failsAt(0, store, append(3, "a"));
    same(await store.logs.byId(NAME, ["a"]), [{ seq: 1, id: "a", value: null }]);
    same(idsOf(await entries(store)), ["a", "b"]);
  },
  async "a range has exclusive bounds, and is in order from either end"(store) {
    await commits(store, ...upTo(12).map((at) => append(at + 1, `m${at}`)));
    const expected: [LogRange, number[]][] = [
      [{ limit: 2 }, [1, 2]],
      [{ limit: 3, newest: true }, [10, 11, 12]],
      [{ after: 8, before: 11, limit: 9 }, [9, 10]],
      [{ after: 8, before: 11, limit: 9, newest: true }, [9, 10]],
      [{ after: 2, before: 9, limit: 2, newest: true }, [7, 8]],
      [{ after: -5, limit: 1 }, [1]],
      [{ after: 11, before: Number.MAX_SAFE_INTEGER, limit: Number.MAX_SAFE_INTEGER }, [12]],
      [{ after: 12, limit: 9 }, []],
      [{ before: 0, limit: 9 }, []],
      [{ after: 5, before: 6, limit: 9 }, []],
      [{ limit: 0, newest: true }, []],
    ];
    for (const [range, seqs] of expected) {
      same([range, (await store.logs.range(NAME, range)).map(({ seq }) => seq)], [range, seqs]);
    }
    same(await store.logs.range("other", { limit: 9 }), []);
  },
  async "look-ups come once each in sequence order, without the missing"(store) {
    await commits(store, append(1, "z"), append(2, "y"), append(3, "x"));
    same(idsOf(await store.logs.byId(NAME, ["x", "missing", "z", "x"])), ["z", "x"]);
    same(idsOf(await store.logs.bySeq(NAME, [3, 0, 99, 2, 3, -1])), ["y", "x"]);
    same([await store.logs.byId(NAME, []), await store.logs.bySeq("other", [1])], [[], []]);
  },
  async "odd logs and ids stay distinct"(store) {
    for (const [at, odd] of ODD_IDS.entries()) {
      await commits(store, append(at + 1, odd), { op: "append", log: odd, seq: 1, id: "a", value: odd });
    }
    for (const [at, odd] of ODD_IDS.entries()) {
      same(await store.logs.byId(NAME, [odd]), [{ seq: at + 1, id: odd, value: odd }]);
      same(await store.logs.range(odd, { limit: 9 }), [{ seq: 1, id: "a", value: odd }]);
    }
  },
};
