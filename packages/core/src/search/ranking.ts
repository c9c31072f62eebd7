import type { Match } from "../storage/store.ts";

/** Best first. Equal scores go by id, so that every store gives the same order. */
export const byScore = (a: Match, b: Match): number => Math.sign(b.score - a.score) || (a.id < b.id ? -1 : 1);

export interface Shortlist {
  /** The score below which a match need not be offered. */
  readonly floor: number;
  offer(id: string, score: number): void;
  best(): Match[];
}

/** Keeps the best `limit` of any number of matches without sorting them all. */
export function createShortlist(limit: number): Shortlist {
  const kept: Match[] = [];
  let last: Match | undefined;
  const shortlist = {
    floor: -Infinity,
    offer(id: string, score: number) {
      if (last && (score < last.score || (score === last.score && id > last.id))) return;
      if (kept.push({ id, score }) >= 2 * limit) shortlist.best();
    },
    best() {
      kept.sort(byScore).splice(Math.max(limit, 0));
      last = kept[limit - 1];
      shortlist.floor = last?.score ?? -Infinity;
      return kept;
    },
  };
  return shortlist;
}

/** Keeps the top few ranks of one list from outvoting agreement between lists. */
const RANK_OFFSET = 60;

/** Reciprocal-rank fusion: merges best-first lists whose scores are not comparable. Weights default to 1. */
export function fuseRankings(
  rankings: readonly (readonly { readonly id: string }[])[],
  { weights = [] }: { weights?: readonly number[] } = {},
): Match[] {
  const scores = new Map<string, number>();
  for (const [list, ranking] of rankings.entries()) {
    for (const [rank, { id }] of ranking.entries()) {
      scores.set(id, (scores.get(id) ?? 0) + (weights[list] ?? 1) / (RANK_OFFSET + rank + 1));
    }
  }
  return Array.from(scores, ([id, score]) => ({ id, score })).sort(byScore);
}
