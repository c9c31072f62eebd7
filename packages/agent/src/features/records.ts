import {
  audienceKeys,
  CONFLICT,
  check,
  createPause,
  defineCollection,
  type Erasable,
  type FeatureHost,
  type FeatureRecord,
  GreenroomError,
  guardAgainstErasure,
  idSchema,
  type PersonExport,
  type RecordCollection,
  type RecordOrigin,
  type Records,
  type Room,
  retryOnConflict,
  roomAudience,
  type Source,
  type Statement,
  type Store,
  sourceKey,
  storeKey,
  type Write,
} from "@greenroom/core";
import * as z from "zod";

const PAGE = 100;
/**
 * Each source is an index entry, written again with every change.
 * @limit Messages that a feature's record comes from
 */
const MOST_SOURCES = 1_000;

/** All features share one collection, so their records are erased and exported even once a feature is gone. */
interface StoredRecord extends FeatureRecord<unknown> {
  readonly characterId: string;
  readonly feature: string;
  readonly collection: string;
  /** The audience key whose holders may read it. */
  readonly audience: string;
  /** Absent if it came from no room. */
  readonly roomId?: string;
}

type Place = Pick<StoredRecord, "characterId" | "feature" | "collection" | "audience">;

const keys = {
  id: ({ audience, feature, collection }: Place, id: string) => storeKey(audience, feature, collection, id),
  listed: ({ audience, feature, collection }: Place, personId = "") =>
    storeKey("listed", audience, feature, collection, personId),
  person: (characterId: string, personId: string) => storeKey("person", characterId, personId),
  room: (characterId: string, roomId: string) => storeKey("room", characterId, roomId),
  anyRoom: (characterId: string) => storeKey("rooms", characterId),
};

const stored = defineCollection<StoredRecord>("feature-records", (record) => {
  const { characterId, roomId, people, sources, at } = record;
  return [
    keys.listed(record),
    ...people.flatMap((personId) => [keys.listed(record, personId), keys.person(characterId, personId)]),
    ...sources.map((source) => sourceKey(characterId, source)),
    ...(roomId === undefined ? [] : [keys.room(characterId, roomId), keys.anyRoom(characterId)]),
  ].map((key) => ({ key, order: at }));
});

type RecordDeps = Pick<FeatureHost, "self" | "store" | "clock" | "rooms" | "lines" | "purgeSoon">;
type Provenance = Pick<FeatureRecord, "people" | "sources">;

const listSchema = z.strictObject({
  person: idSchema.optional(),
  limit: z.int().min(1).optional(),
  after: z.object({ id: idSchema, at: z.number() }).optional(),
});

const readId = (id: unknown) => check(idSchema, id, { what: "record id", hint: "Pass a short string." });

function readJson(value: unknown): unknown {
  const text = JSON.stringify(value);
  if (text !== undefined) return JSON.parse(text);
  const hint = "Store JSON, or delete the record.";
  throw new GreenroomError("invalid_input", { message: `A record cannot be ${typeof value}.`, hint });
}

function join(...all: readonly Partial<Provenance>[]): Provenance {
  const listed = all.flatMap(({ sources = [] }) => sources);
  const sources = new Map(
    listed.map(({ roomId, messageId }) => [storeKey(roomId, messageId), { roomId, messageId }]),
  );
  if (sources.size > MOST_SOURCES) {
    throw new GreenroomError("too_large", {
      message: `A record cannot come from more than ${MOST_SOURCES} messages.`,
      hint: "Split it. For a value that holds nobody's words, such as a count, pass only { room, from }.",
    });
  }
  return { people: [...new Set(all.flatMap(({ people = [] }) => people))], sources: [...sources.values()] };
}

const stringsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(Object(value)).flatMap(stringsIn);

/** A value that is put in a record's place keeps its origin if it was built from it, as after a `get`. */
function carriedOver({ value: old, people, sources }: StoredRecord, value: unknown): Partial<Provenance> {
  const all = stringsIn(value).join("\n");
  const texts = stringsIn(old).filter(Boolean);
  const held = texts.filter((text) => all.includes(text));
  // One shared word, such as a status, is more likely a constant than something that a person said.
  const isHeld = held.some((text) => held.length === texts.length || /[\s\P{ASCII}]/u.test(text));
  // The text may be a constant, so a record that is put again and again must never reach the limit.
  return isHeld ? { people, sources: sources.slice(-MOST_SOURCES / 2) } : {};
}

function provenanceOf(origin: RecordOrigin, roomId: string, selfId: string): Provenance {
  const lines = [...(origin.batch ?? []), ...(origin.line ? [origin.line] : [])];
  const people = [origin.from, ...lines.map(({ from, request }) => request?.from ?? from)];
  const messageIds = [origin.messageId, ...lines.flatMap(({ id, request }) => [id, request?.messageId])];
  return join(origin, {
    people: people.flatMap((person) => (person && person.id !== selfId ? person.id : [])),
    sources: messageIds.flatMap((messageId) => (messageId === undefined ? [] : { roomId, messageId })),
  });
}

/** The room as stored counts, whatever the caller says of its space or isolation. */
async function roomOf({ rooms }: RecordDeps, origin: RecordOrigin): Promise<Room> {
  const named = origin?.room;
  const hint = "Pass a command's call, a turn, a reply, or { room } with the id of a room that exists.";
  const id = check(idSchema, typeof named === "string" ? named : named?.id, { what: "room", hint });
  const room = (await rooms.get(id))?.room ?? named;
  if (typeof room !== "string") return room;
  throw new GreenroomError("not_found", { message: `There is no room "${id}".`, hint });
}

