import {
  canRead,
  echoesOf,
  type Line,
  MEMORY_TYPES,
  namesAnyOf,
  type Room,
  readerKeys,
  storeKey,
  type Versioned,
} from "@greenroom/core";
import { isChatOf, roomKeys, roomStates, speakers } from "../rooms/stored/room-state.ts";
import { eraseRecords } from "./erase.ts";
import { isMemory, type Kept, type MemoryRecord } from "./records.ts";
import { kept, listed, markRemoval } from "./shelf.ts";
import { type MemorySite, readState, scanLines } from "./site.ts";

/** What forgetting needs of the rooms. */
export interface Erasing {
  /** Erases these lines, and all that came of them. */
  eraseLines(roomId: string, seqs: ReadonlySet<number>): Promise<unknown>;
  /** Erases all that a person said, and purges the store. */
  erasePerson(personId: string): Promise<unknown>;
  purge(): Promise<unknown>;
}

const ALL_TYPES = [...MEMORY_TYPES, "scene", "profile", "expression", "term", "refusal", "failure"] as const;
/** A line is about someone who was named, or spoke, within this many lines. */
const NEARBY_LINES = 3;
const PAGE = 200;

/** A person, and where traces of them may be. */
interface Trail {
  readonly personId: string;
  readonly names: readonly string[];
  readonly privateRooms: ReadonlySet<string>;
  readonly facts: readonly MemoryRecord[];
}

export async function roomsOf({ store, self }: MemorySite, personId: string): Promise<string[]> {
  const roomIds: string[] = [];
  for await (const { value } of speakers.scan(store, { keys: [storeKey(self.id, personId)] }))
    roomIds.push(value.roomId);
  return roomIds;
}

export async function findOwned(
  { store, self }: MemorySite,
  types: readonly Kept["type"][],
  selects: (record: Kept) => boolean,
): Promise<Versioned<Kept>[]> {
  const found: Versioned<Kept>[] = [];
  for await (const record of kept.scan(store, { keys: types.flatMap((type) => listed.owned(self.id, type)) }))
    if (selects(record.value)) found.push(record);
  return found;
}

async function followTrail(site: MemorySite, personId: string): Promise<Trail> {
  const found = await findOwned(
    site,
    ["fact"],
    (record) => isMemory(record) && record.about?.id === personId,
  );
  const facts = found.map(({ value }) => value).filter(isMemory);
  const names = new Set(facts.flatMap(({ about }) => about?.name ?? []));
  const privateRooms = new Set<string>();
  for (const roomId of await roomsOf(site, personId)) {
    if (isChatOf(await readState(site, roomId), personId)) privateRooms.add(roomId);
    for await (const { from } of scanLines(site, roomId)) if (from?.id === personId) names.add(from.name);
  }
  return { personId, names: [...names], privateRooms, facts };
}

/** The lines in which others stated a fact about the person, and those in which the character or a worker repeated one. */
async function linesAbout(
  site: MemorySite,
  room: Room,
  { personId, names, facts }: Trail,
): Promise<Set<number>> {
  const reader = readerKeys(site.self.id, room);
  const known = facts.filter(({ audience, roomId }) => roomId === room.id || canRead(reader, audience));
  const seqs = new Set<number>();
  if (known.length === 0) return seqs;

  const ids = new Set(known.flatMap(({ roomId, statedIn = [] }) => (roomId === room.id ? statedIn : [])));
  const echoes = echoesOf(known.map(({ text }) => text));
  const isNamedIn = ({ mentions, replyTo, text }: Line) =>
    mentions?.includes(personId) || replyTo?.personId === personId || namesAnyOf(text, names);
  let nearby: Line[] = [];
  for await (const line of scanLines(site, room.id)) {
    nearby = [...nearby.filter(({ seq }) => line.seq - seq <= NEARBY_LINES), line];
    if (line.from?.id !== site.self.id && line.kind !== "work") continue;
    const isNamed = nearby.some(isNamedIn);
    const onSubject = isNamed || nearby.some(({ from }) => from?.id === personId);
    // Someone else's question stays, so an answer in its words gives nothing away.
    const answering = nearby
      .filter(
        ({ id, from }) =>
          !isNamed && !ids.has(id) && from?.id !== personId && line.turn?.answered.includes(from?.id ?? ""),
      )
      .at(-1);
    const { mind = "", reference = "", task = "" } = line.turn?.decision ?? {};
    if (!echoes([line.text, mind, reference, task].join("\n"), onSubject, answering?.text)) continue;
    seqs.add(line.seq);
    // A run's journal is erased with the message that asked for it.
    if (line.request) ids.add(line.request.messageId);
  }
  for (const { seq } of await site.store.logs.byId(roomKeys.lines(site.self.id, room.id), [...ids]))
    seqs.add(seq);
  return seqs;
}

/** Tells whether it found anything. */
async function eraseRecordsOf(
  site: MemorySite,
  { personId, names, privateRooms, facts }: Trail,
): Promise<boolean> {
  const echoes = echoesOf(facts.map(({ text }) => text));
  const selects = (record: Kept) =>
    record.people.includes(personId) ||
    privateRooms.has(record.roomId ?? "") ||
    (record.type === "failure" && record.task === "embed") ||
    (isMemory(record) && !record.about && namesAnyOf(record.text, names) && echoes(record.text, true));
  for (let foundAny = false; ; foundAny = true) {
    const found = await findOwned(site, ALL_TYPES, selects);
    if (found.length === 0) return foundAny;
    for (let first = 0; first < found.length; first += PAGE)
      await eraseRecords(
        site,
        found.slice(first, first + PAGE),
        (sighting) => sighting.personId === personId,
      );
  }
}

/** The facts go after the lines that they lead to, so that doing it again after a crash finds the rest. */
export async function forget(site: MemorySite, erasing: Erasing, personId: string): Promise<void> {
  const { store, self } = site;
  await store.commit([markRemoval(site)]);
  const trail = await followTrail(site, personId);
  if (trail.facts.length > 0) {
    const doomed = new Map<string, Set<number>>();
    for await (const { value } of roomStates.scan(store, { keys: [roomKeys.all(self.id)] }))
      if (!trail.privateRooms.has(value.room.id))
        doomed.set(value.room.id, await linesAbout(site, value.room, trail));
    for (const [roomId, seqs] of doomed) if (seqs.size > 0) await erasing.eraseLines(roomId, seqs);
  }
  await eraseRecordsOf(site, trail);
  await erasing.erasePerson(personId);
  // Learning may have named them while their lines were still there.
  if (await eraseRecordsOf(site, trail)) await erasing.purge();
}
