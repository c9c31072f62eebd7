import {
  type Audience,
  check,
  GreenroomError,
  type Match,
  type OnUsage,
  queryTerms,
  type Reranker,
  type ServiceCallOptions,
  toError,
} from "@greenroom/core";
import * as z from "zod";
import { type Base, textIndexOf, vectorIndexOf } from "../library/base.ts";
import { EVERYONE } from "../library/intake.ts";
import { inContext } from "../library/records.ts";
import { embedAll } from "../library/spaces.ts";
import { DOCUMENT_LIMITS } from "../limits.ts";
import { createRepeatTest } from "./duplicates.ts";
import { gather, withNeighbours } from "./gather.ts";
import type { Passage } from "./passage.ts";
import { fuse, spread } from "./ranking.ts";

const PROFILES = {
  precise: { limit: 4, reranked: 12, neighbours: false },
  deep: { limit: 8, reranked: 24, neighbours: true },
} as const;

/** How thorough a search is: `precise` gives a few passages, and `deep` more, with their neighbours. */
export type Profile = keyof typeof PROFILES;

/** Options of a knowledge base's `search`: how many passages, how thorough, and for which reader. */
export interface SearchOptions {
  /** Defaults to 4, or 8 in a deep search. */
  readonly limit?: number | undefined;
  /** `"deep"` reranks more, and gives each passage with its neighbours. Defaults to `"precise"`. */
  readonly profile?: Profile | undefined;
  /** A reader's keys, from `readerKeys` in `greenroom/core`. Without them, only what the host added is searched. */
  readonly audience?: Audience | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Takes this search's calls to the embedder and the reranker, as a tool's `recordUsage` does. */
  readonly onUsage?: OnUsage | undefined;
}

export interface Ranking {
  readonly reranker: Reranker | undefined;
  readonly vectorWeight: number;
}

/** How many matches of each index are compared when there are two. */
const FUSED_DEPTH = 100;
/** @limit An embedder or reranker, after which the search goes on without it */
const MODEL_MS = 10_000;
/** Past this, a query outgrows the context of small embedders and rerankers. */
const MODEL_QUERY_LENGTH = 1_000;

const searchSchema = z.object({
  query: z.string().max(DOCUMENT_LIMITS.queryLength),
  limit: z.int().min(0).max(1_000).optional(),
  profile: z.enum(["precise", "deep"]).optional(),
  audience: z.array(z.string()).optional(),
});

/** A model only improves a search, so its failure is reported and the search goes on without it. */
async function optionally<Result>(
  { clock, onError }: Base,
  caller: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | undefined> {
  const hint = "The search went on without it. Check the embedder, the reranker and the vector store.";
  const controller = new AbortController();
  const signal = caller ? AbortSignal.any([caller, controller.signal]) : controller.signal;
  const late = Promise.withResolvers<never>();
  signal.addEventListener("abort", () => late.reject(signal.reason));
  const cancel = clock.after(MODEL_MS, () =>
    controller.abort(
      new GreenroomError("timeout", { message: `A search model took over ${MODEL_MS} ms.`, hint }),
    ),
  );
  try {
    return await Promise.race([late.promise, work(signal)]);
  } catch (error) {
    caller?.throwIfAborted();
    onError(toError(error, "provider_error", hint));
    return undefined;
  } finally {
    cancel();
  }
}

/** Gives the nearest vectors at any depth, from one embedding of the query. Undefined with no working embedder. */
async function nearestTo(base: Base, query: string, { audience = EVERYONE, signal, onUsage }: SearchOptions) {
  const opening = base.space();
  const embedded =
    opening &&
    (await optionally(base, signal, async (deadline) => {
      const { number, embedder } = await opening;
      return {
        index: vectorIndexOf(base, number),
        vector: (await embedAll(embedder, [query], deadline, onUsage))[0],
      };
    }));
  const { index, vector } = embedded ?? {};
  if (!index || !vector) return undefined;
  return async (limit: number): Promise<Match[]> =>
    (await optionally(base, signal, () => base.vectors.search(index, { vector, audience, limit }))) ?? [];
}

async function rerank(
  reranker: Reranker,
  query: string,
  found: readonly Passage[],
  options: ServiceCallOptions,
) {
  const texts = found.map((passage) => inContext(passage.title, passage));
  const scores = await reranker.rerank(query, texts, options);
  if (scores.length !== texts.length || !scores.every(Number.isFinite)) {
    throw new Error(`The reranker did not give a score for each of ${texts.length} texts.`);
  }
  return found.map((passage, at) => ({ ...passage, score: scores[at] ?? 0 }));
}

/** Equal scores go by document, so that the order does not depend on when each was added. */
const byScore = (a: Passage, b: Passage) =>
  b.score - a.score || Number(a.documentId > b.documentId) - Number(a.documentId < b.documentId);

export async function search(
  base: Base,
  ranking: Ranking,
  query: string,
  options: SearchOptions,
): Promise<Passage[]> {
  check(searchSchema, { ...options, query }, { what: "search", hint: "Pass a text, and see SearchOptions." });
  const { reranker, vectorWeight: weight } = ranking;
  const profile = PROFILES[options.profile ?? "precise"];
  const { limit = profile.limit, audience = EVERYONE, signal, onUsage } = options;
  signal?.throwIfAborted();
  if (limit === 0 || !query.trim()) return [];
  const terms = queryTerms(query);
  const short = query.slice(0, MODEL_QUERY_LENGTH).toWellFormed();
  const nearest = await nearestTo(base, short, options);
  const count = reranker ? Math.max(profile.reranked, limit) : limit;
  const wanted = { count, audience, repeats: createRepeatTest(terms) };

  let found = await gather(
    base,
    { ...wanted, depth: Math.max(3 * count, nearest ? FUSED_DEPTH : 0) },
    async (depth) => {
      const [words, vectors] = await Promise.all([
        base.store.text.search(textIndexOf(base), { terms, audience, limit: depth }),
        nearest?.(depth) ?? [],
      ]);
      const ranked = spread(vectors.length ? fuse(words, vectors, { depth, weight }) : words);
      return { ranked, hasMore: words.length === depth || ranked.length >= depth };
    },
  );
  if (reranker && found.length > 1) {
    found =
      (await optionally(base, signal, (deadline) =>
        rerank(reranker, short, found, { signal: deadline, onUsage }),
      )) ?? found;
  }
  const best = found.sort(byScore).slice(0, limit);
  return profile.neighbours ? withNeighbours(base, best) : best;
}
