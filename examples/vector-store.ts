// A vector store of your own, checked by the conformance suite and then put to use.
import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryStore } from "greenroom";
import { canRead, checkVector, type Embedder, type VectorEntry, type VectorStore } from "greenroom/core";
import { createKnowledge } from "greenroom/rag";
import { testVectorStore } from "greenroom/testing";

const dot = (a: Float32Array, b: Float32Array) => a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);
const cosine = (a: Float32Array, b: Float32Array) => dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);

/** Maps stand in for your database: an index is a collection there, and `audience` a filter on a list field. */
function myVectors(): VectorStore {
  const indexes = new Map<string, Map<string, VectorEntry>>();
  const dimensionsOf = (index: string) => indexes.get(index)?.values().next().value?.vector.length;
  return {
    async upsert(index, entries) {
      const dimensions = dimensionsOf(index) ?? entries[0]?.vector.length;
      for (const { vector } of entries) checkVector(vector, dimensions);
      const stored = indexes.get(index) ?? new Map();
      for (const entry of entries) stored.set(entry.id, { ...entry, vector: entry.vector.slice() });
      indexes.set(index, stored);
    },
    async search(index, { vector, audience, limit }) {
      checkVector(vector, dimensionsOf(index));
      return [...(indexes.get(index)?.values() ?? [])]
        .filter((entry) => canRead(audience, entry.audience))
        .map((entry) => ({ id: entry.id, score: cosine(vector, entry.vector) }))
        .sort((a, b) => b.score - a.score || (a.id < b.id ? -1 : 1))
        .slice(0, limit);
    },
    async remove(index, ids) {
      for (const id of ids) indexes.get(index)?.delete(id);
    },
    drop: async (index) => void indexes.delete(index),
  };
}

testVectorStore({ test, create: myVectors });

// Stands in for openaiEmbedder or aiSdkEmbedder, with one dimension for each of two topics.
const embedder: Embedder = {
  id: "two-topics",
  embed: async (texts) =>
    texts.map((text) => Float32Array.of(+/boots|footwear/i.test(text), +/open/i.test(text))),
};

test("a knowledge base keeps its vectors there", async () => {
  const knowledge = createKnowledge({ store: memoryStore(), embedder, vectors: myVectors() });
  await knowledge.add({ id: "returns", text: "Boots can be returned within 30 days." });
  await knowledge.add({ id: "hours", text: "We open at nine." });
  const [best] = await knowledge.search("footwear");
  assert.equal(best?.documentId, "returns");
});
