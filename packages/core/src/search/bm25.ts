/** How soon repeats of a term stop counting. */
const K1 = 1.2;
/** How much a long document is discounted. */
const B = 0.75;

/** The weight of a term that `holding` of an index's `total` documents hold. Never negative. */
export const bm25Rarity = (holding: number, total: number): number =>
  Math.log(1 + (total - holding + 0.5) / (holding + 0.5));

/** What a term adds to a document's score. `relativeLength` is the document's length over the mean. */
export const bm25 = (rarity: number, repeats: number, relativeLength: number): number =>
  (rarity * repeats * (K1 + 1)) / (repeats + K1 * (1 - B + B * relativeLength));

/** How often each term occurs. A term that a query repeats is looked up once, and counts that many times. */
export function countTerms(terms: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}
