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
import { carryOver, erasableBy, join, keysOf, personKey, provenanceOf } from "../provenance.ts";

const PAGE = 100;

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
};

const stored = defineCollection<StoredRecord>("feature-records", (record) => {
  const { characterId, roomId, people, sources, at } = record;
  return [
    keys.listed(record),
    ...people.map((personId) => keys.listed(record, personId)),
    ...keysOf(characterId, { people, sources, rooms: roomId === undefined ? [] : [roomId] }),
  ].map((key) => ({ key, order: at }));
});

type RecordDeps = Pick<FeatureHost, "self" | "store" | "clock" | "rooms" | "lines" | "purgeSoon">;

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

const stringsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(Object(value)).flatMap(stringsIn);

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

  async function write(id: string, change: (value: Value | undefined) => Value, combine: typeof carryOver) {
    const place = await locate();
    const key = keys.id(place, readId(id));
    const own = origin && provenanceOf(origin, characterId);
    return retryOnConflict(`a record of the feature "${name.feature}"`, async () => {
      const found = await stored.get(store, key);
      const value = readJson(change(found && show(found.value).value));
      const { people = [], sources = [] } = combine(found?.value, own) ?? {};
      const guards = await guardSources(deps, sources);
      if (!guards) return undefined;
      const record = { ...place, people, sources, id, value, at: found?.value.at ?? clock.now() };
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
    put: async (id, value) => (await write(id, () => value, carryOver)) !== undefined,
    replace: async (id, value) =>
      (await write(
        id,
        () => value,
        (_, own) => own,
      )) !== undefined,
    update: (id, change) => write(id, change, join),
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
    ...erasableBy(characterId, erase),
    // A shared record may have been repeated in any room, where the erased lines themselves lead nowhere.
    async statements(scope) {
      const listed = "sources" in scope ? ofSources(scope.sources) : [personKey(characterId, scope.personId)];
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
  for await (const found of listedUnder(store, [personKey(characterId, personId)])) {
    const { feature, collection, id, roomId, value, people } = found.value;
    if (people.length === 1) records.push({ feature, collection, id, roomId, value });
  }
  return records;
}
