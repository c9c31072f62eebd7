import { StatementSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { createTermIndex } from "@greenroom/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { openStore, scratchPath, seeded } from "../test/scratch.mjs";
import { LONGEST_PAUSE_MS } from "./patience.ts";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
/** Frequencies follow Zipf's law. */
const wordsFrom = (random) => (count) => times(count, () => `w${Math.floor(3_000 ** (random(1e6) / 1e6))}`);

/** A store, and the index in memory that gives the exact answers. */
function pair() {
  const path = scratchPath();
  const store = openStore(path);
  const exact = createTermIndex();
  async function commit(documents) {
    for (const { id, terms, audience } of documents)
      terms ? exact.set(id, terms, audience) : exact.delete(id);
    const writes = documents.map((each) => ({ op: each.terms ? "index" : "unindex", index: "i", ...each }));
    await store.commit(writes, { sync: false });
  }
  return { path, store, exact, commit };
}

/** Each read seems slow, so a search gives way after its first, to a write. */
async function slowReads() {
  // After a long commit the queue pauses, and the next would come too late.
  await sleep(2 * LONGEST_PAUSE_MS);
  let now = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 3));
  onTestFinished(() => clock.mockRestore());
}

test("scores are exact while postings move through the levels, and are replaced and removed there", async () => {
  const { store, exact, commit } = pair();
  const random = seeded(1);
  const words = wordsFrom(random);
  const keys = () => times(random(4), () => `key${random(5)}`);
  const anyId = () => `${random(2) ? "" : "d"}${1 + random(950)}`;
  for (let round = 0; round < 120; round++) {
    const size = round % 40 === 20 ? 300 : random(40);
    await commit(
      times(size, () => ({ id: anyId(), ...(random(5) && { terms: words(random(60)), audience: keys() }) })),
    );
    for (const audience of [undefined, keys()]) {
      const query = { terms: words(1 + random(4)), audience, limit: 1 + random(40) };
      expect(await store.text.search("i", query)).toEqual(exact.search(query));
    }
  }
  const all = { terms: times(3_000, (at) => `w${at}`), limit: 2_000 };
  expect(await store.text.search("i", all)).toEqual(exact.search(all));
});

test("of words too common to read in full, the best matches are found, with their exact scores", async () => {
  const { store, exact, commit } = pair();
  const random = seeded(2);
  const words = wordsFrom(random);
  for (let first = 1; first < 20_000; first += 5_000)
    await commit(times(5_000, (at) => ({ id: `${first + at}`, terms: words(3 + random(20)) })));
  let matched = 0;
  for (const terms of times(40, (at) => ["w1", ...words(at % 4)])) {
    const found = await store.text.search("i", { terms, limit: 10 });
    const best = exact.search({ terms, limit: 500 });
    expect(best).toEqual(expect.arrayContaining(found));
    matched += found.filter(({ score }) => score >= best[9].score).length;
  }
  expect(matched / 400).toBeGreaterThan(0.97);
});

test("documents with no audience are not crowded out by those that have one", async () => {
  const { store, commit } = pair();
  const written = times(3_000, (at) => ({
    id: `${at + 1}`,
    terms: ["tea", "for", "two"],
    audience: ["written"],
  }));
  const heard = times(200, (at) => ({ id: `${at + 3_001}`, terms: at ? ["tea", "or", "not"] : ["tea"] }));
  await commit([...written, ...heard]);
  expect(await store.text.search("i", { terms: ["tea"], limit: 1 })).toMatchObject([{ id: "3001" }]);
});

test("a document that is removed while a long search looks up its candidates does not break it", async () => {
  const { store, commit } = pair();
  const ids = times(3_000, (at) => `猫${at}`);
  await commit(ids.map((id, at) => ({ id, terms: ["tea", at % 2 ? "green" : "black"] })));
  await slowReads();
  const [found] = await Promise.all([
    store.text.search("i", { terms: ["tea", "green"], limit: 500 }),
    commit(ids.map((id) => ({ id }))),
  ]);
  expect(found.length).toBeLessThan(100);
  expect(ids).toEqual(expect.arrayContaining(found.map(({ id }) => id)));
});

test("a document that becomes someone else's during a long search is not found", async () => {
  const { store, commit } = pair();
  const ids = times(3_000, (at) => `note${at}`);
  const heldBy = (key) => ids.map((id) => ({ id, terms: ["tea", "green"], audience: [key] }));
  await commit(heldBy("ann"));
  await slowReads();
  const [found] = await Promise.all([
    store.text.search("i", { terms: ["tea", "green"], audience: ["ann"], limit: 500 }),
    commit(heldBy("bob")),
  ]);
  // Only the first few candidates are looked up before the commit.
  expect(found.length).toBeLessThan(100);
});

test("a first search reads about as much of a large index, and of other people's, as of a small one", async () => {
  const { path, commit } = pair();
  const reads = vi.spyOn(StatementSync.prototype, "get");
  onTestFinished(() => reads.mockRestore());
  async function readsFor(audience) {
    reads.mockClear();
    const found = await openStore(path).text.search("i", { terms: ["tea"], audience, limit: 10 });
    return { found: found.length, reads: reads.mock.calls.length };
  }
  const add = (first, count) =>
    commit(times(count, (at) => ({ id: `${first + at}`, terms: ["tea"], audience: ["theirs"] })));
  await commit([{ id: "mine", terms: ["tea", "for", "two"], audience: ["mine"] }]);
  await add(1, 3_000);
  const small = [await readsFor(["mine"]), await readsFor(["theirs"])];
  await add(3_001, 40_000);
  const large = [await readsFor(["mine"]), await readsFor(["theirs"])];
  expect(large.map(({ found }) => found)).toEqual([1, 10]);
  for (const at of [0, 1]) expect(large[at].reads).toBeLessThan(2 * small[at].reads);
});

test("in a large index, matches that were written together are looked up together", async () => {
  const { path, commit } = pair();
  await commit(times(10_100, (at) => ({ id: `fact${at}`, terms: [at < 100 ? "tea" : "coffee"] })));
  const reads = vi.spyOn(StatementSync.prototype, "get");
  onTestFinished(() => reads.mockRestore());
  expect(await openStore(path).text.search("i", { terms: ["tea"], limit: 100 })).toHaveLength(100);
  expect(reads.mock.calls.length).toBeLessThan(40);
});
