import {
  bm25,
  bm25Rarity,
  createShortlist,
  escapeId,
  type Match,
  type TextIndex,
  unescapeId,
} from "@greenroom/core";
import type { Sql } from "./database.ts";
import { keyOf, numberOf, textKey } from "./keys.ts";

/** Differs from index to index, so that one GIN index serves them all and none reads another's postings. */
export const termNumber = (owner: string, term: string): number => numberOf(keyOf(owner, term));

/** The documents that hold one term. The lists leave out those that the reader may not see. */
interface Posting {
  readonly term: number;
  readonly holders: number;
  readonly documents: number;
  readonly length: number;
  readonly visible: readonly [id: string, repeats: number, length: number][] | null;
}

function rank(terms: readonly number[], found: readonly Posting[], limit: number): Match[] {
  const byTerm = new Map(found.map((posting) => [posting.term, posting]));
  const scores = new Map<string, number>();
  for (const posting of terms.map((term) => byTerm.get(term))) {
    if (!posting?.visible) continue;
    const rarity = bm25Rarity(posting.holders, posting.documents);
    const perMeanLength = posting.documents / posting.length;
    for (const [id, repeats, length] of posting.visible) {
      scores.set(id, (scores.get(id) ?? 0) + bm25(rarity, repeats, length * perMeanLength));
    }
  }
  const shortlist = createShortlist(limit);
  for (const [id, score] of scores) if (score >= shortlist.floor) shortlist.offer(unescapeId(id), score);
  return shortlist.best();
}

/** Postgres finds and filters the postings in one round trip, and the ranking that every store shares scores them. */
export const textIndex = (sql: Sql, tenant: string): TextIndex => ({
  async search(index, { terms, audience, limit }) {
    const owner = textKey(tenant, index);
    const numbers = terms.map((term) => termNumber(owner, term));
    const values = [owner, [...new Set(numbers)], audience?.map(escapeId)];
    return rank(
      numbers,
      await sql.query<Posting>(`SELECT * FROM ${sql.schema}.postings($1, $2, $3)`, values),
      limit,
    );
  },
});
