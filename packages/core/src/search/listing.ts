import { GreenroomError } from "../base/errors.ts";
import type { IndexEntry, RecordQuery } from "../storage/store.ts";

/** A record's place under an index key. */
export interface Place {
  readonly order: number;
  readonly id: string;
}

/** Sorts index entries as a store must list them: by `order`, then by id. */
export const byPlace = (a: Place, b: Place): number =>
  a.order - b.order || (a.id < b.id ? -1 : a.id > b.id ? 1 : 0);

/** Refuses entries that no listing could sort. */
export function checkIndexEntries(collection: string, entries: readonly IndexEntry[]): void {
  for (const { order } of entries) {
    if (Number.isFinite(order)) continue;
    throw new GreenroomError("invalid_input", {
      message: `A record of "${collection}" has an index entry whose order is ${order}.`,
      hint: "Give each index entry a finite number as its order.",
    });
  }
}

/** The answer to `query`, from what each of its keys lists. */
export function mergeListings<Listed extends Place>(
  listings: readonly Listed[][],
  { descending, limit }: RecordQuery,
): Listed[] {
  const filled = listings.filter(({ length }) => length > 0);
  if (filled.length < 2) return filled[0] ?? [];
  const seen = new Set<string>();
  return filled
    .flat()
    .sort((a, b) => (descending ? byPlace(b, a) : byPlace(a, b)))
    .filter(({ id }) => !seen.has(id) && seen.add(id))
    .slice(0, limit);
}
