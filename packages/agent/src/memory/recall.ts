import {
  type Audience,
  canRead,
  type Match,
  type Remembered,
  type Subject,
  type TurnView,
} from "@greenroom/core";
import { fallsOn, inAnyYear } from "../heuristics/dated.ts";
import { rankWeight, retention } from "../heuristics/decay.ts";
import { isSameWording } from "../heuristics/facts.ts";
import { bestHits, sumOf } from "../heuristics/hits.ts";
import { readQuery } from "../heuristics/query.ts";
import { type Corpus, rank } from "../heuristics/ranking.ts";
import { dayOf } from "../prompt/local-time.ts";
import type { MemoryDeps } from "./deps.ts";
import { type Ending, isHearsay, type MemoryRecord } from "./records.ts";
import { findRecords, listed, MEMORY_INDEX, readRecords, relistOnce } from "./storage.ts";

const MOST_IN_ONE_SLOT = 8;
const MOST_DATED = 40;
/** "What does Ann like?" shares no word with "Plays chess", which is still better than nothing. */
const ONLY_NAMED = 0.01;

/** Without a reader it is the host who asks, and who sees everything. */
export const endingOf = ({ endings }: MemoryRecord, reader?: Audience): Ending | undefined =>
  endings?.find(({ audience }) => !reader || canRead(reader, audience));

/** A reply that is being written again stands until the new one comes, and so do its memories, but they must not steer it. */
export const isSetAside = (
  { room, replacing }: TurnView,
  { sources }: Pick<MemoryRecord, "sources">,
): boolean =>
  replacing !== undefined &&
  sources.some(({ roomId, messageId }) => roomId === room.id && messageId === replacing);

interface MemorySearch {
  readonly reader: Audience;
  readonly people: readonly Subject[];
  readonly query: string;
  readonly limit: number;
  readonly similar?: readonly Match[];
}

export async function searchMemories(
  deps: MemoryDeps,
  { reader, people, query, ...options }: MemorySearch,
): Promise<MemoryRecord[]> {
  await relistOnce(deps);
  const now = deps.clock.now();
  const corpus: Corpus<MemoryRecord> = {
    people,
    match: (terms, limit) => deps.store.text.search(MEMORY_INDEX, { terms, audience: reader, limit }),
    hasNeighbours: false,
    async load(hits, count, nominated) {
      const ids = new Set([...bestHits(hits, count), ...nominated]);
      return (await readRecords<"fact">(deps, reader, [...ids])).map(({ id, value }) => ({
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
    readQuery(query, () => dayOf(deps.localTime, now)),
    { ...options, dayOf: (at) => dayOf(deps.localTime, at) },
  );
}

/** The current memories that fall on the character's today, those about `personIds` first. Faded ones count. */
export async function datedToday(
  deps: MemoryDeps,
  { audience: reader, now }: { audience: Audience; now: number },
  personIds: readonly string[],
  limit: number,
): Promise<MemoryRecord[]> {
  const today = dayOf(deps.localTime, now);
  const keysOf = (personId: string) =>
    [today, inAnyYear(today)].flatMap((day) => listed.dated(reader, day, personId));
  const find = (ids: readonly string[]) => findRecords<"fact">(deps, ids.flatMap(keysOf), MOST_DATED);
  const anyones = await find([""]);
  const theirs = anyones.length === MOST_DATED && personIds.length > 0 ? await find(personIds) : [];
  const isTheirs = ({ about }: MemoryRecord) => Number(personIds.includes(about?.id ?? ""));
  const found = [...theirs, ...anyones]
    .map(({ value }) => value)
    .filter((memory) => !endingOf(memory, reader))
    .sort((a, b) => isTheirs(b) - isTheirs(a) || Number(isHearsay(a)) - Number(isHearsay(b)));
  let chosen: MemoryRecord[] = [];
  // Reading the dates in a text is slow, so it stops at the limit.
  for (const memory of found) {
    if (chosen.length === limit) break;
    if (fallsOn(memory, dayOf(deps.localTime, memory.at), today))
      chosen = withoutRepeats([...chosen, memory], reader);
  }
  return chosen;
}

/** A person's facts that have not faded, those that will last longest first, and hearsay after the rest. Ended ones are among them. */
export async function factsAbout(
  deps: MemoryDeps,
  reader: Audience,
  personId: string,
  limit: number,
): Promise<MemoryRecord[]> {
  const found = await Promise.all(
    [listed.about, listed.hearsay].map((keys) =>
      findRecords<"fact">(deps, keys(reader, personId), limit, deps.clock.now()),
    ),
  );
  return found
    .flat()
    .map(({ value }) => value)
    .slice(0, limit);
}

export async function latest(
  deps: MemoryDeps,
  reader: Audience,
  type: MemoryRecord["type"],
  limit: number,
): Promise<MemoryRecord[]> {
  return (await findRecords<"fact">(deps, listed.typed(reader, type), limit)).map(({ value }) => value);
}

/** Said in two rooms, one thing is two records. */
export function withoutRepeats(records: readonly MemoryRecord[], reader?: Audience): MemoryRecord[] {
  const repeats = (a: MemoryRecord, b: MemoryRecord) =>
    a.id === b.id ||
    (a.gist === b.gist && isSameWording(a.text, b.text) && !endingOf(a, reader) === !endingOf(b, reader));
  return records.filter((record, at) => records.findIndex((other) => repeats(other, record)) === at);
}

export function describe(deps: MemoryDeps, record: MemoryRecord, reader?: Audience): Remembered {
  const { id, type, text, about, from, kind, slot, roomId, sources, audience } = record;
  const ending = endingOf(record, reader);
  return {
    id,
    type,
    text,
    at: new Date(record.at),
    ...(about && { about }),
    ...(from && { from }),
    ...(record.corrected && { corrected: true }),
    ...(kind && { kind }),
    ...(slot && { slot }),
    ...(roomId && { roomId }),
    sources,
    audience,
    retention: retention(record, deps.clock.now()),
    ...(ending && { endedAt: new Date(ending.at) }),
  };
}

/** The other current facts in a fact's slot. Without a reader, those that some reader of it sees. */
async function rivalsOf(deps: MemoryDeps, fact: MemoryRecord, reader?: Audience): Promise<MemoryRecord[]> {
  if (!fact.about || !fact.slot || endingOf(fact, reader)) return [];
  const keys = listed.slot(reader ?? fact.audience, fact.about.id, fact.slot);
  const found = await findRecords<"fact">(deps, keys, MOST_IN_ONE_SLOT);
  return found
    .map(({ value }) => value)
    .filter((other) => other.gist !== fact.gist && !endingOf(other, reader));
}

/** Describes each record, with the ids of its conflicts. With `bringRivals`, no side of a conflict comes alone. */
export async function withConflicts(
  deps: MemoryDeps,
  records: readonly MemoryRecord[],
  { reader, bringRivals }: { reader?: Audience; bringRivals?: boolean },
): Promise<Remembered[]> {
  const rivals = await Promise.all(records.map((record) => rivalsOf(deps, record, reader)));
  const disputes = records.map((record, at) => [record, ...(rivals[at] ?? [])]);
  const shown = bringRivals ? withoutRepeats(disputes.flat(), reader) : records;
  return shown.map((record) => {
    const dispute =
      disputes.find(([first]) => first === record) ?? disputes.find((sides) => sides.includes(record));
    const conflicts = (dispute ?? []).filter(({ gist }) => gist !== record.gist).map(({ id }) => id);
    return { ...describe(deps, record, reader), ...(conflicts.length > 0 && { conflicts }) };
  });
}
