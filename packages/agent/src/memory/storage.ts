import {
  type Audience,
  audienceKeys,
  CONFLICT,
  canRead,
  createPause,
  defineCollection,
  GreenroomError,
  guardAgainstErasure,
  type IndexEntry,
  leaveTombstone,
  MEMORY_TYPES,
  retryOnConflict,
  sourceKey,
  storeKey,
  type Versioned,
  type Write,
} from "@greenroom/core";
import { fingerprint } from "../fingerprint.ts";
import { possibleDays } from "../heuristics/dated.ts";
import { fadesAt } from "../heuristics/decay.ts";
import { gistOf } from "../heuristics/facts.ts";
import { JARGON_RUNGS } from "../heuristics/language.ts";
import { indexTerms, longestTerm } from "../heuristics/query.ts";
import type { MemoryDeps } from "./deps.ts";
import { isHearsay, isMemory, type RecordOf, type StoredRecord, type TermRecord } from "./records.ts";

/** The text indexes. All characters share them, since audience keys already tell characters apart. */
export const MEMORY_INDEX = "memories";
export const TERM_INDEX = "jargon";
/** Stands where a character's id would, for what belongs to the whole workspace. */
const EVERYONE = "";

const each = (reader: Audience, ...parts: string[]) => reader.map((key) => `${storeKey(...parts)}/${key}`);

/** Where records are listed. A key that takes a reader lists only what that reader may see. */
export const listed = {
  readable: (reader: Audience) => reader,
  typed: (reader: Audience, type: StoredRecord["type"]) => each(reader, "typed", type),
  /** Those that will last longest come last. */
  about: (reader: Audience, personId: string) => each(reader, "about", personId),
  /** The same for what others claim, which is kept apart so that no amount of it crowds out the rest. */
  hearsay: (reader: Audience, personId: string) => each(reader, "hearsay", personId),
  slot: (reader: Audience, personId: string, slot: string) => each(reader, "slot", personId, slot),
  /** Those that may fall on a day, of one person or of anyone. */
  dated: (reader: Audience, day: string, personId = "") => each(reader, "dated", day, personId),
  owned: (characterId: string, type: StoredRecord["type"]) => [
    ...[characterId, EVERYONE].map((owner) => storeKey("owner", owner, type)),
    ...listed.old(characterId, type),
  ],
  /** Those that 0.1.0 wrote, which are not listed under their people until they are written again. */
  old: (characterId: string, type: StoredRecord["type"]): string[] =>
    [characterId, EVERYONE].map((owner) => storeKey("owned", owner, type)),
  /** Those that are about a person, or have their words. */
  involving: (characterId: string, personId: string) =>
    [characterId, EVERYONE].map((owner) => storeKey("involving", owner, personId)),
  gist: (gist: string) => `gist/${gist}`,
  basedOn: (id: string) => storeKey("based", id),
  refused: (characterId: string, personId = "") => storeKey("refused", characterId, personId),
  embedFailures: (characterId: string) => storeKey("unembedded", characterId),
  embeddedBy: (characterId: string, embedderId = "") => storeKey("embedded", characterId, embedderId),
  dueTerms: (characterId: string, roomId: string) => storeKey("due", characterId, roomId),
};

/** Shared by rewordings of one memory about one person. */
export const gistKey = (characterId: string, personId: string, text: string): string =>
  storeKey(characterId, personId, fingerprint(gistOf(text)));

/** The same for a term or an expression, which belongs to the widest of its audience: a space, if it has one. */
export const languageKey = (
  characterId: string,
  audience: Audience,
  type: "term" | "expression",
  text: string,
): string =>
  storeKey(characterId, type, audience.at(-1) ?? "", fingerprint(type === "term" ? text : gistOf(text)));

const isDue = ({ sightings, inferredAt, defined }: TermRecord) =>
  !defined && JARGON_RUNGS.some((rung) => inferredAt < rung && rung <= sightings);

function entriesOf(record: StoredRecord): IndexEntry[] {
  const { characterId, audience, type, at } = record;
  const owner = audience.includes(audienceKeys.workspace) ? EVERYONE : characterId;
  const keys = [
    ...listed.readable(audience),
    ...listed.typed(audience, type),
    storeKey("owner", owner, type),
    ...[...new Set(record.people)].map((personId) => storeKey("involving", owner, personId)),
    ...record.sources.map((source) => sourceKey(characterId, source)),
    ...(record.basedOn ?? []).map(listed.basedOn),
  ];
  if ("gist" in record) keys.push(listed.gist(record.gist));
  if (type === "term" && record.roomId && isDue(record))
    keys.push(listed.dueTerms(characterId, record.roomId));
  if (type === "refusal" && record.claim) keys.push(listed.refused(characterId, record.people[0]));
  if (type === "failure" && record.task === "embed") keys.push(listed.embedFailures(characterId));
  const entries = keys.map((key) => ({ key, order: at }));
  if (!isMemory(record)) return entries;

  const { about, slot } = record;
  const add = (more: readonly string[], order: number) =>
    entries.push(...more.map((key) => ({ key, order })));
  add([listed.embeddedBy(characterId, record.embeddedBy)], at);
  if (about) add(listed[isHearsay(record) ? "hearsay" : "about"](audience, about.id), fadesAt(record));
  if (about && slot) add(listed.slot(audience, about.id, slot), at);
  for (const day of possibleDays(record))
    for (const personId of new Set(["", about?.id ?? ""])) add(listed.dated(audience, day, personId), at);
  return entries;
}

export const records = defineCollection<StoredRecord>("memories", entriesOf);

