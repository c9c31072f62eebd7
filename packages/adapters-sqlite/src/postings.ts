import { END, numberKey, readNumber, STOP, skipNumber } from "./encoding.ts";
import { entries, type Tree } from "./tree.ts";

// A posting says that a document holds a term. Each term's postings are a sorted list, cut into blocks:
//   "p" level term STOP           how many documents the list counts, and its first block
//   "p" level term STOP posting   a later block, under its own first posting
//
// With one list for each term, indexing a line would dirty a page for each of its words. So the lists are kept in
// levels, as in a log-structured merge tree. New postings go to the first, which is a few pages, and a level that
// is full hands a run of neighbouring terms to the next. A posting is in one level, and is removed from it in place.

const FIRST_LEVEL_POSTINGS = 4_096;
const LEVEL_GROWTH = 8;
const BLOCK_POSTINGS = 64;
/** Marks the postings of a document's second and later audience keys, so that the document is counted once. */
const AGAIN = "~";

/** The audience number of a document that has no keys. */
export const NO_KEY = 0;

export interface Level {
  postings: number;
  /** The term that is handed down next. Always one that a live document holds, or empty. */
  next: string;
}

/** The postings of one text index. Its owner stores `levels` after a change. Terms are escaped. */
export interface Postings {
  readonly tree: Tree;
  readonly index: string;
  readonly levels: Level[];
}

export type PostingsByTerm = Map<string, string[]>;

/** What a document's postings under one audience key have in common, and how each is written. */
export function postingsOf(audience: number, isFirstKey: boolean, document: number, length: number) {
  const start = numberKey(audience);
  const middle = numberKey(document);
  const end = numberKey(length) + (isFirstKey ? "" : AGAIN);
  return (repeats: number): string => {
    // Sorts nearly as BM25 does. It is worked out again to find the posting, so it must never change.
    const spacing = Math.floor((length + 8) / repeats);
    const weight = 79 - (spacing < 48 ? spacing : Math.min(79, 45 + (spacing >> 4)));
    return start + numberKey(weight) + middle + numberKey(repeats) + end;
  };
}

const listOf = (index: string, level: number, term: string) => `${index}p${numberKey(level)}${term}${STOP}`;
const capacityOf = (level: number) => FIRST_LEVEL_POSTINGS * LEVEL_GROWTH ** level;
const documentsIn = (postings: readonly string[]) =>
  postings.reduce((count, posting) => count + Number(!posting.endsWith(AGAIN)), 0);

/** Every block starts with a count, which is 0 in all but the first. */
function readBlock(stored = numberKey(0)): { count: number; postings: string[] } {
  const start = skipNumber(stored, 0);
  return { count: readNumber(stored), postings: start < stored.length ? stored.slice(start).split(" ") : [] };
}

/** Replaces the block at `key`, with as many as its postings need. */
function writeBlock(tree: Tree, list: string, key: string, count: number, postings: readonly string[]): void {
  const isFirst = key === list;
  if (isFirst ? !count && !postings.length : key !== list + postings[0]) tree.delete(key);
  else if (isFirst && !postings.length) tree.set(key, numberKey(count));
  const size = Math.ceil(postings.length / Math.ceil(postings.length / BLOCK_POSTINGS));
  for (let at = 0; at < postings.length; at += size) {
    const block = postings.slice(at, at + size).join(" ");
    if (isFirst && at === 0) tree.set(list, numberKey(count) + block);
    else tree.set(list + postings[at], numberKey(0) + block);
  }
}

/** Calls `change` for each block that some of the `sorted` postings belong in, and stores what it gives. */
function edit(
  tree: Tree,
  list: string,
  sorted: readonly string[],
  change: (block: string[], some: string[]) => { postings: string[]; counted: number } | undefined,
): void {
  let uncounted = 0;
  for (let end = sorted.length; end > 0; ) {
    const [key, stored] = entries(tree, list, list + sorted[end - 1], 1, true)[0] ?? [list];
    const lowest = key.slice(list.length);
    let start = end - 1;
    while (start > 0 && (sorted[start - 1] as string) >= lowest) start--;
    const { count, postings } = readBlock(stored);
    const changed = change(postings, sorted.slice(start, end));
    end = start;
    if (!changed) continue;
    uncounted += changed.counted;
    writeBlock(tree, list, key, key === list ? count + uncounted : 0, changed.postings);
    if (key === list) uncounted = 0;
  }
  if (!uncounted) return;
  const { count, postings } = readBlock(tree.get(list));
  writeBlock(tree, list, list, count + uncounted, postings);
}

