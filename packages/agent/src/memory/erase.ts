import {
  audienceKeys,
  createPause,
  type ErasedPerson,
  type ErasureScope,
  type Source,
  type Statement,
  sourceKey,
  type Versioned,
  type Write,
} from "@greenroom/core";
import type { MemoryDeps } from "./deps.ts";
import {
  isMemory,
  joinOrigins,
  type MemoryRecord,
  type Sighting,
  type StoredRecord,
  type TermRecord,
} from "./records.ts";
import {
  deleteRecord,
  findAll,
  findInvolving,
  listed,
  markRemoval,
  putRecord,
  reachesOthers,
  records,
  relistOld,
} from "./storage.ts";
import { removeLineVectors, removeMemoryVectors, renewLineVectors } from "./vectors.ts";
import { markForgotten } from "./withheld.ts";

const PAGE = 100;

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
async function reopen({ store }: MemoryDeps, gone: readonly Versioned<StoredRecord>[]): Promise<Write[]> {
  const ids = new Set(gone.map(({ id }) => id));
  const ended = new Set(gone.flatMap(({ value }) => (isMemory(value) && value.replaces) || []));
  const found = await records.getMany(
    store,
    [...ended].filter((id) => !ids.has(id)),
  );
  return found.flatMap((record) => {
    if (!record || !isMemory(record.value)) return [];
    const endings = record.value.endings?.filter(({ by }) => !ids.has(by));
    return putRecord({ ...record.value, endings }, record.version);
  });
}

/** Erases what is listed under these keys. It looks until nothing is left, because learning may add to it meanwhile. */
async function eraseListed(deps: MemoryDeps, keys: readonly string[], isGone: IsGone): Promise<void> {
  const pause = createPause();
  for (let first = 0; first < keys.length; first += PAGE) {
    const find = () => records.find(deps.store, { keys: keys.slice(first, first + PAGE), limit: PAGE });
    for (let found = await find(); found.length > 0; found = await find())
      await eraseRecords(deps, found, isGone).then(() => pause());
  }
}

/** Erases these records, unless one has changed since it was read. The caller looks again either way. */
async function eraseRecords(
  deps: MemoryDeps,
  found: readonly Versioned<StoredRecord>[],
  isGone: IsGone,
): Promise<void> {
  // What other characters made of these is not listed under this one's messages.
  const borrowed = found.filter((record) => reachesOthers(deps, record)).map(({ id }) => listed.basedOn(id));
  await eraseListed(deps, borrowed, isGone);
  await removeMemoryVectors(
    deps,
    found.filter(({ value }) => isMemory(value)).map(({ id }) => id),
  );
  const writes = found.flatMap((record) => {
    const rest = record.value.type === "term" && salvage(record.value, isGone);
    return rest ? [records.put(record.id, rest, record.version)] : deleteRecord(record);
  });
  await deps.store.commit([markRemoval(deps, found), ...writes, ...(await reopen(deps, found))]);
  await eraseListed(deps, borrowed, isGone);
}

/** The facts, knowledge and notes that an erasure takes, for finding the lines that repeat them. Summaries mix in others' words. */
export async function findStatements(deps: MemoryDeps, scope: ErasureScope): Promise<Statement[]> {
  const { id } = deps.self;
  const statedIn = ({ roomId, statedIn = [] }: MemoryRecord) =>
    roomId === undefined ? [] : statedIn.map((messageId) => ({ roomId, messageId }));
  const claim = (selects: (record: MemoryRecord) => boolean) => (record: StoredRecord) =>
    isMemory(record) && record.type !== "episode" && selects(record);
  const keys = "sources" in scope ? scope.sources.map((source) => sourceKey(id, source)) : [];
  const found = await ("sources" in scope
    ? findAll(
        deps,
        keys,
        claim((record) => statedIn(record).some((source) => keys.includes(sourceKey(id, source)))),
      )
    : findInvolving(
        deps,
        scope.personId,
        claim(({ about, from }) => [about?.id, from?.id].includes(scope.personId)),
      ));
  return found.flatMap(({ value }) =>
    isMemory(value)
      ? { text: value.text, audience: value.audience, about: value.about, statedIn: statedIn(value) }
      : [],
  );
}

/** Erases the records that are about a person, have their words, or belong to their private rooms. */
export async function erasePerson(deps: MemoryDeps, person: ErasedPerson): Promise<void> {
  const { id } = deps.self;
  // First, so that learning adds nothing about them behind this.
  await markForgotten(deps, person);
  await relistOld(deps);
  const chats = person.rooms
    .filter(({ isPrivate }) => isPrivate)
    .map((room) => audienceKeys.room(id, room.id));
  await eraseListed(
    deps,
    [...listed.involving(id, person.id), ...listed.readable(chats), listed.embedFailures(id)],
    ({ personId }) => personId === person.id,
  );
}

/** Erases what came of these messages. */
export async function eraseSources(deps: MemoryDeps, sources: readonly Source[]): Promise<void> {
  const { self } = deps;
  await removeLineVectors(deps, sources);
  const all = sources.map((source) => sourceKey(self.id, source));
  const gone = new Set(all);
  // An embedder's error may quote any line or memory.
  await eraseListed(deps, [...all, listed.embedFailures(self.id)], (sighting) =>
    gone.has(sourceKey(self.id, sighting)),
  );
  await renewLineVectors(deps, sources);
}

/** The summaries and impressions that hold a memory's words. Other facts stand by themselves. */
export async function builtOn({ store }: MemoryDeps, id: string): Promise<Versioned<StoredRecord>[]> {
  const found: Versioned<StoredRecord>[] = [];
  for await (const record of records.scan(store, { keys: [listed.basedOn(id)] }))
    if (record.value.type !== "fact") found.push(record);
  return found;
}