/** Writes a record with its place in a text index. A memory is always written so, since it may still have the terms of 0.1.0. */
export function putRecord(record: StoredRecord, ifVersion?: number): Write[] {
  const { id, audience } = record;
  const put = records.put(id, record, ifVersion);
  if (record.type === "term")
    return [put, { op: "index", index: TERM_INDEX, id, audience, terms: [longestTerm(record.term)] }];
  if (!isMemory(record)) return [put];
  const terms = indexTerms([record.text, ...(record.cues ?? [])].join("\n"), record.at, record.about);
  return [put, { op: "index", index: MEMORY_INDEX, id, audience, terms }];
}

export function deleteRecord({ id, version, value }: Versioned<StoredRecord>): Write[] {
  const index = isMemory(value) ? MEMORY_INDEX : value.type === "term" ? TERM_INDEX : undefined;
  return [records.delete(id, version), ...(index ? [{ op: "unindex", index, id } as const] : [])];
}

/** The caller names the type that these keys list. Highest order first. */
export async function findRecords<Type extends StoredRecord["type"]>(
  { store }: MemoryDeps,
  keys: readonly string[],
  limit: number,
  min?: number,
): Promise<Versioned<RecordOf<Type>>[]> {
  const found: Versioned<StoredRecord>[] = await records.find(store, { keys, min, descending: true, limit });
  return found as Versioned<RecordOf<Type>>[];
}

const ALL_TYPES = [...MEMORY_TYPES, "scene", "profile", "expression", "term", "refusal", "failure"] as const;
const PAGE = 100;

/** Lists and indexes the records of 0.1.0 as new ones are. Each is written once, so with none left this is one read. */
export async function relistOld({ store, self }: MemoryDeps): Promise<void> {
  const query = { keys: ALL_TYPES.flatMap((type) => listed.old(self.id, type)), limit: PAGE };
  const pause = createPause();
  for (
    let page = await records.find(store, query);
    page.length > 0;
    page = await records.find(store, query)
  ) {
    await store.commit(
      page.flatMap(({ value, version }) => putRecord(value, version)),
      { sync: false },
    );
    await pause();
  }
}

const relisted = new WeakSet<MemoryDeps>();

/** The same for the reply path, where it costs a read only the first time. */
export async function relistOnce(deps: MemoryDeps): Promise<void> {
  if (relisted.has(deps)) return;
  await relistOld(deps);
  relisted.add(deps);
}

/** All that is listed under these keys and passes `selects`. */
export async function findAll(
  { store }: MemoryDeps,
  keys: readonly string[],
  selects: (record: StoredRecord) => boolean,
): Promise<Versioned<StoredRecord>[]> {
  const found: Versioned<StoredRecord>[] = [];
  const pause = createPause();
  for await (const record of records.scan(store, { keys })) {
    if (selects(record.value)) found.push(record);
    await pause();
  }
  return found;
}

/** The records that are about a person or have their words, and that pass `selects`. */
export async function findInvolving(
  deps: MemoryDeps,
  personId: string,
  selects: (record: StoredRecord) => boolean,
) {
  await relistOld(deps);
  return findAll(deps, listed.involving(deps.self.id, personId), selects);
}

/** Those of these records that exist and that the reader may see, in order. */
export async function readRecords<Type extends StoredRecord["type"]>(
  { store }: MemoryDeps,
  reader: Audience,
  ids: readonly string[],
): Promise<Versioned<RecordOf<Type>>[]> {
  const found = ids.length > 0 ? await records.getMany(store, ids) : [];
  return found.filter((record) => record && canRead(reader, record.value.audience)) as Versioned<
    RecordOf<Type>
  >[];
}

/** One record of this character's or the workspace's. With a reader, only one that it may see. */
export async function findOwn({ store, self }: MemoryDeps, id: string, reader?: Audience) {
  const found = await records.get(store, id);
  if (!found) return undefined;
  const { audience, characterId } = found.value;
  const isOwn = characterId === self.id || audience.includes(audienceKeys.workspace);
  return (reader ? canRead(reader, audience) : isOwn) ? found : undefined;
}

export const noSuchMemory = (id: string): GreenroomError =>
  new GreenroomError("not_found", {
    message: `There is no memory with the id "${id}".`,
    hint: "Take an id from a list or a search.",
  });

/** Whether another character may have read a record. */
export const reachesOthers = ({ self }: MemoryDeps, { value }: Versioned<StoredRecord>): boolean =>
  value.characterId !== self.id || value.audience.includes(audienceKeys.workspace);

/** A memory shown in one room may have come from another, so removals leave a tombstone that is no room's. */
export const markRemoval = (deps: MemoryDeps, gone: readonly Versioned<StoredRecord>[] = []): Write =>
  leaveTombstone(
    gone.some((found) => reachesOthers(deps, found)) ? EVERYONE : deps.self.id,
    "",
    deps.clock.now(),
  );

/** Conditions that fail if a line of these rooms, or any memory, is removed from now on. Too wide for work that is paid for. */
export const guardAgainstRemoval = (
  { store, self }: MemoryDeps,
  roomIds: readonly string[],
): Promise<Write[]> =>
  Promise.all([
    guardAgainstErasure(store, EVERYONE, ""),
    ...[...new Set(["", ...roomIds])].map((roomId) => guardAgainstErasure(store, self.id, roomId)),
  ]);

/** Drafts a change again for as long as another writer comes between. */
export async function commitDraft<Result>(
  { store }: MemoryDeps,
  draft: () => Promise<{ writes: readonly Write[]; result: Result }>,
): Promise<Result> {
  return retryOnConflict("a memory", async () => {
    const { writes, result } = await draft();
    return (await store.commit(writes)).ok ? result : CONFLICT;
  });
}
