import * as fc from "fast-check";
import { expect, test } from "vitest";
import { byScore, createShortlist, fuseRankings } from "./ranking.ts";
import { createTermIndex } from "./term-index.ts";

const ranking = (ids) => [...ids].map((id) => ({ id }));

test("a shortlist is the head of a full sort", () =>
  fc.assert(
    fc.property(fc.array(fc.nat(5), { size: "large" }), fc.nat(20), (scores, limit) => {
      const matches = scores.map((score, at) => ({ id: `${at}`, score }));
      const shortlist = createShortlist(limit);
      for (const { id, score } of matches) shortlist.offer(id, score);
      expect(shortlist.best()).toEqual(matches.sort(byScore).slice(0, limit));
    }),
    { seed: 1 },
  ));

test("fusion favours what the lists agree on", () => {
  expect(fuseRankings([ranking("ab"), ranking("cb")])).toEqual([
    { id: "b", score: 2 / 62 },
    { id: "a", score: 1 / 61 },
    { id: "c", score: 1 / 61 },
  ]);
  expect(fuseRankings([ranking("a"), ranking("c")], { weights: [0.5] })[0].id).toBe("c");
});

test("an index that has been edited ranks like one built afresh", async () => {
  const terms = fc.array(fc.constantFrom("w", "x", "y", "z"));
  const edit = fc.tuple(fc.constantFrom(..."abcdefgh"), fc.option(terms, { freq: 3 }));
  await fc.assert(
    fc.property(fc.array(edit, { size: "large" }), terms, (edits, query) => {
      const [edited, fresh] = [createTermIndex(), createTermIndex()];
      for (const [id, words] of edits) {
        if (words) edited.set(id, words);
        else edited.delete(id);
      }
      for (const [id, words] of new Map(edits)) if (words) fresh.set(id, words);
      expect(edited.search({ terms: query, limit: 5 })).toEqual(fresh.search({ terms: query, limit: 5 }));
    }),
    { seed: 1 },
  );
});
