import { countTerms, unescapeId } from "@greenroom/core";
import { END, escapeKey, numberKey, STOP } from "./encoding.ts";
import {
  addPostings,
  type Level,
  NO_KEY,
  type Postings,
  type PostingsByTerm,
  postingsOf,
  removePostings,
} from "./postings.ts";
import { type PackedTerms, packTerms, readCounts, type TermCounts } from "./terms.ts";
import { allEntries, type Tree } from "./tree.ts";

// Under a text index's prefix, the tree holds its postings, and
//   "s"          its statistics
//   "d" number   a document's id, audience and terms, from which its postings can be found again
//   "i" id       a document's number
//   "a" key      an audience key's number, and how many documents have it

export interface Document {
  readonly terms: readonly string[];
  readonly audience?: readonly string[];
}

interface Statistics {
  documents: number;
  length: number;
  /** The last number given to a document or an audience key. */
  numbered: number;
  readonly levels: Level[];
}

export interface StoredIndex extends Postings {
  readonly statistics: Statistics;
}

interface StoredDocument {
  readonly id: string;
  readonly audience: readonly string[];
  readonly counts: TermCounts;
}

const SMALL_INDEX = 10_000;
/** Ids such as these, which lines have, become even document numbers, so a search need not look them up. */
const NUMERAL = /^[1-9]\d{0,9}$/;

export function openIndex(tree: Tree, index: string): StoredIndex {
  const stored = tree.get(`${index}s`);
  const statistics = stored ? JSON.parse(stored) : { documents: 0, length: 0, numbered: 0, levels: [] };
  return { tree, index, statistics, levels: statistics.levels };
}

const documentKey = (index: string, number: number) => `${index}d${numberKey(number)}`;

function decode(stored: string): StoredDocument {
  const [id, audience, terms] = stored.split(STOP) as [string, string, string];
  return { id: unescapeId(id), audience: JSON.parse(audience), counts: readCounts(terms) };
}

function readDocument({ tree, index }: StoredIndex, number: number): StoredDocument | undefined {
  const stored = tree.get(documentKey(index, number));
  return stored === undefined ? undefined : decode(stored);
}

/** A search looks up hundreds of documents. In a small index they share leaves, which are then worth reading whole. */
const lookUp = ({ tree, index, statistics }: StoredIndex, number: number) =>
  tree[statistics.documents > SMALL_INDEX ? "peek" : "get"](documentKey(index, number));

/** Undefined if there is no such document, or it has none of the `reader`'s keys. */
export function documentTerms(open: StoredIndex, number: number, reader: readonly string[] | undefined) {
  const stored = lookUp(open, number);
  if (stored === undefined) return undefined;
  const [id, audience, terms] = stored.split(STOP) as [string, string, string];
  if (reader && !(JSON.parse(audience) as string[]).some((key) => reader.includes(key))) return undefined;
  return { id: unescapeId(id), terms: JSON.parse(terms) as PackedTerms };
}

export function idOf(open: StoredIndex, number: number): string {
  if (number % 2 === 0) return String(number / 2);
  const stored = lookUp(open, number) as string;
  return unescapeId(stored.slice(0, stored.indexOf(STOP)));
}

export function* allDocuments(tree: Tree, index: string): Iterable<StoredDocument> {
  for (const [, stored] of allEntries(tree, `${index}d`, `${index}d${END}`)) yield decode(stored);
}

export function readAudienceKey({ tree, index }: StoredIndex, key: string) {
  const stored = tree.get(`${index}a${escapeKey(key)}`);
  return stored === undefined ? undefined : (JSON.parse(stored) as [number: number, documents: number]);
}

/** Counts one more or one fewer document under the key, which goes with the last of them. Gives its number. */
function countAudienceKey(open: StoredIndex, key: string, change: number): number {
  const [number, documents] = readAudienceKey(open, key) ?? [++open.statistics.numbered, 0];
  const place = `${open.index}a${escapeKey(key)}`;
  if (documents + change > 0) open.tree.set(place, JSON.stringify([number, documents + change]));
  else open.tree.delete(place);
  return number;
}

/** Counts a document in or out of the index, and lists its postings `into` those to add or to remove. */
function tally(
  open: StoredIndex,
  number: number,
  document: StoredDocument,
  change: 1 | -1,
  into: PostingsByTerm,
) {
  const { audience, counts } = document;
  const length = lengthOf(counts);
  open.statistics.documents += change;
  open.statistics.length += change * length;
  const keys = [...new Set(audience)].map((key) => countAudienceKey(open, key, change));
  for (const [at, key] of (keys.length ? keys : [NO_KEY]).entries()) {
    const posting = postingsOf(key, at === 0, number, length);
    for (const [term, repeats] of counts) {
      const escaped = escapeKey(term);
      const postings = into.get(escaped);
      if (postings) postings.push(posting(repeats));
      else into.set(escaped, [posting(repeats)]);
    }
  }
}

function lengthOf(counts: TermCounts): number {
  let length = 0;
  for (const repeats of counts.values()) length += repeats;
  return length;
}

/** Adds or replaces documents by id, and removes those that are undefined. */
export function writeDocuments(
  tree: Tree,
  index: string,
  changes: ReadonlyMap<string, Document | undefined>,
) {
  const open = openIndex(tree, index);
  const removed: PostingsByTerm = new Map();
  const added: PostingsByTerm = new Map();
  for (const [id, document] of changes) {
    const idKey = NUMERAL.test(id) ? undefined : `${index}i${escapeKey(id)}`;
    let number = idKey ? Number(tree.get(idKey) ?? 0) : 2 * Number(id);
    const before = number ? readDocument(open, number) : undefined;
    if (before) tally(open, number, before, -1, removed);
    if (document) {
      const { terms, audience = [] } = document;
      const counts = countTerms(terms);
      number ||= 2 * ++open.statistics.numbered + 1;
      if (idKey) tree.set(idKey, String(number));
      tree.set(
        documentKey(index, number),
        [escapeKey(id), JSON.stringify(audience), packTerms(counts)].join(STOP),
      );
      tally(open, number, { id, audience, counts }, 1, added);
    } else if (before) {
      if (idKey) tree.delete(idKey);
      tree.delete(documentKey(index, number));
    }
  }
  removePostings(open, removed);
  addPostings(open, added);
  if (open.statistics.documents) tree.set(`${index}s`, JSON.stringify(open.statistics));
  else tree.delete(`${index}s`);
}
