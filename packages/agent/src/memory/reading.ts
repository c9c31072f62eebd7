import { MEMORY_TYPES, type Memory, type Remembered, type RoomName, readerKeys } from "@greenroom/core";
import { read } from "./arguments.ts";
import { readProfile } from "./profile.ts";
import { searchMemories, speakersOf, withConflicts, withoutRepeats } from "./recall.ts";
import { isMemory, type MemoryRecord } from "./records.ts";
import { findOwn, kept, listed } from "./shelf.ts";
import { findRoom, type MemorySite, readLines } from "./site.ts";
import { createProbe, HOST_PAGES } from "./vectors.ts";

const RECENT_LINES = 40;

const readerOf = async (site: MemorySite, room: RoomName) =>
  readerKeys(site.self.id, await findRoom(site, room));

async function search(site: MemorySite, given: unknown): Promise<Remembered[]> {
  const { room: name, query, limit } = read.search(given);
  const room = await findRoom(site, name);
  const reader = readerKeys(site.self.id, room);
  const [lines, similar] = await Promise.all([
    readLines(site, room.id, { limit: RECENT_LINES, newest: true }),
    createProbe(site, room.id, query, { pages: HOST_PAGES }).memories(reader),
  ]);
  const found = await searchMemories(site, { reader, people: speakersOf(lines), query, limit, similar });
  return withConflicts(site, withoutRepeats(found, reader), { reader });
}

async function list(site: MemorySite, given: unknown): Promise<Remembered[]> {
  const { about, room, type, limit } = read.list(given);
  const reader = room === undefined ? undefined : await readerOf(site, room);
  const types = type ? [type] : about ? (["fact"] as const) : MEMORY_TYPES;
  const keys = types.flatMap((each) =>
    reader ? listed.typed(reader, each) : listed.owned(site.self.id, each),
  );
  const found: MemoryRecord[] = [];
  for await (const { value } of kept.scan(site.store, { keys, descending: true })) {
    if (isMemory(value) && (!about || value.about?.id === about) && found.push(value) === limit) break;
  }
  return withConflicts(site, found, { reader });
}

/** The methods of `memory` that change nothing. */
export const createReading = (site: MemorySite): Pick<Memory, "search" | "list" | "get" | "profile"> => ({
  search: (query) => search(site, query),
  list: (query = {}) => list(site, query),
  async get(target) {
    const { id, room } = read.get(target);
    const reader = room === undefined ? undefined : await readerOf(site, room);
    const record = (await findOwn(site, id, reader))?.value;
    return record && isMemory(record) ? (await withConflicts(site, [record], { reader }))[0] : undefined;
  },
  async profile(target) {
    const { person, room } = read.profile(target);
    const reader = await readerOf(site, room);
    const { confirmed: facts, impression } = await readProfile(site, reader, person);
    const confirmed = await withConflicts(site, withoutRepeats(facts, reader), { reader });
    if (!impression?.text) return { confirmed };
    const { text, evidence, fingerprint } = impression;
    return { confirmed, impression: { text, evidence, fingerprint } };
  },
});
