import { bm25, bm25Rarity, countTerms, createShortlist, type TextIndex } from "@greenroom/core";
import type { Database } from "./database.ts";
import { escapeKey } from "./encoding.ts";
import { countHolders, NO_KEY, readPostings } from "./postings.ts";
import { packedLength, repeatsIn } from "./terms.ts";
import { documentTerms, idOf, openIndex, readAudienceKey, type StoredIndex } from "./text.ts";

type Shortlist = ReturnType<typeof createShortlist>;
type Query = Parameters<TextIndex["search"]>[1];

/** Of a term that more documents than this hold, only the postings in which it weighs most are read. */
const MOST_POSTINGS = 2_000;
/** Past the limit, so many more documents are looked up: to settle a tie by id, or to complete their scores. */
const RUNNERS_UP = 100;
/** Each may wait for the disk, so other work gets a chance after this many. */
const LOOKUPS_AT_ONCE = 32;

/** Sums of scores by document. Searches fill and read it in one go, and share it, since a Map would make megabytes of garbage. */
class Scores {
  /** A hash table with three numbers to a slot: a document or 0, its sum, and the last term that was added. */
  #table = new Float64Array(3 * 2 ** 15);
  /** Where the slots in use are. */
  #slots = new Int32Array(2 ** 15);
  #count = 0;

  #sumIn(slot: number): number {
    return this.#table[(this.#slots[slot] as number) + 1] as number;
  }

  /** A document that is listed under several of the reader's keys counts once for each `term`. */
  add(document: number, term: number, score: number): void {
    if (6 * this.#count > this.#table.length) this.#grow();
    const table = this.#table;
    let at = 3 * ((Math.imul(document, 0x9e3779b1) >>> 8) % (table.length / 3));
    while (table[at] && table[at] !== document) at = (at + 3) % table.length;
    if (table[at] && table[at + 2] === term) return;
    if (!table[at]) this.#slots[this.#count++] = at;
    table[at + 1] = table[at] ? (table[at + 1] as number) + score : score;
    table[at] = document;
    table[at + 2] = term;
  }

  /** The `count`th best sum, or -Infinity if there are fewer. */
  floor(count: number): number {
    if (count > this.#count) return -Infinity;
    // The best so far are in the second half, and the first collects their rivals.
    const best = new Float64Array(2 * count).fill(-Infinity);
    let rivals = 0;
    for (let slot = 0; slot < this.#count; slot++) {
      const sum = this.#sumIn(slot);
      if (sum > (best[count] as number)) best[rivals++] = sum;
      if (rivals < count) continue;
      best.sort();
      rivals = 0;
    }
    return best.sort()[count] as number;
  }

  /** Visits the best `count` documents, in no order. */
  visitBest(count: number, visit: (document: number, sum: number) => void): void {
    const floor = this.floor(count);
    let ties = count;
    for (let slot = 0; slot < this.#count; slot++) if (this.#sumIn(slot) > floor) ties--;
    for (let slot = 0; slot < this.#count; slot++) {
      const sum = this.#sumIn(slot);
      if (sum > floor || (sum === floor && ties-- > 0))
        visit(this.#table[this.#slots[slot] as number] as number, sum);
    }
  }

  clear(): void {
    for (let slot = 0; slot < this.#count; slot++) this.#table[this.#slots[slot] as number] = 0;
    this.#count = 0;
  }

  #grow(): void {
    const [old, taken] = [this.#table, this.#slots.subarray(0, this.#count)];
    this.#table = new Float64Array(2 * old.length);
    this.#slots = new Int32Array(2 * this.#slots.length);
    this.#count = 0;
    for (const at of taken) this.add(old[at] as number, old[at + 2] as number, old[at + 1] as number);
  }
}

const scores = new Scores();

/** Fills `scores` from the postings that the reader may see. `isWhole` is false if some were left unread. */
function scorePostings(open: StoredIndex, { terms, audience, limit }: Query) {
  const { documents, length: totalLength } = open.statistics;
  const perMeanLength = documents / totalLength;
  const keys = audience
    ? audience.flatMap((key) => readAudienceKey(open, key)?.[0] ?? [])
    : [NO_KEY, undefined];
  const rarities = new Map<string, number>();
  let isWhole = true;
  scores.clear();
  const held = [...countTerms(keys.length ? terms : [])]
    .map(([term, times]) => ({ term, times, holders: countHolders(open, escapeKey(term)) }))
    .filter(({ holders }) => holders > 0);
  for (const [at, { term, times, holders }] of held.entries()) {
    const escaped = escapeKey(term);
    const rarity = times * bm25Rarity(holders, documents);
    rarities.set(term, rarity);
    // The best matches of a lone term are the first that are read.
    const isLone = held.length === 1 && holders > MOST_POSTINGS;
    const most = Math.max(isLone ? 0 : MOST_POSTINGS, limit + RUNNERS_UP);
    const add = (document: number, repeats: number, length: number) =>
      scores.add(document, at, bm25(rarity, repeats, length * perMeanLength));
    for (const key of keys)
      isWhole = readPostings(open, { term: escaped, audience: key, most }, add) && isWhole;
  }
  return { rarities, perMeanLength, isWhole };
}

/** Documents whose scores may lack a term, among the postings that were not read. */
interface Candidates {
  readonly numbers: readonly number[];
  readonly rarities: ReadonlyMap<string, number>;
  readonly perMeanLength: number;
  readonly audience: Query["audience"];
}

/** Offers the best documents if their scores are complete, and otherwise gives them back. */
function findBest(open: StoredIndex, query: Query, shortlist: Shortlist): Candidates | undefined {
  if (!open.statistics.documents || !(query.limit >= 1)) return undefined;
  const limit = Math.floor(query.limit);
  const { rarities, perMeanLength, isWhole } = scorePostings(open, query);
  if (isWhole || rarities.size === 1) {
    const floor = scores.floor(limit);
    scores.visitBest(limit + RUNNERS_UP, (number, sum) => {
      if (sum >= floor) shortlist.offer(idOf(open, number), sum);
    });
    return undefined;
  }
  const numbers: number[] = [];
  scores.visitBest(limit + RUNNERS_UP, (number) => numbers.push(number));
  // Neighbours share pages.
  return { numbers: numbers.sort((a, b) => a - b), rarities, perMeanLength, audience: query.audience };
}

/** Offers each under its full score, unless a write since it was found took it, its terms or its audience. */
function rescore(
  open: StoredIndex,
  { numbers, rarities, perMeanLength, audience }: Candidates,
  shortlist: Shortlist,
): void {
  for (const number of numbers) {
    const document = documentTerms(open, number, audience);
    if (!document) continue;
    const relativeLength = packedLength(document.terms) * perMeanLength;
    let score = 0;
    for (const [term, rarity] of rarities)
      score += bm25(rarity, repeatsIn(document.terms, term), relativeLength);
    if (score > 0) shortlist.offer(document.id, score);
  }
}

export const textIndex = (database: Database, tenant: string): TextIndex => ({
  async search(name, query) {
    const view = <Result>(work: (open: StoredIndex) => Result) =>
      database.view((sql) => work(openIndex(sql.tree, sql.lookUp({ tenant, kind: "text", name }))));
    const shortlist = createShortlist(query.limit);
    const candidates = await view((open) => findBest(open, query, shortlist));
    for (let at = 0; candidates && at < candidates.numbers.length; at += LOOKUPS_AT_ONCE) {
      const numbers = candidates.numbers.slice(at, at + LOOKUPS_AT_ONCE);
      await view((open) => rescore(open, { ...candidates, numbers }, shortlist));
    }
    return shortlist.best();
  },
});
