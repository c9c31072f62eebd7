import type { Match, TextIndex } from "../storage/store.ts";
import { bm25, bm25Rarity, countTerms } from "./bm25.ts";
import { createShortlist } from "./ranking.ts";
import { createSlots, type Slots, VACANT } from "./slots.ts";

/** One text index in memory, ranked as {@link TextIndex} promises. */
export interface TermIndex {
  set(id: string, terms: readonly string[], audience?: readonly string[]): void;
  delete(id: string): void;
  search(query: Parameters<TextIndex["search"]>[1]): Match[];
}

interface Inverted {
  readonly slots: Slots;
  /** For each term, pairs of a document's slot and how often it holds the term. */
  readonly postings: Map<string, number[]>;
  readonly lengths: number[];
  totalLength: number;
  /** Deleted documents that the postings still mention. */
  stale: number;
}

/** Shared by all searches, which are synchronous and leave it zeroed. */
let scores = new Float64Array(0);

function withoutVacant(posting: readonly number[], groups: readonly number[]): number[] {
  return posting.filter((_, at) => groups[posting[at - (at % 2)] as number] !== VACANT);
}

function sweep(index: Inverted): void {
  for (const [term, posting] of index.postings) {
    const kept = withoutVacant(posting, index.slots.groups);
    if (kept.length) index.postings.set(term, kept);
    else index.postings.delete(term);
  }
  index.slots.recycle();
  index.stale = 0;
}

function countHolders({ slots: { groups }, stale }: Inverted, posting: readonly number[]): number {
  if (!stale) return posting.length / 2;
  let holders = 0;
  for (let at = 0; at < posting.length; at += 2) if (groups[posting[at] as number] !== VACANT) holders++;
  return holders;
}

function search(index: Inverted, { terms, audience, limit }: Parameters<TermIndex["search"]>[0]): Match[] {
  const { slots, postings, lengths } = index;
  const { ids, groups } = slots;
  if (scores.length < ids.length) scores = new Float64Array(2 * ids.length);
  const sums = scores;
  const visible = slots.visibleTo(audience);
  const perMeanLength = slots.count() / index.totalLength;
  const matched: number[] = [];
  for (const [term, times] of countTerms(terms)) {
    const posting = postings.get(term) ?? [];
    const rarity = times * bm25Rarity(countHolders(index, posting), slots.count());
    for (let at = 0; at < posting.length; at += 2) {
      const slot = posting[at] as number;
      if (!visible[groups[slot] as number]) continue;
      const sum = sums[slot] as number;
      if (sum === 0) matched.push(slot);
      sums[slot] = sum + bm25(rarity, posting[at + 1] as number, (lengths[slot] as number) * perMeanLength);
    }
  }
  const shortlist = createShortlist(limit);
  for (const slot of matched) {
    const score = sums[slot] as number;
    sums[slot] = 0;
    if (score >= shortlist.floor) shortlist.offer(ids[slot] as string, score);
  }
  return shortlist.best();
}

/** Makes an in-memory text index with BM25 ranking, for a store adapter whose database has none. */
export function createTermIndex(): TermIndex {
  const index: Inverted = {
    slots: createSlots(),
    postings: new Map(),
    lengths: [],
    totalLength: 0,
    stale: 0,
  };
  const { slots, postings, lengths } = index;

  function remove(id: string): void {
    const slot = slots.remove(id);
    if (slot === undefined) return;
    index.totalLength -= lengths[slot] as number;
    if (++index.stale > slots.count()) sweep(index);
  }

  return {
    set(id, terms, audience = []) {
      remove(id);
      const slot = slots.add(id, audience);
      lengths[slot] = terms.length;
      index.totalLength += terms.length;
      for (const term of terms) {
        const posting = postings.get(term);
        if (!posting) postings.set(term, [slot, 1]);
        else if (posting[posting.length - 2] === slot) (posting[posting.length - 1] as number)++;
        else posting.push(slot, 1);
      }
    },
    delete: remove,
    search: (query) => search(index, query),
  };
}
