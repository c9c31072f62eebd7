import { type Store, tokenize, tokenizeQuery } from "@greenroom/core";
import { type Cases, idsOf, near, ODD_IDS, same, upTo } from "./suite.ts";
import { commits, index, NAME, search, unindex } from "./writes.ts";

const CORPUS = [index("a", "cat cat dog"), index("b", "cat fish"), index("c", "dog fish bird bird")];

/** BM25 with k1 = 1.2 and b = 0.75, worked out for CORPUS. */
async function scoresAsCorpus(store: Store): Promise<void> {
  const matches = await search(store, "cat bird unknown");
  same(idsOf(matches), ["c", "a", "b"]);
  for (const [at, score] of [1.23304, 0.64625, 0.54421].entries()) near(matches[at]?.score, score);
}

export const textCases: Cases<Store> = {
  async "documents holding any term are ranked by BM25"(store) {
    same(await search(store, "cat"), []);
    await commits(store, ...CORPUS);
    await scoresAsCorpus(store);
    near((await search(store, "bird bird"))[0]?.score, 2 * 1.23304);
    same(await store.text.search(NAME, { terms: [], limit: 9 }), []);
    same(await search(store, "cat", undefined, 0), []);
  },
  async "statistics come from this index and this scope alone"(store) {
    await commits(store, ...CORPUS, { op: "index", index: "other", id: "d", terms: ["cat", "bird"] });
    await commits(store.scope("other"), index("e", "bird bird bird"));
    await scoresAsCorpus(store);
  },
  async "replaced and removed documents leave no trace in results or statistics"(store) {
    await commits(store, index("a", "bird old"), ...upTo(9).map((at) => index(`gone${at}`, "cat bird")));
    same((await search(store, "bird")).length, 10);
    await commits(store, ...CORPUS, ...upTo(9).map((at) => unindex(`gone${at}`)), unindex("never"));
    same(await search(store, "old"), []);
    await scoresAsCorpus(store);
  },
  async "a document with no terms replaces the old one"(store) {
    await commits(store, index("a", "cat"), index("a", ""));
    same(await search(store, "cat"), []);
  },
  async "the audience applies before the limit"(store) {
    await commits(store, ...upTo(300).map((at) => index(`loud${at}`, "cat cat", ["theirs"])));
    await commits(
      store,
      index("mine", "cat dog dog", ["x", "y"]),
      index("none", "cat", []),
      index("bare", "cat"),
    );
    same(idsOf(await search(store, "cat", ["y", "z"], 1)), ["mine"]);
    same(idsOf(await search(store, "cat", ["x", "y"])), ["mine"]);
    same(await search(store, "cat", []), []);
    same((await search(store, "cat", undefined, 1_000)).length, 303);
    await commits(store, index("mine", "cat", ["z"]));
    same(await search(store, "cat", ["x", "y"]), []);
  },
  async "ties go by id"(store) {
    await commits(store, ...ODD_IDS.map((id) => index(id, "cat")));
    same(idsOf(await search(store, "cat")), ODD_IDS.toSorted());
    same(idsOf(await search(store, "cat", undefined, 4)), ODD_IDS.toSorted().slice(0, 4));
  },
  async "odd terms, audiences and index names match only themselves"(store) {
    for (const odd of ODD_IDS) {
      await commits(store, { op: "index", index: NAME, id: odd, terms: [odd, "all"], audience: [odd] });
      await commits(store, { op: "index", index: odd, id: odd, terms: ["all"] });
    }
    for (const odd of ODD_IDS) {
      same(idsOf(await store.text.search(NAME, { terms: [odd], limit: 9 })), [odd]);
      same(idsOf(await search(store, "all", [odd])), [odd]);
      same(idsOf(await store.text.search(odd, { terms: ["all"], limit: 9 })), [odd]);
    }
  },
  async "C24 Chinese is found by word, character and sentence"(store) {
    await commits(store, index("a", tokenize("我家的猫喜欢在阳台看SDK文档").join(" ")), index("b", "dog"));
    for (const query of ["阳台", "猫", "sdk", "猫喜欢在哪里"]) {
      same(idsOf(await search(store, tokenizeQuery(query).join(" "))), ["a"]);
    }
  },
};
