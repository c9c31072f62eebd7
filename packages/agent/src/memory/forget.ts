import {
  type Audience,
  canRead,
  echoesOf,
  type Line,
  MEMORY_TYPES,
  type Named,
  namesAnyOf,
  type OwnWords,
  pointsTo,
  type Room,
  readerKeys,
  readOwnWords,
  retellingsOf,
  roomAudience,
  speaksOfAnother,
  storeKey,
  type Versioned,
} from "@greenroom/core";
import { isChatOf, roomKeys, roomStates, speakers } from "../rooms/stored/room-state.ts";
import { eraseRecords } from "./erase.ts";
import { isMemory, type Kept, type MemoryRecord } from "./records.ts";
import { kept, listed, markRemoval } from "./shelf.ts";
import { type MemorySite, readState, scanLines } from "./site.ts";
import { markForgotten, withhold } from "./withheld.ts";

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
interface Trail extends Named {
  readonly privateRooms: ReadonlySet<string>;
  readonly facts: readonly MemoryRecord[];
  readonly said: readonly (OwnWords & { readonly audience: Audience })[];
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
  const said: Trail["said"][number][] = [];
  for (const roomId of await roomsOf(site, personId)) {
    const state = await readState(site, roomId);
    if (isChatOf(state, personId)) privateRooms.add(roomId);
    else if (state) {
      const words = await readOwnWords(scanLines(site, roomId), personId, site.self.names);
      said.push({ ...words, audience: roomAudience(site.self.id, state.room) });
    }
    for await (const { from } of scanLines(site, roomId)) if (from?.id === personId) names.add(from.name);
  }
  return { personId, names: [...names], privateRooms, facts, said };
}

/** Tells whether a line of the character's or a worker's repeats a fact about the person, or their own words. */
function repeatsOf(trail: Trail, facts: readonly MemoryRecord[], said: readonly OwnWords[]) {
  const { personId } = trail;
  const echoes = echoesOf(facts.map(({ text }) => text));
  const retells = retellingsOf(trail, said);
  const stating = new Set(facts.flatMap(({ statedIn = [] }) => statedIn));
  return (line: Line, nearby: readonly Line[], question?: Line): boolean => {
    const isNamed = nearby.some((each) => pointsTo(each, trail));
    const onSubject = isNamed || nearby.some(({ from }) => from?.id === personId);
    // Someone else's question stays, so an answer in its words gives nothing away.
    const answering = isNamed || stating.has(question?.id ?? "") ? undefined : question;
    const { mind = "", reference = "", task = "" } = line.turn?.decision ?? {};
    return (
      echoes([line.text, mind, reference, task].join("\n"), onSubject, answering?.text) ||
      retells(line, nearby, question)
    );
  };
}

/**
 * `doomed` are the lines in which others stated a fact about the person, and those in which the character or a
 * worker repeated something. `mentioning` are all that speak of them, of which some will stay.
 */
async function linesAbout(site: MemorySite, room: Room, trail: Trail) {
  const { personId } = trail;
  const reader = readerKeys(site.self.id, room);
  const facts = trail.facts.filter(({ audience, roomId }) => roomId === room.id || canRead(reader, audience));
  const said = trail.said.filter(({ audience }) => canRead(reader, audience));
  const repeats = facts.length + said.length > 0 ? repeatsOf(trail, facts, said) : undefined;
  const ids = new Set(facts.flatMap(({ roomId, statedIn = [] }) => (roomId === room.id ? statedIn : [])));
  const doomed = new Set<number>();
  const mentioning: number[] = [];
  const lastOf = new Map<string, Line>();
  const involves = (line: Line) => line.from?.id === personId || pointsTo(line, trail);
  let nearby: Line[] = [];
  for await (const line of scanLines(site, room.id)) {
    const { seq, from, kind, request, turn } = line;
    nearby = [...nearby.filter((each) => seq - each.seq <= NEARBY_LINES), line];
    if (from?.id === personId) continue;
    if (pointsTo(line, trail) || (speaksOfAnother(line) && nearby.some(involves))) mentioning.push(seq);
    if (from) lastOf.set(from.id, line);
    if (from?.id !== site.self.id && kind !== "work") continue;
    const askerId = request?.from.id ?? turn?.answered.at(-1);
    if (!repeats?.(line, nearby, lastOf.get(askerId ?? ""))) continue;
    doomed.add(seq);
    // A run's journal is erased with the message that asked for it.
    if (request) ids.add(request.messageId);
  }
  if (ids.size > 0)
    for (const { seq } of await site.store.logs.byId(roomKeys.lines(site.self.id, room.id), [...ids]))
      doomed.add(seq);
  return { doomed, mentioning };
}

/** Tells whether it found anything. */
async function eraseRecordsOf(
  site: MemorySite,
  { personId, names, privateRooms, facts, said }: Trail,
): Promise<boolean> {
  const echoes = echoesOf(
    [...facts.map(({ text }) => text), ...said.flatMap(({ statements }) => statements)],
    said.flatMap((words) => words.names),
  );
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
  const at = site.clock.now();
  const heads: [string, number][] = [];
  const erasures = new Map<string, Set<number>>();
  for await (const { value } of roomStates.scan(store, { keys: [roomKeys.all(self.id)] })) {
    const { room, head, latestAt = 0 } = value;
    if (trail.privateRooms.has(room.id)) continue;
    if (latestAt >= at) heads.push([room.id, head]);
    const { doomed, mentioning } = await linesAbout(site, room, trail);
    if (mentioning.length > 0) await withhold(site, room.id, mentioning);
    if (doomed.size > 0) erasures.set(room.id, doomed);
  }
  await markForgotten(site, personId, { at, heads });
  for (const [roomId, seqs] of erasures) await erasing.eraseLines(roomId, seqs);
  await eraseRecordsOf(site, trail);
  await erasing.erasePerson(personId);
  // Learning may have named them while their lines were still there.
  if (await eraseRecordsOf(site, trail)) await erasing.purge();
}