/** Conditions that fail if one of these messages is erased from now on. Undefined if one already has been. */
async function guardSources({ self, store, lines }: RecordDeps, sources: readonly Source[]) {
  const guards: Write[] = [];
  for (const [room, some] of Map.groupBy(sources, ({ roomId }) => roomId)) {
    guards.push(await guardAgainstErasure(store, self.id, room));
    const found = await lines.get({ room, audience: room, ids: some.map(({ messageId }) => messageId) });
    if (found.some(({ erased }) => erased)) return undefined;
  }
  return guards;
}

function openRecords<Value>(
  deps: RecordDeps,
  name: Pick<Place, "feature" | "collection">,
  origin: RecordOrigin | undefined,
  reach: "room" | "space" | "shared",
): Records<Value> {
  const { store, clock } = deps;
  const characterId = deps.self.id;
  async function locate() {
    const room =
      reach === "shared" && origin === undefined ? undefined : await roomOf(deps, origin as RecordOrigin);
    const audience =
      room && (reach !== "shared" || room.isolated)
        ? (roomAudience(characterId, room).at(reach === "space" ? -1 : 0) as string)
        : audienceKeys.character(characterId);
    return { ...name, characterId, audience, roomId: room?.id };
  }
  // A copy, since a store may share its values.
  const show = ({ id, value, at, people, sources }: StoredRecord) =>
    structuredClone({ id, value: value as Value, at, people, sources });

  async function write(id: string, change: (value: Value | undefined) => Value, keepsOrigin: boolean) {
    const place = await locate();
    const key = keys.id(place, readId(id));
    const own = origin && place.roomId ? provenanceOf(origin, place.roomId, characterId) : {};
    return retryOnConflict(`a record of the feature "${name.feature}"`, async () => {
      const found = await stored.get(store, key);
      const value = readJson(change(found && show(found.value).value));
      const kept = found && (keepsOrigin ? found.value : carriedOver(found.value, value));
      const provenance = join(kept ?? {}, own);
      const guards = await guardSources(deps, provenance.sources);
      if (!guards) return undefined;
      const record = { ...place, ...provenance, id, value, at: found?.value.at ?? clock.now() };
      const { ok } = await store.commit([...guards, stored.put(key, record, found?.version ?? 0)]);
      return ok ? show(record).value : CONFLICT;
    });
  }

  return {
    async get(id) {
      const found = await stored.get(store, keys.id(await locate(), readId(id)));
      return found && show(found.value);
    },
    async list(query = {}) {
      const hint = "Pass { person?, limit?, after? }, where `after` is the last record of the page before.";
      const { person, limit, after: last } = check(listSchema, query, { what: "query", hint });
      const place = await locate();
      const after = last && { order: last.at, id: keys.id(place, last.id) };
      const listed = { keys: [keys.listed(place, person)], descending: true, after };
      if (limit) return (await stored.find(store, { ...listed, limit })).map(({ value }) => show(value));
      const all: FeatureRecord<Value>[] = [];
      for await (const { value } of stored.scan(store, listed)) all.push(show(value));
      return all;
    },
    put: async (id, value) => (await write(id, () => value, false)) !== undefined,
    update: (id, change) => write(id, change, true),
    async delete(id) {
      await store.commit([stored.delete(keys.id(await locate(), readId(id)))]);
      await deps.purgeSoon();
    },
  };
}

export const recordCollection = <Value>(
  deps: RecordDeps,
  feature: string,
  collection: string,
): RecordCollection<Value> => ({
  in: (origin) => openRecords(deps, { feature, collection }, origin, "room"),
  inSpace: (origin) => openRecords(deps, { feature, collection }, origin, "space"),
  shared: (origin) => openRecords(deps, { feature, collection }, origin, "shared"),
});

async function* listedUnder(store: Store, listed: readonly string[]) {
  const pause = createPause();
  for (let first = 0; first < listed.length; first += PAGE)
    for await (const found of stored.scan(store, { keys: listed.slice(first, first + PAGE) })) {
      yield found;
      await pause();
    }
}

/** Erases every feature's records with their messages, people and rooms. */
export function erasableRecords(store: Store, characterId: string): Erasable {
  const ofSources = (sources: readonly Source[]) => sources.map((source) => sourceKey(characterId, source));
  async function erase(listed: readonly string[]): Promise<void> {
    const writes: Write[] = [];
    for await (const { id } of listedUnder(store, listed))
      if (writes.push(stored.delete(id)) === PAGE) await store.commit(writes.splice(0));
    if (writes.length > 0) await store.commit(writes);
  }
  return {
    erase: (sources) => erase(ofSources(sources)),
    erasePerson: ({ id, rooms }) =>
      erase([
        keys.person(characterId, id),
        ...rooms.flatMap((room) => (room.isPrivate ? keys.room(characterId, room.id) : [])),
      ]),
    eraseEverything: () => erase([keys.anyRoom(characterId)]),
    // A shared record may have been repeated in any room, where the erased lines themselves lead nowhere.
    async statements(scope) {
      const listed =
        "sources" in scope ? ofSources(scope.sources) : [keys.person(characterId, scope.personId)];
      const statements: Statement[] = [];
      for await (const { value: record } of listedUnder(store, listed))
        if (record.audience === audienceKeys.character(characterId))
          statements.push({ text: stringsIn(record.value).join("\n"), audience: [record.audience] });
      return statements.filter(({ text }) => text);
    },
  };
}

/** The records that came from this person alone. One that others had a part in may hold their words. */
export async function exportRecords(store: Store, characterId: string, personId: string) {
  const records: NonNullable<PersonExport["records"]>[number][] = [];
  for await (const found of listedUnder(store, [keys.person(characterId, personId)])) {
    const { feature, collection, id, roomId, value, people } = found.value;
    if (people.length === 1) records.push({ feature, collection, id, roomId, value });
  }
  return records;
}
