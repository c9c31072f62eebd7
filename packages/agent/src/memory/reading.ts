import {
  MEMORY_TYPES,
  type Memory,
  type Remembered,
  type RoomName,
  readerKeys,
  speakersOf,
} from "@greenroom/core";
import { read } from "./arguments.ts";
import { findRoom, type MemoryDeps } from "./deps.ts";
import { readProfile } from "./profile.ts";
import { searchMemories, withConflicts, withoutRepeats } from "./recall.ts";
import { isMemory, type MemoryRecord } from "./records.ts";
import { findOwn, listed, noSuchMemory, records } from "./storage.ts";
import { createProbe, HOST_PAGES } from "./vectors.ts";

const RECENT_LINES = 40;

const readerOf = async (deps: MemoryDeps, room: RoomName) =>
  readerKeys(deps.self.id, await findRoom(deps, room));

async function search(deps: MemoryDeps, given: unknown): Promise<Remembered[]> {
  const { room: name, query, limit } = read.search(given);
  const room = await findRoom(deps, name);
  const reader = readerKeys(deps.self.id, room);
  const [lines, similar] = await Promise.all([
    deps.lines.list({ room: room.id, audience: room.id, limit: RECENT_LINES, newest: true }),
    createProbe(deps, room.id, query, { pages: HOST_PAGES }).memories(reader),
  ]);
  const found = await searchMemories(deps, { reader, people: speakersOf(lines), query, limit, similar });
  return withConflicts(deps, withoutRepeats(found, reader), { reader });
}

async function list(deps: MemoryDeps, given: unknown): Promise<Remembered[]> {
  const { about, room, type, limit, before } = read.list(given);
  const reader = room === undefined ? undefined : await readerOf(deps, room);
  const types = type ? [type] : about ? (["fact"] as const) : MEMORY_TYPES;
  const keys = types.flatMap((each) =>
    reader ? listed.typed(reader, each) : listed.owned(deps.self.id, each),
  );
  const last = before === undefined ? undefined : await findOwn(deps, before, reader);
  if (before !== undefined && !last) throw noSuchMemory(before);
  const after = last && { order: last.value.at, id: last.id };
  const found: MemoryRecord[] = [];
  for await (const { value } of records.scan(deps.store, { keys, after, descending: true })) {
    if (isMemory(value) && (!about || value.about?.id === about) && found.push(value) === limit) break;
  }
  return withConflicts(deps, found, { reader });
}

/** The methods of `memory` that change nothing. */
export const createReading = (deps: MemoryDeps): Pick<Memory, "search" | "list" | "get" | "profile"> => ({
  search: (query) => search(deps, query),
  list: (query = {}) => list(deps, query),
  async get(target) {
    const { id, room } = read.get(target);
    const reader = room === undefined ? undefined : await readerOf(deps, room);
    const record = (await findOwn(deps, id, reader))?.value;
    return record && isMemory(record) ? (await withConflicts(deps, [record], { reader }))[0] : undefined;
  },
  async profile(target) {
    const { person, room } = read.profile(target);
    const reader = await readerOf(deps, room);
    const { confirmed: facts, impression } = await readProfile(deps, reader, person);
    const confirmed = await withConflicts(deps, withoutRepeats(facts, reader), { reader });
    if (!impression?.text) return { confirmed };
    const { text, evidence, fingerprint } = impression;
    return { confirmed, impression: { text, evidence, fingerprint } };
  },
});
