import {
  bm25,
  bm25Rarity,
  countTerms,
  createShortlist,
  escapeId,
  type Match,
  type TextIndex,
  unescapeId,
} from "@greenroom/core";
import { type Sql, WITH_EXACT_FLOATS } from "./database.ts";
import { keyOf, numberOf, sqlLimit, textKey } from "./keys.ts";

/** Of a common term, only this many postings are read: those in which it weighs most. */
const MOST_POSTINGS = 4_000;
/** The best matches of a lone term are among the first that are read. */
const MOST_IF_ALONE = 1_000;
/** Past the limit, so many more documents are looked up to complete their scores. */
const RUNNERS_UP = 100;

/** Differs from index to index, so that one GIN index serves them all and none reads another's postings. */
export const termNumber = (owner: string, term: string): number => numberOf(keyOf(owner, term));

/** The documents that hold one term. The lists leave out those that the reader may not see. */
interface Posting {
  readonly term: number;
  readonly holders: number;
  readonly documents: number;
  readonly length: number;
  readonly visible: readonly [id: string, repeats: number, length: number][] | null;
  readonly is_whole: boolean;
}

/** `terms` has how often the query holds each. */
function rank(terms: ReadonlyMap<number, number>, found: readonly Posting[], limit: number): Match[] {
  const byTerm = new Map(found.map((posting) => [posting.term, posting]));
  const scores = new Map<string, number>();
  for (const [term, times] of terms) {
    const posting = byTerm.get(term);
    if (!posting?.visible) continue;
    const rarity = times * bm25Rarity(posting.holders, posting.documents);
    const perMeanLength = posting.documents / posting.length;
    for (const [id, repeats, length] of posting.visible) {
      scores.set(id, (scores.get(id) ?? 0) + bm25(rarity, repeats, length * perMeanLength));
    }
  }
  const shortlist = createShortlist(limit);
  for (const [id, score] of scores) if (score >= shortlist.floor) shortlist.offer(unescapeId(id), score);
  return shortlist.best();
}

/** The same postings, with all that these documents hold in place of what was read. */
async function complete(sql: Sql, owner: string, found: readonly Posting[], matches: readonly Match[]) {
  const rows = await sql.query<{ id: string; length: number; repeats: (number | null)[] }>(
    `SELECT id, length, ARRAY(SELECT repeats[array_position(terms, t)] FROM unnest($2::bigint[]) AS t) AS repeats
     FROM ${sql.schema}.documents WHERE key = ANY ($1)`,
    [matches.map(({ id }) => keyOf(owner, id)), found.map(({ term }) => term)],
  );
  return found.map(
    (posting, at): Posting => ({
      ...posting,
      visible: rows.flatMap(({ id, length, repeats }) => (repeats[at] ? [[id, repeats[at], length]] : [])),
    }),
  );
}

/** Postgres finds and filters the postings, and the ranking that every store shares scores them. */
export const textIndex = (sql: Sql, tenant: string): TextIndex => ({
  async search(index, { terms, audience, limit }) {
    const owner = textKey(tenant, index);
    const numbers = new Map([...countTerms(terms)].map(([term, times]) => [termNumber(owner, term), times]));
    const query = `SELECT * FROM ${sql.schema}.best_postings($1, $2, $3, $4) ${WITH_EXACT_FLOATS}`;
    const found = await sql.query<Posting>(query, [
      owner,
      [...numbers.keys()],
      audience?.map(escapeId),
      Math.max(numbers.size === 1 ? MOST_IF_ALONE : MOST_POSTINGS, sqlLimit(limit + RUNNERS_UP)),
    ]);
    if (found.length === 1 || found.every(({ is_whole }) => is_whole)) return rank(numbers, found, limit);
    // A document found by one term may also hold another, among the postings that were not read.
    return rank(numbers, await complete(sql, owner, found, rank(numbers, found, limit + RUNNERS_UP)), limit);
  },
});
