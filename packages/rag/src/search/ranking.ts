import type { Match } from "@greenroom/core";
import { passageId, placeOf } from "../library/records.ts";

/** Below this cosine, a vector is no match at all. */
const LEAST_SIMILARITY = 0.1;
/** The BM25 points that a vector earns for each mean lead. */
const POINTS_PER_LEAD = 0.5;
/** What is left of a passage's score when the one beside it scores higher. */
const BESIDE_A_BETTER = 0.75;

/**
 * Adds to each BM25 score how far the passage's vector stands out from the other near ones, in units of their
 * mean lead over the last. Rank fusion would give a weak embedder's best guess the same vote as a sure one's.
 * Here its guesses bunch together and move only close calls, while a passage that it is sure of rises far.
 */
export function fuse(
  words: readonly Match[],
  vectors: readonly Match[],
  { depth, weight }: { depth: number; weight: number },
): Match[] {
  const unlisted = words[depth - 1]?.score ?? 0;
  const floor = Math.max(LEAST_SIMILARITY, vectors.length > 1 ? (vectors.at(-1)?.score ?? 0) : 0);
  const lead = ({ score }: Match) => Math.max(0, score - floor);
  const meanLead = vectors.reduce((sum, match) => sum + lead(match), 0) / vectors.length || 1;
  const scores = new Map(words.map(({ id, score }) => [id, score]));
  for (const match of vectors) {
    if (match.score < LEAST_SIMILARITY) break;
    scores.set(
      match.id,
      (scores.get(match.id) ?? unlisted) + (weight * POINTS_PER_LEAD * lead(match)) / meanLead,
    );
  }
  return Array.from(scores, ([id, score]) => ({ id, score }));
}

/** Best first, with the best passage of a stretch standing for it, so that other places get a turn. */
export function spread(matches: readonly Match[]): Match[] {
  const scores = new Map(matches.map(({ id, score }) => [id, score]));
  return matches
    .map(({ id, score }) => {
      const { revision, position } = placeOf(id);
      const isBeaten = [-1, 1].some(
        (step) => (scores.get(passageId(revision, position + step)) ?? 0) > score,
      );
      return { id, score: isBeaten ? score * BESIDE_A_BETTER : score };
    })
    .sort((a, b) => b.score - a.score);
}