function merge(a: readonly string[], b: readonly string[]): string[] {
  const merged: string[] = [];
  let at = 0;
  for (const posting of b) {
    while (at < a.length && (a[at] as string) < posting) merged.push(a[at++] as string);
    merged.push(posting);
  }
  while (at < a.length) merged.push(a[at++] as string);
  return merged;
}

function addTo({ tree, index, levels }: Postings, level: number, term: string, sorted: readonly string[]) {
  while (levels.length <= level) levels.push({ postings: 0, next: "" });
  (levels[level] as Level).postings += sorted.length;
  edit(tree, listOf(index, level, term), sorted, (block, some) => ({
    postings: merge(block, some),
    counted: documentsIn(some),
  }));
}

/** Moves the next `wanted` postings or so to the level below, going round the terms in order. */
function handDown(all: Postings, number: number, wanted: number): void {
  const { tree, index, levels } = all;
  const level = levels[number] as Level;
  const start = `${index}p${numberKey(number)}`;
  const lists = new Map<string, { keys: string[]; count: number; postings: string[] }>();
  const from = start + level.next;
  let taken = 0;
  level.next = "";
  tree.scan(from, start + END, (key, stored) => {
    const term = key.slice(start.length, key.indexOf(STOP, start.length));
    if (taken >= wanted) {
      level.next = term;
      return false;
    }
    const { count, postings } = readBlock(stored);
    const list = lists.get(term);
    list?.keys.push(key);
    list?.postings.push(...postings);
    if (!list) lists.set(term, { keys: [key], count, postings });
    taken += postings.length;
    return true;
  });
  level.postings -= taken;
  for (const [term, { keys, count, postings }] of lists) {
    for (const key of keys) tree.delete(key);
    const left = count - documentsIn(postings);
    if (left) tree.set(start + term + STOP, numberKey(left));
    addTo(all, number + 1, term, postings);
  }
}

export function addPostings(all: Postings, added: PostingsByTerm): void {
  let count = 0;
  for (const postings of added.values()) count += postings.length;
  // A large batch would only pass through the small levels.
  let first = 0;
  while (count > capacityOf(first) / 2) first++;
  for (const term of [...added.keys()].sort()) addTo(all, first, term, (added.get(term) as string[]).sort());
  for (const [number, level] of all.levels.entries()) {
    while (level.postings > capacityOf(number)) handDown(all, number, level.postings - capacityOf(number));
  }
}

export function removePostings({ tree, index, levels }: Postings, removed: PostingsByTerm): void {
  // Most postings are in the last levels, and neighbouring terms share pages.
  const largestFirst = [...levels.entries()].reverse();
  for (const term of [...removed.keys()].sort()) {
    const left = new Set(removed.get(term)?.sort());
    for (const [number, level] of largestFirst) {
      if (level.next === term) level.next = "";
      edit(tree, listOf(index, number, term), [...left], (block) => {
        const kept = block.filter((posting) => !left.delete(posting));
        level.postings -= block.length - kept.length;
        if (kept.length === block.length) return undefined;
        return { postings: kept, counted: documentsIn(kept) - documentsIn(block) };
      });
    }
  }
}

/** How many documents hold the term, whoever may see them. */
export const countHolders = ({ tree, index, levels }: Postings, term: string): number =>
  levels.reduce((sum, _, level) => sum + readNumber(tree.get(listOf(index, level, term)) ?? numberKey(0)), 0);

/**
 * Reports the term's weightiest postings under one audience number, or under any but `NO_KEY`: `most` from each level, or a few more.
 * False if there may be others.
 */
export function readPostings(
  { tree, index, levels }: Postings,
  { term, audience, most }: { term: string; audience: number | undefined; most: number },
  report: (document: number, repeats: number, length: number) => void,
): boolean {
  const lowest = numberKey(audience ?? NO_KEY + 1);
  const highest = audience === undefined ? END : lowest + END;
  let isWhole = true;
  for (const level of levels.keys()) {
    const list = listOf(index, level, term);
    let read = 0;
    tree.scanBack(list, list + highest, (key, block) => {
      if (read > most) isWhole = false;
      if (read > most) return false;
      for (let start = skipNumber(block, 0); start < block.length; ) {
        const documentAt = skipNumber(block, start) + 1;
        const repeatsAt = skipNumber(block, documentAt);
        const lengthAt = skipNumber(block, repeatsAt);
        const end = skipNumber(block, lengthAt);
        const isAgain = block[end] === AGAIN;
        const under = readNumber(block, start);
        if (audience === undefined ? !isAgain && under !== NO_KEY : under === audience) {
          report(readNumber(block, documentAt), readNumber(block, repeatsAt), readNumber(block, lengthAt));
          read++;
        }
        start = end + (isAgain ? 2 : 1);
      }
      return key > list + lowest;
    });
  }
  return isWhole;
}
