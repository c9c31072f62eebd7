import {
  type Clock,
  type Embedder,
  type GreenroomError,
  having,
  type Reranker,
  type Store,
  type VectorStore,
} from "@greenroom/core";
import * as z from "zod";
import { type DocumentReader, readersSchema } from "./read/custom-reader.ts";
import { type OcrEngine, ocrSchema } from "./read/ocr.ts";
import type { SqlLimits } from "./search/query.ts";
import type { UrlPolicy } from "./web/download.ts";

/** Options of {@link createKnowledge}. Only `store` is required. */
export interface KnowledgeOptions {
  readonly store: Store;
  /** Keeps it apart from other knowledge bases in the store. Defaults to `"default"`. */
  readonly name?: string | undefined;
  /**
   * Without one, passages are found by their words alone. A function is asked at each use, for a host whose settings
   * can change. A change is noticed by its id and by how it embeds a fixed sentence, which costs one call in each
   * process.
   */
  readonly embedder?: Embedder | (() => Embedder | undefined) | undefined;
  /** Defaults to the store's. */
  readonly vectors?: VectorStore | undefined;
  /** How much the embedder counts beside BM25. Defaults to 1, which suits weak and strong models alike. */
  readonly vectorWeight?: number | undefined;
  readonly reranker?: Reranker | undefined;
  /** Readers for further file formats. They are tried in order, before the built-in ones. */
  readonly readers?: readonly DocumentReader[] | undefined;
  /** Reads pictures and scanned pages: `tesseractOcr()`, `visionOcr({ model })` or your own. */
  readonly ocr?: OcrEngine | undefined;
  /** What URL imports may reach, and how much they may fetch. */
  readonly urls?: UrlPolicy | undefined;
  readonly sql?: Partial<SqlLimits> | undefined;
  /** Told when a search goes on without a model, or reindexing fails. Defaults to a process warning. */
  readonly onError?: ((error: GreenroomError) => void) | undefined;
  readonly clock?: Clock | undefined;
}

const callback = z.custom((value) => typeof value === "function", "expected a function");
const amount = z.int().positive();
// A timer longer than this fires at once.
const durationMs = amount.lt(2 ** 31);

export const optionsSchema = z.strictObject({
  store: having("commit", 'a store, such as sqliteStore("character.db") or memoryStore()'),
  name: z.string().min(1).max(256).optional(),
  embedder: z.union([z.object({ id: z.string().min(1), embed: callback }), callback]).optional(),
  vectors: having("upsert", "a vector store").optional(),
  vectorWeight: z.number().positive().optional(),
  reranker: having("rerank", "a reranker, such as openaiReranker({ … })").optional(),
  readers: readersSchema.optional(),
  ocr: ocrSchema.optional(),
  urls: z
    .strictObject({ allow: z.array(z.string()), resolve: callback, maxBytes: amount, timeoutMs: durationMs })
    .partial()
    .optional(),
  sql: z.strictObject({ timeoutMs: durationMs, memoryBytes: amount, maxRows: amount }).partial().optional(),
  onError: callback.optional(),
  clock: having("after", "a clock").optional(),
});
