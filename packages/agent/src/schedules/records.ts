import {
  defineCollection,
  type ExportedPerson,
  type FeatureHost,
  type FeatureParts,
  GreenroomError,
  type PersonExport,
  type Source,
  sourceKey,
  storeKey,
} from "@greenroom/core";
import { type RoomId, readRoomId } from "../queries.ts";

/** Something that the character has said it will say. */
export interface OpenPromise {
  readonly id: string;
  readonly what: string;
  readonly at: Date;
}

/** Lists and cancels what a character has promised to say later, such as reminders. */
export interface Promises {
  /** A room's promises that are still to be kept, soonest first. */
  list(query: { room: RoomId }): Promise<OpenPromise[]>;
  cancel(id: string): Promise<void>;
}

/** Something to be said later: a schedule that the host set, or a promise that the character made in a reply. */
export interface ScheduleRecord {
  readonly characterId: string;
  readonly roomId: string;
  readonly what: string;
  readonly dueAt: number;
  readonly sources: readonly Source[];
  /** Set on the host's: whether `what` is the exact words, or tells the model what to say. */
  readonly given?: "text" | "prompt";
  /** Who asked for a promise. */
  readonly askedBy?: string;
  /** Dropped before the last run, which is then kept like any one-off. */
  readonly cron?: string;
  readonly runsLeft?: number;
  /** Its notice is on the way. The record stays until a reply has kept it. */
  readonly cued?: true;
  /** It came from a backup, so once it is overdue, the original may have kept it. */
  readonly copied?: true;
}

/** @limit Open promises in a room */
export const MOST_OPEN = 10;
const KEYS_AT_ONCE = 200;

export const listed = {
  all: (characterId: string) => storeKey("all", characterId),
  promised: (characterId: string, roomId: string) => storeKey("open", characterId, roomId),
  given: (characterId: string, roomId: string) => storeKey("given", characterId, roomId),
  askedBy: (characterId: string, personId: string) => storeKey("asked", characterId, personId),
};

export const records = defineCollection<ScheduleRecord>("promises", (record) => {
  const { characterId, roomId, dueAt, sources, given, askedBy, cued } = record;
  return [
    listed.all(characterId),
    ...(given ? [listed.given(characterId, roomId)] : cued ? [] : [listed.promised(characterId, roomId)]),
    ...(askedBy && !cued ? [listed.askedBy(characterId, askedBy)] : []),
    ...sources.map((source) => sourceKey(characterId, source)),
  ].map((key) => ({ key, order: dueAt }));
});

export const findOpen = ({ self, store }: FeatureHost, roomId: string) =>
  records.find(store, { keys: [listed.promised(self.id, roomId)], limit: MOST_OPEN });

/** The open promises that answer a person's messages, or hold their words. */
async function exportPromises({ self, store }: FeatureHost, { messages }: ExportedPerson) {
  const keys = messages.map(({ roomId, id }) => sourceKey(self.id, { roomId, messageId: id }));
  const open = new Map<string, PersonExport["promises"][number]>();
  for (let first = 0; first < keys.length; first += KEYS_AT_ONCE)
    for await (const { id, value } of records.scan(store, {
      keys: keys.slice(first, first + KEYS_AT_ONCE),
    })) {
      const { roomId, what, dueAt, cron, cued } = value;
      if (!cued) open.set(id, { roomId, what, at: new Date(dueAt), ...(cron && { cron }) });
    }
  return { promises: [...open.values()] };
}

/** Erasure and export, which every character has, since its store may hold schedules from when they were on. */
export function storedSchedules(host: FeatureHost): FeatureParts {
  const { self, store } = host;
  async function erase(keys: readonly string[]): Promise<void> {
    for await (const { id } of records.scan(store, { keys })) await store.commit([records.delete(id)]);
  }
  return {
    erase: (sources) => erase(sources.map((source) => sourceKey(self.id, source))),
    erasePerson: ({ id, rooms }) =>
      erase([
        listed.askedBy(self.id, id),
        ...rooms.flatMap((room) => (room.isPrivate ? listed.given(self.id, room.id) : [])),
      ]),
    eraseEverything: () => erase([listed.all(self.id)]),
    exportPerson: (person) => exportPromises(host, person),
  };
}

export const promisesOf = (host: FeatureHost): Promises => ({
  async list(query) {
    const open = await findOpen(host, readRoomId(query?.room));
    return open.map(({ id, value }) => ({ id, what: value.what, at: new Date(value.dueAt) }));
  },
  async cancel(id) {
    const found = typeof id === "string" ? await records.get(host.store, id) : undefined;
    const isOpen = found?.value.characterId === host.self.id && !found.value.cued;
    if (isOpen && (await host.store.commit([records.delete(id, found.version)])).ok) return;
    const hint = "Take an id from `promises.list`.";
    throw new GreenroomError("not_found", { message: `There is no open promise "${id}".`, hint });
  },
});
