import { createCohere } from "@ai-sdk/cohere";
import { expect, test } from "vitest";
import { answers, serve } from "../testing/loopback.ts";
import { aiSdkEmbedder, aiSdkReranker } from "./index.ts";

const meta = { billed_units: { input_tokens: 1 } };

test("batches stay within the provider's own limit", async () => {
  const { baseURL, requests } = await serve((response, { body }) =>
    answers(200, { embeddings: { float: body.texts.map((text) => [Number(text)]) }, meta })(response),
  );
  const embedder = aiSdkEmbedder(createCohere({ baseURL, apiKey: "key" }).embedding("embed"), {
    batchSize: 500,
  });
  const numbers = Array.from({ length: 100 }, (_, at) => at);
  expect(await embedder.embed(numbers.map(String))).toEqual(numbers.map((number) => Float32Array.of(number)));
  expect(requests.map(({ body }) => body.texts.length)).toEqual([96, 4]);
  expect(embedder.id).toBe("embed");
});

test("scores come in the order of the texts, and a failure is a provider error", async () => {
  const results = [
    { index: 1, relevance_score: 0.9 },
    { index: 0, relevance_score: 0.1 },
  ];
  const { baseURL, requests } = await serve(answers(200, { results, meta }), answers(401, { message: "no" }));
  const reranker = aiSdkReranker(createCohere({ baseURL, apiKey: "key" }).reranking("rerank"));
  expect(await reranker.rerank("tea", ["a", "b"])).toEqual([0.1, 0.9]);
  expect(requests[0].body).toMatchObject({ query: "tea", documents: ["a", "b"], top_n: 2 });
  await expect(reranker.rerank("tea", ["a"])).rejects.toMatchObject({
    code: "provider_error",
    hint: expect.stringContaining("apiKey"),
  });
});
