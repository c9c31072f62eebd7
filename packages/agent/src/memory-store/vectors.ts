import {
  checkVector,
  createVectorIndex,
  type VectorEntry,
  type VectorIndex,
  type VectorStore,
} from "@greenroom/core";
import type { Shelf } from "./shelf.ts";

export interface SavedVector {
  readonly id: string;
  readonly vector: readonly number[];
  readonly audience: readonly string[];
}

export interface Vectors {
  readonly byId: Map<string, VectorEntry>;
  readonly index: VectorIndex;
}

function add({ byId, index }: Vectors, entries: readonly (VectorEntry | SavedVector)[]): void {
  for (const { id, vector, audience } of entries) {
    const entry = { id, vector: new Float32Array(vector), audience };
    byId.set(id, entry);
    index.set(entry);
  }
}

export function restoreVectors(saved: readonly SavedVector[] = []): Vectors {
  const vectors = { byId: new Map(), index: createVectorIndex() };
  add(vectors, saved);
  return vectors;
}

export const saveVectors = ({ byId }: Vectors): SavedVector[] =>
  Array.from(byId.values(), (entry) => ({ ...entry, vector: Array.from(entry.vector) }));

export const vectorStore = (shelf: Shelf<Vectors, unknown>): VectorStore => ({
  async upsert(name, entries) {
    const model = shelf.find(name)?.byId.values().next().value ?? entries[0];
    for (const { vector } of entries) checkVector(vector, model?.vector.length);
    add(shelf.open(name), entries);
  },
  async remove(name, ids) {
    const vectors = shelf.find(name);
    for (const id of ids) {
      vectors?.byId.delete(id);
      vectors?.index.delete(id);
    }
    if (!vectors?.byId.size) shelf.delete(name);
  },
  search: async (name, query) => shelf.find(name)?.index.search(query) ?? [],
  drop: async (name) => shelf.delete(name),
});
