import { expect, test } from "vitest";
import { dot, unitScale } from "./vector.ts";
import { createVectorIndex } from "./vector-index.ts";

const DIMENSIONS = 300;
const COUNT = 12_000;

let seed = 1;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647 - 0.5;
}

const noise = () => new Float32Array(DIMENSIONS).map(random);
const topics = Array.from({ length: 50 }, noise);
/** Like embeddings, these gather in topics and lie well to one side of the origin. */
const embedding = (at) => topics[at % topics.length].map((value) => 1 + value + random());

function filled(make) {
  const index = createVectorIndex();
  const vectors = Array.from({ length: COUNT }, (_, at) => make(at));
  for (const [at, vector] of vectors.entries())
    index.set({ id: `${at}`, vector, audience: ["all", `${at % 1000}`] });
  return { index, vectors };
}

test.each([
  ["embeddings", embedding],
  ["pure noise", noise],
])("a large index of %s finds 98 in 100 of the true nearest", (_, make) => {
  const { index, vectors } = filled(make);
  const scales = vectors.map(unitScale);
  let found = 0;
  for (let query = 0; query < 20; query++) {
    const vector = make(query);
    const truth = vectors.map((other, at) => ({ id: `${at}`, score: dot(vector, other) * scales[at] }));
    const nearest = truth.sort((a, b) => b.score - a.score).slice(0, 10);
    const matches = index.search({ vector, audience: ["all"], limit: 10 });
    expect(matches).toHaveLength(10);
    found += nearest.filter(({ id }) => matches.some((match) => match.id === id)).length;
  }
  expect(found / 200).toBeGreaterThanOrEqual(0.98);
});

test("a large index follows changes, and filters before the limit", () => {
  const { index, vectors } = filled(embedding);
  const best = (vector, audience = ["all"], limit = 1) =>
    index.search({ vector, audience, limit }).map(({ id }) => id);
  expect(best(vectors[7])).toEqual(["7"]);
  index.delete("7");
  expect(best(vectors[7])).not.toEqual(["7"]);
  for (let at = 0; at < COUNT + 500; at++) {
    const vector = embedding(at);
    index.set({ id: `new${at}`, vector, audience: ["all"] });
    if (at % 4000 === 0 || at === COUNT + 499) expect(best(vector)).toEqual([`new${at}`]);
  }
  expect(best(vectors[0], ["9"], 50).map((id) => id % 1000)).toEqual(Array(12).fill(9));
  expect(best(vectors[0], ["all"], 0)).toEqual([]);
});

test("a zero vector is similar to nothing", () => {
  const index = createVectorIndex();
  index.set({ id: "zero", vector: new Float32Array(3), audience: ["all"] });
  expect(index.search({ vector: Float32Array.of(1, 2, 3), audience: ["all"], limit: 1 })).toEqual([
    { id: "zero", score: 0 },
  ]);
});
