import { createHash } from "node:crypto";
import {
  byScore,
  checkOptions,
  checkVector,
  GreenroomError,
  sleep,
  systemClock,
  type VectorStore,
} from "@greenroom/core";
import type { HttpClient } from "@zilliz/milvus2-sdk-node";
import * as z from "zod";

/** Options of {@link milvusVectors}. */
export interface MilvusOptions {
  /** Such as `http://localhost:19530`, or a Zilliz Cloud endpoint. */
  readonly url: string;
  /** An API key, or `user:password`. */
  readonly token?: string | undefined;
  readonly database?: string | undefined;
  /** Starts the name of each collection. Defaults to `"greenroom"`. */
  readonly prefix?: string | undefined;
}

const optionsSchema = z.strictObject({
  url: z.url({ protocol: /^https?$/ }),
  token: z.string().optional(),
  database: z.string().optional(),
  prefix: z
    .string()
    .regex(/^[a-z_]\w{0,99}$/i, "expected letters, digits and _")
    .optional(),
});

const CODES = { noCollection: 100, notLoaded: [101, 103] };
const MOST_MATCHES = 16_384;
const BATCH = 250;
const LOADING = { tries: 100, waitMs: 200 };

/** Milvus allows few characters in a name, and a filter is a string. Digests are safe in both. */
const digest = (text: string) => createHash("sha256").update(JSON.stringify(text)).digest("hex").slice(0, 32);
const listOf = (texts: readonly string[]) => JSON.stringify(texts.map(digest));

const schemaOf = (dim: number) => ({
  schema: {
    fields: [
      { fieldName: "digest", dataType: "VarChar", isPrimary: true, elementTypeParams: { max_length: 32 } },
      { fieldName: "entry", dataType: "VarChar", elementTypeParams: { max_length: 65_535 } },
      {
        fieldName: "audience",
        dataType: "Array",
        elementDataType: "VarChar",
        elementTypeParams: { max_length: 32, max_capacity: 256 },
      },
      { fieldName: "vector", dataType: "FloatVector", elementTypeParams: { dim } },
    ],
  },
  indexParams: [
    { fieldName: "vector", indexName: "vector", metricType: "COSINE", params: { index_type: "AUTOINDEX" } },
  ],
  // By default a search may miss the last seconds' writes, and find what was just erased.
  params: { consistencyLevel: "Strong" },
});

const failure = (reason: string | undefined, cause?: unknown) =>
  new GreenroomError("storage_error", {
    message: `Milvus failed: ${reason}`,
    hint: "Check its address and token, and that @zilliz/milvus2-sdk-node is installed.",
    cause,
  });

/**
 * Keeps vectors in Milvus 2.4 or newer, with a collection for each index. Pass it to `createKnowledge` as `vectors`.
 * It needs the package `@zilliz/milvus2-sdk-node`. Deleted rows leave its disk only when it next compacts.
 */
export function milvusVectors(options: MilvusOptions): VectorStore {
  checkOptions("milvusVectors", optionsSchema, options);
  const { url, token, database, prefix = "greenroom" } = options;
  const named = (index: string) => ({ collectionName: `${prefix}_${digest(index)}` });
  let client: HttpClient | undefined;

  /** Milvus reports a failure as a code inside a successful response. Those in `expected` are left to the caller. */
  async function call<Answer extends { code: number; message?: string }>(
    request: (milvus: HttpClient) => Promise<Answer>,
    expected: readonly number[] = [],
  ): Promise<Answer> {
    let answer: Answer;
    try {
      const { HttpClient } = await import("@zilliz/milvus2-sdk-node");
      client ??= new HttpClient({ endpoint: url.replace(/\/$/, ""), token, database, timeout: 30_000 });
      answer = await request(client);
    } catch (cause) {
      throw failure((cause as Error).message, cause);
    }
    if (answer.code === 0 || expected.includes(answer.code)) return answer;
    throw failure(answer.message);
  }

  /** Asked each time, since another process may have dropped the index. Undefined if there is none. */
  async function dimensionsOf(index: string): Promise<number | undefined> {
    const { code, data } = await call(
      (milvus) => milvus.describeCollection(named(index)),
      [CODES.noCollection],
    );
    if (code) return undefined;
    const fields = data.fields as { params?: { key: string; value: string }[] }[];
    return Number(fields.flatMap(({ params }) => params ?? []).find(({ key }) => key === "dim")?.value);
  }

  return {
    async upsert(index, entries) {
      if (!entries[0]) return;
      const { length } = entries[0].vector;
      // Milvus keeps both of two rows that come with one key.
      const data = [...new Map(entries.map((entry) => [entry.id, entry])).values()].map(
        ({ id, vector, audience }) => {
          checkVector(vector, length);
          return {
            digest: digest(id),
            entry: JSON.stringify(id),
            audience: audience.map(digest),
            vector: [...vector],
          };
        },
      );
      const dimensions = await dimensionsOf(index);
      checkVector(entries[0].vector, dimensions);
      if (!dimensions)
        await call((milvus) => milvus.createCollection({ ...named(index), ...schemaOf(length) }));
      for (let at = 0; at < data.length; at += BATCH)
        await call((milvus) => milvus.upsert({ ...named(index), data: data.slice(at, at + BATCH) }));
    },
    async remove(index, ids) {
      for (let at = 0; at < ids.length; at += BATCH) {
        const filter = `digest in ${listOf(ids.slice(at, at + BATCH))}`;
        await call((milvus) => milvus.delete({ ...named(index), filter }), [CODES.noCollection]);
      }
    },
    async search(index, { vector, audience, limit }) {
      const dimensions = await dimensionsOf(index);
      checkVector(vector, dimensions);
      if (!dimensions || limit < 1 || audience.length === 0) return [];
      const query = {
        ...named(index),
        data: [[...vector]],
        annsField: "vector",
        filter: `array_contains_any(audience, ${listOf(audience)})`,
        limit: Math.min(limit, MOST_MATCHES),
        outputFields: ["entry"],
      };
      // A collection that is new, or was released, is loaded in the background.
      for (let tries = 1; ; tries++) {
        const { code, data } = await call(
          (milvus) => milvus.search(query),
          tries < LOADING.tries ? CODES.notLoaded : [],
        );
        const rows = (data ?? []) as unknown as { entry: string; distance: number }[];
        if (!code)
          return rows
            .map(({ entry, distance }) => ({ id: JSON.parse(entry), score: distance }))
            .sort(byScore);
        await (tries === 1
          ? call((milvus) => milvus.loadCollection(named(index)))
          : sleep(systemClock, LOADING.waitMs));
      }
    },
    drop: async (index) =>
      void (await call((milvus) => milvus.dropCollection(named(index)), [CODES.noCollection])),
  };
}
