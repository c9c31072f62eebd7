import { createKnowledge } from "greenroom/rag";
import type { RetrievalSet } from "../../eval/retrieval-sets.ts";
import { type Engine, importPeers, onDisk, print, race } from "./measure.ts";
import { DIMENSIONS, realEmbedder } from "./real-embedder.ts";

const VECTORS = 100_000;
const TEN_WORDS = /(?:\S+\s+){9}\S+/g;

const gain = (hits: readonly unknown[]) =>
  hits.reduce((sum: number, hit, at) => sum + (hit ? 1 / Math.log2(at + 2) : 0), 0);

/** Greenroom does more here than its peers: it loads each passage from disk, and drops duplicates. */
export async function compareText({ corpus, questions }: RetrievalSet, rounds: number): Promise<void> {
  const peers: Record<string, Engine<string>> = await (await importPeers("text.mjs")).textEngines(corpus);
  const rows = await onDisk(async (store) => {
    const knowledge = createKnowledge({ store });
    await Promise.all(corpus.map((document) => knowledge.add(document)));
    const Greenroom = async (query: string) =>
      (await knowledge.search(query, { limit: 10 })).map(({ documentId }) => documentId);
    function score(found: readonly string[], query: number): number {
      const relevant = questions[query]?.documents ?? [];
      return gain(found.map((id, at) => relevant.includes(id) && found.indexOf(id) === at)) / gain(relevant);
    }
    return race(
      { Greenroom, ...peers },
      questions.map(({ question }) => question),
      { rounds, score },
    );
  });
  print(`top 10 of ${corpus.length} SciFact abstracts`, "nDCG@10", rows);
}

/** Real embeddings of ten-word runs from SciFact, searched with its claims. Recall is against the exact answer. */
export async function compareVectors({ corpus, questions }: RetrievalSet, rounds: number): Promise<void> {
  const embedder = realEmbedder();
  const phrases = [...new Set(corpus.flatMap(({ text }) => text.match(TEN_WORDS) ?? []))].slice(0, VECTORS);
  console.error("Embedding. A first run takes about ten minutes, and later ones reuse it.");
  const vectors = await embedder.embed(phrases);
  const queries = await embedder.embed(questions.map(({ question }) => question));
  const peers: Record<string, (vector: Float32Array) => string[]> = (
    await importPeers("vectors.mjs")
  ).vectorEngines(vectors);
  const exact = queries.map((vector) => peers["sqlite-vec, float"]?.(vector));
  const rows = await onDisk(async (store) => {
    const audience = ["everyone"];
    await store.vectors.upsert(
      "bench",
      vectors.map((vector, row) => ({ id: String(row), vector, audience })),
    );
    const Greenroom = async (vector: Float32Array) =>
      (await store.vectors.search("bench", { vector, audience, limit: 10 })).map(({ id }) => id);
    const score = (found: readonly string[], query: number) =>
      found.filter((id) => exact[query]?.includes(id)).length / 10;
    return race({ Greenroom, ...peers }, queries, { rounds, score });
  });
  print(`top 10 of ${vectors.length} vectors of ${DIMENSIONS} dimensions`, "recall", rows);
}
