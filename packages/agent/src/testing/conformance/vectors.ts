import type { VectorEntry, VectorStore } from "@greenroom/core";
import {
  type Cases,
  idsOf,
  near,
  ODD_IDS,
  register,
  rejects,
  type SuiteOptions,
  same,
  upTo,
} from "./suite.ts";

const NAME = "things";

const entry = (id: string, vector: number[], audience = ["all"]): VectorEntry => ({
  id,
  vector: Float32Array.from(vector),
  audience,
});

const search = (
  vectors: VectorStore,
  vector: number[],
  { audience = ["all"], limit = 100, index = NAME } = {},
) => vectors.search(index, { vector: Float32Array.from(vector), audience, limit });

const vectorCases: Cases<VectorStore> = {
  async "matches come best first by cosine, whatever their length"(vectors) {
    same(await search(vectors, [1, 0, 0]), []);
    const entries = [entry("long", [30, 0, 40]), entry("short", [0.1, 0, 0]), entry("opposite", [-1, 0, 0])];
    await vectors.upsert(NAME, entries);
    const matches = await search(vectors, [2, 0, 0]);
    same(idsOf(matches), ["short", "long", "opposite"]);
    for (const [at, score] of [1, 0.6, -1].entries()) near(matches[at]?.score, score);
    same(idsOf(await search(vectors, [0, 0, 1], { limit: 1 })), ["long"]);
    same(await search(vectors, [0, 0, 1], { limit: 0 }), []);
  },
  async "the audience applies before the limit"(vectors) {
    await vectors.upsert(
      NAME,
      upTo(500).map((at) => entry(`near${at}`, [1, at / 1_000], ["theirs"])),
    );
    await vectors.upsert(NAME, [entry("mine", [0, 1], ["x", "y"]), entry("nobody's", [1, 0], [])]);
    same(idsOf(await search(vectors, [1, 0], { audience: ["y", "z"], limit: 1 })), ["mine"]);
    same(idsOf(await search(vectors, [1, 0], { audience: ["x", "y"] })), ["mine"]);
    same(await search(vectors, [1, 0], { audience: [] }), []);
  },
  async "an upsert replaces both vector and audience, and a removal is final"(vectors) {
    await vectors.upsert(NAME, [
      entry("a", [1, 0]),
      entry("b", [1, 1]),
      entry("c", [1, 2]),
      entry("d", [1, 3]),
    ]);
    same(idsOf(await search(vectors, [1, 0])), ["a", "b", "c", "d"]);
    await vectors.upsert(NAME, [entry("a", [0, 1]), entry("b", [1, 1], ["other"])]);
    await vectors.remove(NAME, ["c", "never"]);
    await vectors.remove("other", ["d"]);
    await vectors.upsert(NAME, []);
    same(idsOf(await search(vectors, [1, 0])), ["d", "a"]);
  },
  async "a dropped index is empty, and takes vectors of a new length"(vectors) {
    for (const index of [NAME, "other"]) await vectors.upsert(index, [entry("a", [1, 0])]);
    same(idsOf(await search(vectors, [1, 0])), ["a"]);
    for (const index of [NAME, "never"]) await vectors.drop(index);
    same(await search(vectors, [1, 0]), []);
    await vectors.upsert(NAME, [entry("b", [1, 0, 0])]);
    same(idsOf(await search(vectors, [1, 0, 0])), ["b"]);
    same(idsOf(await search(vectors, [1, 0], { index: "other" })), ["a"]);
  },
  async "a vector of another length, or holding NaN, is refused with its whole batch"(vectors) {
    await rejects(vectors.upsert(NAME, [entry("b", [1]), entry("c", [1, 0])]), "invalid_input");
    await vectors.upsert(NAME, [entry("a", [1, 0])]);
    for (const wrong of [[1, 0, 0], [], [Number.NaN, 0]]) {
      await rejects(vectors.upsert(NAME, [entry("b", [0, 1]), entry("c", wrong)]), "invalid_input");
      await rejects(search(vectors, wrong), "invalid_input");
    }
    same(idsOf(await search(vectors, [1, 0])), ["a"]);
  },
  async "a view into a larger buffer is copied"(vectors) {
    const buffer = Float32Array.of(9, 0, 1, 9);
    await vectors.upsert(NAME, [{ id: "a", vector: buffer.subarray(1, 3), audience: ["all"] }]);
    buffer.fill(5);
    near((await search(vectors, [0, 1]))[0]?.score, 1);
  },
  async "odd ids, audiences and index names stay distinct, and ties go by id"(vectors) {
    await vectors.upsert(
      NAME,
      ODD_IDS.map((odd) => entry(odd, [1, 0], ["all", odd])),
    );
    for (const odd of ODD_IDS) await vectors.upsert(odd, [entry(odd, [1, 0])]);
    same(idsOf(await search(vectors, [1, 0])), ODD_IDS.toSorted());
    for (const odd of ODD_IDS) {
      same(idsOf(await search(vectors, [1, 0], { audience: [odd] })), [odd]);
      same(idsOf(await search(vectors, [1, 0], { index: odd })), [odd]);
    }
  },
};

/** Registers the tests that a vector store must pass. */
export const testVectorStore = (options: SuiteOptions<VectorStore>): void =>
  register("vectors", vectorCases, options);
