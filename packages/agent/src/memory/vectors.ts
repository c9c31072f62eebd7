import {
  type Audience,
  audienceKeys,
  clip,
  defineCollection,
  defineJob,
  type Embedder,
  GreenroomError,
  isSearchable,
  type Match,
  type Source,
  storeKey,
  toError,
} from "@greenroom/core";
import * as z from "zod";
import type { MemoryDeps } from "./deps.ts";
import { noteFailure } from "./failures.ts";
import { findRecords, guardAgainstRemoval, listed, records, relistOnce } from "./storage.ts";

const PAGE = 128;
const EMBEDDED_LENGTH = 2_000;
const SIMILAR = 50;
const HINT = "Check the embedder. Until it works, searches match words only.";

/** How many pages of missing vectors a search waits for: in a turn, and when the host asks. */
export const TURN_PAGES = 1;
export const HOST_PAGES = 8;

/** Every embedder that the store has held vectors of, so that erasure reaches those no longer in use. */
const embedders = defineCollection<null>("embedders", () => [{ key: "all", order: 0 }]);
/** How far each index of lines has got. */
const progress = defineCollection<number>("embedded-lines");

const memoryIndex = (embedderId: string) => storeKey("memories", embedderId);
const lineIndex = ({ self }: MemoryDeps, roomId: string, embedderId: string) =>
  storeKey("lines", self.id, roomId, embedderId);

const knownEmbedders = async ({ store }: MemoryDeps) =>
  (await embedders.find(store, { keys: ["all"], limit: 1_000 })).map(({ id }) => id);

interface Embedding {
  readonly deps: MemoryDeps;
  readonly embedder: Embedder;
  readonly signal?: AbortSignal;
}

async function embed({ embedder, signal }: Embedding, texts: readonly string[]): Promise<Float32Array[]> {
  const vectors = await embedder.embed(
    texts.map((text) => clip(text, EMBEDDED_LENGTH)),
    { signal },
  );
  if (vectors.length === texts.length) return vectors;
  const message = `The embedder gave ${vectors.length} vectors for ${texts.length} texts.`;
  throw new GreenroomError("provider_error", { message, hint: HINT });
}

async function addVectors(
  embedding: Embedding,
  index: string,
  items: readonly { id: string; text: string; audience: Audience }[],
) {
  if (items.length === 0) return;
  const { store } = embedding.deps;
  const vectors = await embed(
    embedding,
    items.map(({ text }) => text),
  );
  await store.commit([embedders.put(embedding.embedder.id, null, 0)]);
  await store.vectors.upsert(
    index,
    items.map(({ id, audience }, at) => ({ id, audience, vector: vectors[at] as Float32Array })),
  );
}

/** Embeds one page of a room's lines, and tells whether there may be more. */
async function embedLines(embedding: Embedding, roomId: string): Promise<boolean> {
  const { deps, embedder } = embedding;
  const index = lineIndex(deps, roomId, embedder.id);
  const after = (await progress.get(deps.store, index))?.value ?? 0;
  const page = await deps.lines.list({ room: roomId, audience: roomId, after, limit: PAGE });
  if (page.length === 0) return false;
  const audience = [audienceKeys.room(deps.self.id, roomId)];
  const lines = page.filter((line) => isSearchable(line) && line.text.trim());
  await addVectors(
    embedding,
    index,
    lines.map(({ seq, text }) => ({ id: String(seq), text, audience })),
  );
  // An erasure or edit during the call found no vector to remove yet.
  const erased = (
    await deps.lines.list({ room: roomId, audience: roomId, after, limit: page.length })
  ).filter((line, at) => line.erased || line.text !== page[at]?.text);
  if (erased.length > 0)
    await deps.store.vectors.remove(
      index,
      erased.map(({ seq }) => String(seq)),
    );
  await deps.store.commit([progress.put(index, after + page.length)], { sync: false });
  return page.length === PAGE;
}

async function embedMemories(embedding: Embedding): Promise<boolean> {
  const { deps, embedder } = embedding;
  const { store, self } = deps;
  await relistOnce(deps);
  const others = ["", ...(await knownEmbedders(deps))].filter((id) => id !== embedder.id);
  const page = await findRecords<"fact">(
    deps,
    others.map((id) => listed.embeddedBy(self.id, id)),
    PAGE,
  );
  const index = memoryIndex(embedder.id);
  await addVectors(
    embedding,
    index,
    page.map(({ value }) => value),
  );
  const marks = page.map(async ({ id, value, version }) => {
    const { ok } = await store.commit([records.put(id, { ...value, embeddedBy: embedder.id }, version)], {
      sync: false,
    });
    // Changed or erased during the call. If it still exists, it is still listed to be embedded.
    if (!ok && (await records.get(store, id))?.value.type !== value.type)
      await store.vectors.remove(index, [id]);
  });
  await Promise.all(marks);
  return page.length === PAGE;
}

