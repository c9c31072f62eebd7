import type { Embedder, Reranker } from "@greenroom/core";
import * as z from "zod";
import { malformed, type Service } from "../service/failure.ts";
import { callService, type RetryOptions, retryShape } from "../service/retry.ts";

export interface BatchOptions extends RetryOptions {
  /** The most texts in one request. Default: 64. */
  readonly batchSize?: number | undefined;
}

export const batchShape = { ...retryShape, batchSize: z.int().min(1).optional() };

/** A result for the text at `index` of its batch. */
type Indexed<Value> = readonly [index: number, value: Value];

interface Batch {
  readonly texts: string[];
  readonly signal: AbortSignal | undefined;
}

interface BatchApi<Request, Value> extends BatchOptions {
  readonly service: Service;
  /** The service's own limit, if it states one. */
  readonly largestBatch?: () => PromiseLike<number | undefined> | number | undefined;
  send(request: Request): Promise<readonly Indexed<Value>[]>;
}

/** A missing or doubled result would pair every later text with the wrong value. */
function inOrder<Value>(results: readonly Indexed<Value>[], count: number): Value[] {
  const sorted = results.toSorted(([a], [b]) => a - b);
  if (sorted.length !== count || sorted.some(([index], at) => index !== at)) {
    throw malformed(`Its ${sorted.length} results do not match the ${count} texts one for one.`);
  }
  return sorted.map(([, value]) => value);
}

async function inBatches<Value>(
  api: BatchApi<Batch, Value>,
  texts: readonly string[],
  { signal, query = "" }: { signal?: AbortSignal | undefined; query?: string },
): Promise<Value[]> {
  const size = Math.min(api.batchSize ?? 64, (await api.largestBatch?.()) || Infinity);
  const values: Value[] = [];
  for (let at = 0; at < texts.length; at += size) {
    const batch = texts.slice(at, at + size);
    const call = { sent: [query, ...batch], retries: api.retries, signal };
    const send = async () => inOrder(await api.send({ texts: batch, signal }), batch.length);
    values.push(...(await callService(api.service, call, send)));
  }
  return values;
}

export const createEmbedder = (id: string, api: BatchApi<Batch, Float32Array>): Embedder => ({
  id,
  embed: (texts, { signal } = {}) => inBatches(api, texts, { signal }),
});

export const createReranker = (api: BatchApi<Batch & { query: string }, number>): Reranker => ({
  rerank: (query, texts, { signal } = {}) =>
    inBatches({ ...api, send: (batch) => api.send({ ...batch, query }) }, texts, { signal, query }),
});
