import { byScore, type Match, type Subject } from "@greenroom/core";
import {
  findHits,
  findTogether,
  type Hits,
  type Matcher,
  sumOf,
  unlistedScore,
  withMeaning,
} from "./hits.ts";
import { isWithin, periodTerms } from "./period.ts";
import { byName, byPerson, nameTerms, type Query } from "./query.ts";
import { TELLS_WHEN } from "./wording.ts";

/** A line or a memory, as ranking sees it. */
export interface Candidate<Item> {
  readonly id: string;
  readonly item: Item;
  readonly text: string;
  readonly at: number;
  readonly person?: Subject;
  /** How well its words match, with whatever its neighbours lend it. */
  readonly relevance: number;
  /** What it is worth whatever the query. */
  readonly weight: number;
}

/** Lines or memories, indexed under `indexTerms` and already narrowed to what the reader may see. */
export interface Corpus<Item> {
  /** Those who spoke lately, under their present names. */
  readonly people: readonly Subject[];
  readonly match: Matcher;
  /** Whether an item is also found by the words of those around it, as a line is. */
  readonly hasNeighbours: boolean;
  /** About `count` of the items that these hits point to most, and the `nominated` ones. */
  load(hits: Hits, count: number, nominated: readonly string[]): Promise<Candidate<Item>[]>;
}

interface RankOptions {
  readonly limit: number;
  /** What an embedder finds closest to the query, best first. */
  readonly similar?: readonly Match[];
  /** The local date of an instant, as `2027-01-02`. */
  dayOf(at: number): string;
}

const NAMED_PERSON = 1.5;
const TELLS_TIME = 1.5;
const IN_PERIOD = 3;
/** Every candidate starts with this share of the best relevance, so that among weak matches the rest decides. */
const HEAD_START = 0.25;
/** For each result wanted, so many matches are read from the index, and so many items from the store. */
const MATCHES_EACH = 20;
const CANDIDATES_EACH = { withNeighbours: 10, alone: 2.5 };
const NOMINEES_EACH = 3;

/** The query's terms that name people, and the ids known to go by those names. */
async function findNames<Item>({ people, match }: Corpus<Item>, terms: readonly string[]) {
  const ids = new Map<string, Set<string>>();
  for (const { id, name } of people)
    for (const term of nameTerms(name)) ids.set(term, (ids.get(term) ?? new Set()).add(id));
  const isIndexed = async (some: readonly string[]) =>
    some.length > 0 && (await match(some.map(byName), 1)).length > 0;
  const others = terms.filter((term) => !ids.has(term));
  const indexed = (await isIndexed(others)) ? await Promise.all(others.map((term) => isIndexed([term]))) : [];
  const names = terms.filter((term) => ids.has(term) || indexed[others.indexOf(term)]);
  // "What did Ann tell Bob?" is about what Ann said.
  const [first] = names;
  return { names, first, ids: [...(ids.get(first ?? "") ?? [])] };
}

/** The one ranking behind `history.search`, `inspect`, `recall` and the memories that a prompt is given. */
export async function rank<Item>(corpus: Corpus<Item>, query: Query, options: RankOptions): Promise<Item[]> {
  const { limit, similar = [], dayOf } = options;
  const { period, asksWhen } = query;
  const { names, first, ids } = await findNames(corpus, query.terms);
  // In chat a name mostly stands in lines to that person, so beside other words it says who spoke.
  const rest = query.terms.filter((term) => !names.includes(term));
  const topic = [...(rest.length > 0 ? rest : names), ...query.timeTerms];
  const facets = [
    ...(period ? periodTerms(period) : []),
    ...(first ? [byName(first), ...ids.map(byPerson)] : []),
  ];

  const match: Matcher = (terms, most) =>
    corpus.match(
      terms.flatMap((term) => [term, ...(query.stems.get(term) ?? [])]),
      most,
    );
  const wanted = Math.max(limit, 10);
  const { hasNeighbours } = corpus;
  const count = Math.floor(wanted * CANDIDATES_EACH[hasNeighbours ? "withNeighbours" : "alone"]);
  // A message often names the character, whom no memory is about.
  const hasFacets = facets.length > 0 && (hasNeighbours || (await corpus.match(facets, 1)).length > 0);
  // Weaker matches are read only if a neighbour, a name, a date or an embedder could bring one up.
  const needsWeaker = hasNeighbours || hasFacets || similar.length > 0;
  const [byWords, nominees] = await Promise.all([
    needsWeaker ? findHits(match, topic, MATCHES_EACH * wanted) : findTogether(match, topic, count),
    hasFacets ? match([...topic, ...facets], NOMINEES_EACH * wanted) : [],
  ]);
  const { hits, surplus } = withMeaning(byWords, similar);
  const candidates = await corpus.load(hits, count, [...nominees.map(({ id }) => id), ...surplus.keys()]);
  const headStart =
    HEAD_START * candidates.reduce((best, { relevance }) => Math.max(best, relevance), 0) || 1;

  const ranked = candidates.flatMap(({ id, item, text, at, person, relevance, weight }) => {
    const isNamed = person && first && (ids.includes(person.id) || nameTerms(person.name).includes(first));
    const inPeriod = period && isWithin(period, dayOf(at));
    const own = sumOf(hits, id) || (isNamed || inPeriod ? unlistedScore(hits, topic, text) : 0);
    if (!(own || relevance || inPeriod || (isNamed && rest.length === 0))) return [];
    let score = (headStart + Math.max(own, relevance) + (surplus.get(id) ?? 0)) * weight;
    if (isNamed) score *= NAMED_PERSON;
    if (inPeriod) score *= IN_PERIOD;
    if (asksWhen && TELLS_WHEN.test(text.toLowerCase())) score *= TELLS_TIME;
    return { id, item, score, own };
  });
  ranked.sort(byScore);
  // Whoever searches for a word expects the first result to hold it.
  const lead = ranked.findIndex(({ own }) => own > 0);
  if (lead > 0) ranked.unshift(...ranked.splice(lead, 1));
  return ranked.slice(0, limit).map(({ item }) => item);
}