/** An embedder that fails is listed, and costs a search only its vectors. */
async function tolerating<Result>({ deps, signal }: Embedding, roomId: string, work: () => Promise<Result>) {
  const guards = await guardAgainstRemoval(deps, [roomId]);
  try {
    return await work();
  } catch (thrown) {
    signal?.throwIfAborted();
    const error = toError(thrown, "provider_error", HINT).toJSON();
    await deps.store.commit([...guards, noteFailure(deps, { task: "embed", roomId, error })], {
      sync: false,
    });
    return undefined;
  }
}

/** Embeds all that a room and the character's memories still lack. */
export const defineEmbedJob = (deps: MemoryDeps, embedder: Embedder) =>
  defineJob({
    name: "embed",
    afterRestore: "continue",
    input: z.string(),
    run: (roomId, { signal }) =>
      tolerating({ deps, embedder, signal }, roomId, async () => {
        while (await embedMemories({ deps, embedder, signal })) signal.throwIfAborted();
        while (await embedLines({ deps, embedder, signal }, roomId)) signal.throwIfAborted();
        return undefined;
      }),
  });

export async function embedLater(deps: MemoryDeps, roomId: string): Promise<void> {
  if (deps.embedder)
    await deps.jobs.start(defineEmbedJob(deps, deps.embedder), roomId, {
      key: roomId,
      sync: false,
      origin: null,
    });
}

/** What is close in meaning to one query. Without an embedder, nothing is. */
export interface Probe {
  lines(): Promise<Match[]>;
  memories(reader: Audience): Promise<Match[]>;
}

/** Vectors are made when first searched: `pages` of them at once, and the rest in the background. */
export function createProbe(
  deps: MemoryDeps,
  roomId: string,
  query: string,
  { pages, signal }: { pages: number; signal?: AbortSignal },
): Probe {
  const { embedder, store, self } = deps;
  if (!embedder || !query.trim()) return { lines: async () => [], memories: async () => [] };
  const embedding = { deps, embedder, signal };
  let embedded: Promise<Float32Array[]> | undefined;

  async function search(index: string, audience: Audience, catchUp: () => Promise<boolean>) {
    const found = await tolerating(embedding, roomId, async () => {
      let more = true;
      for (let page = 0; more && page < pages; page++) more = await catchUp();
      if (more) await embedLater(deps, roomId);
      embedded ??= embed(embedding, [query]);
      const [vector] = await embedded;
      return vector && store.vectors.search(index, { vector, audience, limit: SIMILAR });
    });
    return found ?? [];
  }
  return {
    lines: () =>
      search(lineIndex(deps, roomId, embedder.id), [audienceKeys.room(self.id, roomId)], () =>
        embedLines(embedding, roomId),
      ),
    memories: (reader) => search(memoryIndex(embedder.id), reader, () => embedMemories(embedding)),
  };
}

/** Makes new vectors for those of these lines that stay, with other words, where the index is past them already. */
export async function renewLineVectors(deps: MemoryDeps, sources: readonly Source[]): Promise<void> {
  const { embedder } = deps;
  if (!embedder) return;
  for (const [roomId, some] of Map.groupBy(sources, (source) => source.roomId)) {
    const index = lineIndex(deps, roomId, embedder.id);
    const reached = (await progress.get(deps.store, index))?.value ?? 0;
    const audience = [audienceKeys.room(deps.self.id, roomId)];
    const read = () =>
      deps.lines.get({ room: roomId, audience: roomId, ids: some.map(({ messageId }) => messageId) });
    const lines = (await read()).filter((line) => isSearchable(line) && line.seq <= reached);
    if (lines.length === 0) continue;
    const items = lines.map(({ seq, text }) => ({ id: String(seq), text, audience }));
    await tolerating({ deps, embedder }, roomId, () => addVectors({ deps, embedder }, index, items));
    const erased = (await read()).flatMap((line) => (line.erased ? String(line.seq) : []));
    await deps.store.vectors.remove(index, erased);
  }
}

export async function removeMemoryVectors(deps: MemoryDeps, ids: readonly string[]): Promise<void> {
  if (ids.length === 0) return;
  for (const embedderId of await knownEmbedders(deps))
    await deps.store.vectors.remove(memoryIndex(embedderId), ids);
}

export async function removeLineVectors(deps: MemoryDeps, sources: readonly Source[]): Promise<void> {
  const { store } = deps;
  for (const embedderId of await knownEmbedders(deps)) {
    for (const [roomId, some] of Map.groupBy(sources, (source) => source.roomId)) {
      const lines = await deps.lines.get({
        room: roomId,
        audience: roomId,
        ids: some.map(({ messageId }) => messageId),
      });
      await store.vectors.remove(
        lineIndex(deps, roomId, embedderId),
        lines.map(({ seq }) => String(seq)),
      );
    }
  }
}
