import { type Source, sourceKey, type Versioned, type Write } from "@greenroom/core";
import { isMemory, joinOrigins, type Kept, type Sighting, type TermRecord } from "./records.ts";
import { drop, kept, listed, markRemoval } from "./shelf.ts";
import type { MemorySite } from "./site.ts";
import { removeLineVectors, removeMemoryVectors } from "./vectors.ts";

const PAGE = 200;

export const originOf = ({ roomId, messageId, personId }: Sighting) => ({
  sources: [{ roomId, messageId }],
  people: [personId],
});

/** A term that others use too outlives one person's lines. Its meaning goes, to be inferred again from the rest. */
function salvage(term: TermRecord, isGone: (sighting: Sighting) => boolean): TermRecord | undefined {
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

/** Erases these records, unless one has changed since it was read. The caller looks again either way. */
export async function eraseRecords(
  site: MemorySite,
  found: readonly Versioned<Kept>[],
  isGone: (sighting: Sighting) => boolean,
): Promise<void> {
  await removeMemoryVectors(
    site,
    found.filter(({ value }) => isMemory(value)).map(({ id }) => id),
  );
  const writes = found.flatMap((record) => {
    const rest = record.value.type === "term" && salvage(record.value, isGone);
    return rest ? [kept.put(record.id, rest, record.version)] : drop(record);
  });
  await site.store.commit([markRemoval(site), ...writes, ...(await reopen(site, found))]);
}

/** The feature's eraser. It looks until nothing is left, because learning may add to it meanwhile. */
export async function eraseSources(site: MemorySite, sources: readonly Source[]): Promise<void> {
  const { store, self } = site;
  await removeLineVectors(site, sources);
  const all = sources.map((source) => sourceKey(self.id, source));
  const gone = new Set(all);
  for (let first = 0; first < all.length; first += PAGE) {
    const query = { keys: all.slice(first, first + PAGE), limit: PAGE };
    for (let found = await kept.find(store, query); found.length > 0; found = await kept.find(store, query))
      await eraseRecords(site, found, (sighting) => gone.has(sourceKey(self.id, sighting)));
  }
}

/** The summaries and impressions that hold a memory's words. Other facts stand by themselves. */
export async function builtOn({ store }: MemorySite, id: string): Promise<Versioned<Kept>[]> {
  const found: Versioned<Kept>[] = [];
  for await (const record of kept.scan(store, { keys: [listed.basedOn(id)] }))
    if (record.value.type !== "fact") found.push(record);
  return found;
}
