import { type Source, sourceKey, type Versioned, type Write } from "@greenroom/core";
import { isMemory, joinOrigins, type Kept, type Sighting, type TermRecord } from "./records.ts";
import { drop, kept, listed, markRemoval, reachesOthers } from "./shelf.ts";
import type { MemorySite } from "./site.ts";
import { removeLineVectors, removeMemoryVectors } from "./vectors.ts";

const PAGE = 200;

type IsGone = (sighting: Sighting) => boolean;

export const originOf = ({ roomId, messageId, personId }: Sighting) => ({
  sources: [{ roomId, messageId }],
  people: [personId],
});

/** A term that others use too outlives one person's lines. Its meaning goes, to be inferred again from the rest. */
function salvage(term: TermRecord, isGone: IsGone): TermRecord | undefined {
  const evidence = term.evidence.filter((sighting) => !isGone(sighting));
  if (evidence.length === 0) return undefined;
  return { ...term, ...joinOrigins(evidence.map(originOf)), evidence, meaning: undefined, inferredAt: 0 };
}

/** What was ended by a fact that was never said is current again. */
async function reopen({ store }: MemorySite, gone: readonly Versioned<Kept>[]): Promise<Write[]> {
  const ids = new Set(gone.map(({ id }) => id));
  const ended = new Set(gone.flatMap(({ value }) => (isMemory(value) && value.replaces) || []));
  const found = await kept.getMany(
    store,
    [...ended].filter((id) => !ids.has(id)),
  );
  return found.flatMap((record) => {
    if (!record || !isMemory(record.value)) return [];
    const endings = record.value.endings?.filter(({ by }) => !ids.has(by));
    return kept.put(record.id, { ...record.value, endings }, record.version);
  });
}

/** Erases what is listed under these keys. It looks until nothing is left, because learning may add to it meanwhile. */
async function eraseListed(site: MemorySite, keys: readonly string[], isGone: IsGone): Promise<void> {
  for (let first = 0; first < keys.length; first += PAGE) {
    const find = () => kept.find(site.store, { keys: keys.slice(first, first + PAGE), limit: PAGE });
    for (let found = await find(); found.length > 0; found = await find())
      await eraseRecords(site, found, isGone);
  }
}

/** Erases these records, unless one has changed since it was read. The caller looks again either way. */
export async function eraseRecords(
  site: MemorySite,
  found: readonly Versioned<Kept>[],
  isGone: IsGone,
): Promise<void> {
  // What other characters made of these is not listed under this one's messages.
  const borrowed = found.filter((record) => reachesOthers(site, record)).map(({ id }) => listed.basedOn(id));
  await eraseListed(site, borrowed, isGone);
  await removeMemoryVectors(
    site,
    found.filter(({ value }) => isMemory(value)).map(({ id }) => id),
  );
  const writes = found.flatMap((record) => {
    const rest = record.value.type === "term" && salvage(record.value, isGone);
    return rest ? [kept.put(record.id, rest, record.version)] : drop(record);
  });
  await site.store.commit([markRemoval(site, found), ...writes, ...(await reopen(site, found))]);
  await eraseListed(site, borrowed, isGone);
}

/** The feature's eraser. */
export async function eraseSources(site: MemorySite, sources: readonly Source[]): Promise<void> {
  const { self } = site;
  await removeLineVectors(site, sources);
  const all = sources.map((source) => sourceKey(self.id, source));
  const gone = new Set(all);
  // An embedder's error may quote any line or memory.
  await eraseListed(site, [...all, listed.embedFailures(self.id)], (sighting) =>
    gone.has(sourceKey(self.id, sighting)),
  );
}

/** The summaries and impressions that hold a memory's words. Other facts stand by themselves. */
export async function builtOn({ store }: MemorySite, id: string): Promise<Versioned<Kept>[]> {
  const found: Versioned<Kept>[] = [];
  for await (const record of kept.scan(store, { keys: [listed.basedOn(id)] }))
    if (record.value.type !== "fact") found.push(record);
  return found;
}
