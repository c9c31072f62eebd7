import { expect, test } from "vitest";
import { seeded } from "../test/scratch.mjs";
import { connect, UNDO } from "./connection.ts";
import { END, numberKey, orderKey, readNumber, readOrder, skipNumber } from "./encoding.ts";
import { allEntries, entries } from "./tree.ts";

test("the tree agrees with a sorted map as it grows, is rolled back and shrinks to nothing", () => {
  const sql = connect(":memory:");
  const { tree } = sql;
  const random = seeded(1);
  // Long keys make a deep tree of few entries.
  const keyAt = (at) => `${at}`.padEnd(at % 97 ? 150 : 5_000, "猫");
  const anyKey = () => keyAt(random(3_000));
  let model = new Map();

  for (let round = 0; round < 80; round++) {
    const draft = new Map(model);
    const result = sql.transaction("IMMEDIATE", () => {
      for (let step = 0; step < 150; step++) {
        const [key, value] = [anyKey(), "v".repeat(random(100) ? random(300) : random(40_000))];
        const deletes = random(10) < (round < 40 ? 2 : 9);
        for (const map of [tree, draft]) deletes ? map.delete(key) : map.set(key, value);
      }
      return round % 7 === 3 ? UNDO : draft;
    });
    if (result !== UNDO) model = draft;
    const sorted = [...model].sort(([a], [b]) => (a < b ? -1 : 1));
    const [first, last] = [anyKey(), anyKey()].sort();
    const within = sorted.filter(([key]) => key >= first && key <= last);
    sql.transaction("DEFERRED", () => {
      expect(tree.peek(last)).toBe(model.get(last));
      expect(tree.get(first)).toBe(model.get(first));
      expect(entries(tree, first, last, 50)).toEqual(within.slice(0, 50));
      expect(entries(tree, first, last, 50, true)).toEqual(within.toReversed().slice(0, 50));
      if (round % 10 === 9) expect([...allEntries(tree, "", END)]).toEqual(sorted);
    });
    // Only padding is in the part of a row that SQLite may move, which is 489 bytes.
    const pages = "SELECT ncell, payload FROM dbstat WHERE name = 'nodes' AND pagetype = 'leaf'";
    expect(sql.all(pages).filter(({ ncell, payload }) => payload !== 489 * ncell)).toEqual([]);
  }

  expect(sql.all("SELECT DISTINCT trim(substr(body, 1, 489)) AS start FROM nodes")).toEqual([{ start: "" }]);
  sql.transaction("IMMEDIATE", () => [...model.keys()].map(tree.delete));
  expect(sql.all("SELECT id FROM nodes")).toEqual([{ id: 1 }]);
});

test("numbers sort as their keys do, and are read back", () => {
  const wholes = [0, 1, 79, 80, 92, 93, 8_648, 8_649, 2 ** 32, Number.MAX_SAFE_INTEGER];
  const keys = wholes.map(numberKey);
  expect(keys.toSorted()).toEqual(keys);
  expect(keys.map((key) => [readNumber(`${key}!`), skipNumber(`${key}!`, 0)])).toEqual(
    wholes.map((whole, at) => [whole, keys[at].length]),
  );
  const orders = [-Infinity, -1e300, -1.5, -5e-324, 0, 5e-324, 0.1, 1, 1.8e12, Infinity];
  expect(orders.map(orderKey).toSorted().map(readOrder)).toEqual(orders);
  expect(orderKey(-0)).toBe(orderKey(0));
});
