import type { Match, VectorEntry, VectorStore } from "../storage/store.ts";
import { createShortlist } from "./ranking.ts";
import { createSlots } from "./slots.ts";
import { checkVector, dot, unitScale } from "./vector.ts";

/** One vector index in memory, ranked as {@link VectorStore} promises. */
export interface VectorIndex {
  /** Keeps `entry.vector` itself, which must have passed `checkVector` and must not change. */
  set(entry: VectorEntry): void;
  delete(id: string): void;
  search(query: Parameters<VectorStore["search"]>[1]): Match[];
}

export function createVectorIndex(): VectorIndex {
  const slots = createSlots();
  const vectors: Float32Array[] = [];
  const scales: number[] = [];
  let dimensions = 0;
  function remove(id: string): void {
    slots.remove(id);
    slots.recycle();
  }
  return {
    set({ id, vector, audience }) {
      remove(id);
      const slot = slots.add(id, audience);
      vectors[slot] = vector;
      scales[slot] = unitScale(vector);
      dimensions = vector.length;
    },
    delete: remove,
    search({ vector, audience, limit }) {
      if (!slots.count()) return [];
      checkVector(vector, dimensions);
      const visible = slots.visibleTo(audience);
      const scale = unitScale(vector);
      const shortlist = createShortlist(limit);
      for (const [slot, group] of slots.groups.entries()) {
        if (!visible[group]) continue;
        const score = dot(vector, vectors[slot] as Float32Array) * scale * (scales[slot] as number);
        shortlist.offer(slots.ids[slot] as string, score);
      }
      return shortlist.best();
    },
  };
}
