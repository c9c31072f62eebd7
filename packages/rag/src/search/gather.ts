import { type Audience, canRead, type Match } from "@greenroom/core";
import type { Base } from "../library/base.ts";
import { type DocumentRecord, documents, keys, passageId, passages, placeOf } from "../library/records.ts";
import type { Passage } from "./passage.ts";

export interface Wanted {
  readonly count: number;
  readonly audience: Audience;
  repeats(a: Passage, b: Passage): boolean;
}

interface Gathered {
  readonly found: Passage[];
  /** The revisions that were matched, but that no document holds. */
  readonly unheld: Set<string>;
  /** Looking further would bring nothing more. */
  isEnough: boolean;
}

/** Ends the search of a knowledge base that says one thing over and over. */
const MOST_REPEATS = 500;

async function load(base: Base, matches: readonly Match[], holders: Map<string, DocumentRecord | undefined>) {
  const stored = await passages.getMany(
    base.store,
    matches.map(({ id }) => id),
  );
  const ids = [...new Set(stored.flatMap((record) => record?.value.documentId ?? []))].filter(
    (id) => !holders.has(id),
  );
  const records = await documents.getMany(
    base.store,
    ids.map((id) => keys.record({ base: base.name, id })),
  );
  for (const [at, id] of ids.entries()) holders.set(id, records[at]?.value);
  return matches.map((match, at) => ({ ...match, passage: stored[at]?.value }));
}

/** Loads matches in order until there are enough. Each document is read once, so it shows in one version. */
async function gatherFrom(base: Base, ranked: readonly Match[], { count, audience, repeats }: Wanted) {
  const gathered: Gathered = { found: [], unheld: new Set(), isEnough: false };
  const { found, unheld } = gathered;
  const holders = new Map<string, DocumentRecord | undefined>();
  let dropped = 0;
  for (let start = 0; start < ranked.length && !gathered.isEnough; start += count) {
    const next = ranked.slice(start, start + count).filter(({ id }) => !unheld.has(placeOf(id).revision));
    for (const { id, score, passage } of next.length ? await load(base, next, holders) : []) {
      const { revision } = placeOf(id);
      const holder = passage && holders.get(passage.documentId);
      if (!passage || holder?.revision.id !== revision) unheld.add(revision);
      // The stores have filtered already. This keeps a fault in someone's vector store from becoming a leak.
      else if (found.length < count && canRead(audience, holder.audience)) {
        const candidate = { id, ...passage, title: holder.title, url: holder.url, score };
        if (found.some((kept) => repeats(kept, candidate))) dropped++;
        else found.push(candidate);
      }
    }
    gathered.isEnough = found.length === count || dropped >= MOST_REPEATS;
  }
  return gathered;
}

/** The best distinct passages. `rank` gives the best `depth` matches of each index, and says if there are more. */
export async function gather(
  base: Base,
  wanted: Wanted & { depth: number },
  rank: (depth: number) => Promise<{ ranked: Match[]; hasMore: boolean }>,
): Promise<Passage[]> {
  let { depth } = wanted;
  let unheldBefore = new Set<string>();
  for (let retries = 8; ; retries--) {
    const { ranked, hasMore } = await rank(depth);
    const { found, unheld, isEnough } = await gatherFrom(base, ranked, wanted);
    // A document replaced between ranking and loading would be missed in both its versions, or seen half written.
    const hasShifted =
      retries > 0 &&
      ([...unheld].some((revision) => !unheldBefore.has(revision)) ||
        found.some(({ id }) => unheldBefore.has(placeOf(id).revision)));
    if (!isEnough && hasMore) depth *= 4;
    else if (!hasShifted) return found;
    unheldBefore = unheld;
  }
}

/** Adds to each passage the ones before and after it under the same heading, unless they are shown already. */
export async function withNeighbours(base: Base, found: readonly Passage[]): Promise<Passage[]> {
  const shown = new Set(found.map(({ id }) => id));
  const ids = found.flatMap(({ id }) => {
    const { revision, position } = placeOf(id);
    return [passageId(revision, position - 1), passageId(revision, position + 1)];
  });
  const stored = await passages.getMany(base.store, ids);
  return found.map((passage, at) => {
    const [before, after] = stored.slice(2 * at, 2 * at + 2).map((record) => {
      const isBeside =
        record?.value.page === passage.page && `${record?.value.headings}` === `${passage.headings}`;
      return record && isBeside && !shown.has(record.id) && shown.add(record.id) ? record.value.text : "";
    });
    return { ...passage, text: [before, passage.text, after].filter(Boolean).join("\n") };
  });
}
