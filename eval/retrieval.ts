import type { Store } from "greenroom";
import type { Embedder } from "greenroom/core";
import { createKnowledge, scoreRetrieval } from "greenroom/rag";
import { type RetrievalSet, readRetrievalSet } from "./retrieval-sets.ts";
import type { OpenStore } from "./stores.ts";

const LEAST_SCIFACT_NDCG = 0.68;
const LEAST_CMRC_RECALL_AT_1 = 0.96;

/** Through the public `add` and `search`, with every default. A document counts once, at its best passage. */
async function score(store: Store, { corpus, questions }: RetrievalSet, embedder?: Embedder) {
  const knowledge = createKnowledge({
    store,
    embedder,
    onError(error) {
      throw error;
    },
  });
  for (const document of corpus) await knowledge.add(document);
  const { ndcg, hitAt1, recall } = await scoreRetrieval(knowledge, questions, { limit: 10 });
  await knowledge.close();
  const rounded = (value: number) => Number(value.toFixed(4));
  return {
    queries: questions.length,
    "nDCG@10": rounded(ndcg),
    "hit@1": rounded(hitAt1),
    "recall@10": rounded(recall),
  };
}

function verdict(isMet: boolean, target: string): boolean {
  console.log(`${isMet ? "Met" : "Missed"}: ${target}.`);
  return isMet;
}

export async function evaluate(data: string, openStore: OpenStore): Promise<boolean> {
  const scifact = await score(openStore(), readRetrievalSet(data, "scifact"));
  const cmrc = await score(openStore(), readRetrievalSet(data, "cmrc2018"));
  console.table({ SciFact: scifact, "CMRC 2018": cmrc });
  // A CMRC question has one relevant passage, so its hit@1 is its recall@1.
  return [
    verdict(scifact["nDCG@10"] >= LEAST_SCIFACT_NDCG, `SciFact nDCG@10 of ${LEAST_SCIFACT_NDCG} or more`),
    verdict(cmrc["hit@1"] >= LEAST_CMRC_RECALL_AT_1, `CMRC recall@1 of ${LEAST_CMRC_RECALL_AT_1} or more`),
  ].every(Boolean);
}

/** The same sets with a real but weak embedder, which knows no Chinese at all. */
export async function evaluateFusion(data: string, openStore: OpenStore): Promise<boolean> {
  const embedder = (await import("../bench/retrieval/real-embedder.ts")).realEmbedder();
  const [scifact, cmrc] = [readRetrievalSet(data, "scifact"), readRetrievalSet(data, "cmrc2018")];
  const rows = {
    "SciFact, BM25": await score(openStore(), scifact),
    "SciFact, fused": await score(openStore(), scifact, embedder),
    "CMRC 2018, BM25": await score(openStore(), cmrc),
    "CMRC 2018, fused": await score(openStore(), cmrc, embedder),
  };
  console.table(rows);
  return [
    verdict(
      rows["SciFact, fused"]["nDCG@10"] >= rows["SciFact, BM25"]["nDCG@10"],
      "SciFact no worse when fused",
    ),
    verdict(
      rows["CMRC 2018, fused"]["hit@1"] >= rows["CMRC 2018, BM25"]["hit@1"],
      "CMRC no worse when fused",
    ),
  ].every(Boolean);
}
