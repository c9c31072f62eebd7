import {
  type Audience,
  bestHits,
  type Corpus,
  canRead,
  isSameWording,
  type Line,
  type Match,
  type Remembered,
  rank,
  rankWeight,
  readQuery,
  retention,
  type Subject,
  sumOf,
} from "@greenroom/core";
import { dayOf } from "../prompt/local-time.ts";
import type { Ending, MemoryRecord } from "./records.ts";
import { findKept, listed, MEMORY_INDEX, readKept } from "./shelf.ts";
import type { MemorySite } from "./site.ts";

const MOST_IN_ONE_SLOT = 8;
/** "What does Ann like?" shares no word with "Plays chess", which is still better than nothing. */
const ONLY_NAMED = 0.01;

/** Those who speak in these lines, each under their latest name. */
export function speakersOf(lines: readonly Line[]): Subject[] {
  const people = new Map<string, Subject>();
  for (const { from } of lines) if (from) people.set(from.id, from);
  return [...people.values()];
}

/** Without a reader it is the host who asks, and who sees everything. */
export const endingOf = ({ endings }: MemoryRecord, reader?: Audience): Ending | undefined =>
  endings?.find(({ audience }) => !reader || canRead(reader, audience));

interface MemorySearch {
  readonly reader: Audience;
  readonly people: readonly Subject[];
  readonly query: string;
  readonly limit: number;
  readonly similar?: readonly Match[];
}

export function searchMemories(
  site: MemorySite,
  { reader, people, query, ...options }: MemorySearch,
): Promise<MemoryRecord[]> {
  const now = site.clock.now();
  const corpus: Corpus<MemoryRecord> = {
    people,
    match: (terms, limit) => site.store.text.search(MEMORY_INDEX, { terms, audience: reader, limit }),
    async load(hits, count, nominated) {
      // Memories lend each other nothing, so fewer are needed than of lines.
      const ids = new Set([...bestHits(hits, count / 4), ...nominated]);
      return (await readKept<"fact">(site, reader, [...ids])).map(({ id, value }) => ({
        id,
        item: value,
        text: value.text,
        at: value.at,
        person: value.about,
        relevance: sumOf(hits, id) || (value.about ? ONLY_NAMED : 0),
        weight: rankWeight(endingOf(value, reader) ? { ...value, kind: "state", strength: 0 } : value, now),
      }));
    },
  };
  return rank(
    corpus,
    readQuery(query, () => dayOf(site.localTime, now)),
    { ...options, dayOf: (at) => dayOf(site.localTime, at) },
  );
}

/** A person's facts that have not faded, those that will last longest first, and hearsay after the rest. Ended ones are among them. */
export async function factsAbout(
  site: MemorySite,
  reader: Audience,
  personId: string,
  limit: number,
): Promise<MemoryRecord[]> {
  const found = await Promise.all(
    [listed.about, listed.hearsay].map((keys) =>
      findKept<"fact">(site, keys(reader, personId), limit, site.clock.now()),
    ),
  );
  return found
    .flat()
    .map(({ value }) => value)
    .slice(0, limit);
}

export async function latest(
  site: MemorySite,
  reader: Audience,
  type: MemoryRecord["type"],
  limit: number,
): Promise<MemoryRecord[]> {
  return (await findKept<"fact">(site, listed.typed(reader, type), limit)).map(({ value }) => value);
}

/** Said in two rooms, one thing is two records. */
export function withoutRepeats(records: readonly MemoryRecord[], reader?: Audience): MemoryRecord[] {
  const repeats = (a: MemoryRecord, b: MemoryRecord) =>
    a.id === b.id ||
    (a.gist === b.gist && isSameWording(a.text, b.text) && !endingOf(a, reader) === !endingOf(b, reader));
  return records.filter((record, at) => records.findIndex((other) => repeats(other, record)) === at);
}

export function describe(site: MemorySite, record: MemoryRecord, reader?: Audience): Remembered {
  const { id, type, text, about, from, kind, slot, roomId, sources, audience } = record;
  const ending = endingOf(record, reader);
  return {
    id,
    type,
    text,
    at: new Date(record.at),
    ...(about && { about }),
    ...(from && { from }),
    ...(kind && { kind }),
    ...(slot && { slot }),
    ...(roomId && { roomId }),
    sources,
    audience,
    retention: retention(record, site.clock.now()),
    ...(ending && { endedAt: new Date(ending.at) }),
  };
}

/** The other current facts in a fact's slot. Without a reader, those that some reader of it sees. */
async function rivalsOf(site: MemorySite, fact: MemoryRecord, reader?: Audience): Promise<MemoryRecord[]> {
  if (!fact.about || !fact.slot || endingOf(fact, reader)) return [];
  const keys = listed.slot(reader ?? fact.audience, fact.about.id, fact.slot);
  const found = await findKept<"fact">(site, keys, MOST_IN_ONE_SLOT);
  return found
    .map(({ value }) => value)
    .filter((other) => other.gist !== fact.gist && !endingOf(other, reader));
}

/** Describes each record, with the ids of its conflicts. With `bringRivals`, no side of a conflict comes alone. */
export async function withConflicts(
  site: MemorySite,
  records: readonly MemoryRecord[],
  { reader, bringRivals }: { reader?: Audience; bringRivals?: boolean },
): Promise<Remembered[]> {
  const rivals = await Promise.all(records.map((record) => rivalsOf(site, record, reader)));
  const disputes = records.map((record, at) => [record, ...(rivals[at] ?? [])]);
  const shown = bringRivals ? withoutRepeats(disputes.flat(), reader) : records;
  return shown.map((record) => {
    const dispute =
      disputes.find(([first]) => first === record) ?? disputes.find((sides) => sides.includes(record));
    const conflicts = (dispute ?? []).filter(({ gist }) => gist !== record.gist).map(({ id }) => id);
    return { ...describe(site, record, reader), ...(conflicts.length > 0 && { conflicts }) };
  });
}
