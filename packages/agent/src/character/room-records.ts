import { type Clock, check, idSchema, type Line, type Store, sleep, storeKey } from "@greenroom/core";
import * as z from "zod";
import { toHistory } from "../history/history-message.ts";
import { respond } from "../history/regenerate.ts";
import { pageSize, readRoomId, roomIdSchema } from "../queries.ts";
import { retryFailure } from "../rooms/retry-failure.ts";
import type { Rooms } from "../rooms/rooms.ts";
import { listFailures, loadFailure } from "../rooms/stored/failures.ts";
import { noSuchRoom } from "../rooms/stored/room-log.ts";
import { settingsOf } from "../rooms/stored/room-settings.ts";
import type { RoomState, Self } from "../rooms/stored/room-state.ts";
import { loadRoomState, roomKeys, roomStates, speakers } from "../rooms/stored/room-state.ts";
import { readRecords } from "../rooms/stored/turn-records.ts";
import { readVerdicts } from "../rooms/stored/verdicts.ts";
import type { RoomInfo, RoomRecords } from "./character.ts";
import { startTurn } from "./hearing.ts";
import type { Lifetime } from "./lifetime.ts";
import { readHearOptions } from "./read-input.ts";
import type { RoomControl } from "./room-control.ts";

const querySchema = (fallback: number) =>
  z.strictObject({ room: roomIdSchema.optional(), limit: pageSize(fallback) });
const pageOf50 = querySchema(50);
const roomsQuery = z
  .strictObject({
    person: idSchema.optional(),
    needsStaff: z.boolean().optional(),
    details: z.boolean().optional(),
    limit: pageSize(100),
    after: roomIdSchema.optional(),
  })
  .refine(
    ({ person, needsStaff }) => !(person && needsStaff),
    "`person` and `needsStaff` do not go together",
  );
const verdictsQuery = z.strictObject({ room: roomIdSchema, ids: z.array(idSchema).max(1_000) });
const retryTarget = z.strictObject({ room: roomIdSchema, id: idSchema });
const QUERY = { what: "query", hint: "Pass { room, limit? }." };

interface RecordServices {
  readonly store: Store;
  readonly self: Self;
  readonly clock: Clock;
  readonly control: RoomControl;
}

interface Page {
  readonly limit: number;
  readonly after?: string;
}

/** So many of a room's last lines are read for one that people can see. */
const LINES_FOR_LAST = 5;

async function listedRooms(
  { store, self }: RecordServices,
  { limit, after }: Page,
  needsStaff = false,
): Promise<RoomState[]> {
  const last = after === undefined ? undefined : await loadRoomState(store, self.id, after);
  if (after !== undefined && !last) throw noSuchRoom(after);
  // If staff have since seen to the last room of the page before, the list begins again.
  const order = needsStaff ? last?.settings?.needsStaffSince : last?.createdAt;
  const found = await roomStates.find(store, {
    keys: [needsStaff ? roomKeys.needsStaff(self.id) : roomKeys.all(self.id)],
    descending: !needsStaff,
    limit,
    after: last && order !== undefined ? { order, id: roomKeys.id(self.id, last.room.id) } : undefined,
  });
  return found.map(({ value }) => value);
}

async function detailsOf({ store, self }: RecordServices, state: RoomState): Promise<RoomInfo["details"]> {
  const entries = await store.logs.range(roomKeys.lines(self.id, state.room.id), {
    limit: LINES_FOR_LAST,
    newest: true,
  });
  const since = state.settings?.needsStaffSince;
  return {
    channel: state.channel,
    createdAt: new Date(state.createdAt),
    needsStaffSince: since === undefined ? undefined : new Date(since),
    unanswered: state.pending.length,
    lastMessage: toHistory(entries.map(({ value }) => value as Line)).at(-1),
  };
}

async function roomsOf(
  { store, self }: RecordServices,
  person: string,
  { limit, after }: Page,
): Promise<RoomState[]> {
  const place = after === undefined ? undefined : { order: 0, id: storeKey(self.id, person, after) };
  const spoken = await speakers.find(store, { keys: [storeKey(self.id, person)], limit, after: place });
  const ids = spoken.map(({ value }) => roomKeys.id(self.id, value.roomId));
  return (await roomStates.getMany(store, ids)).flatMap((found) => found?.value ?? []);
}

const WATCH_POLL_MS = 500;
/** With a store that reports changes, in case a report is lost. */
const WATCHED_POLL_MS = 5_000;

/** Every change to a room is a new version of its record, so one small read tells whether there was any. */
async function* watchRoom(
  { store, self, clock }: RecordServices,
  lifetime: Lifetime,
  roomId: string,
  signal: AbortSignal | undefined,
): AsyncGenerator<void> {
  const id = roomKeys.id(self.id, roomId);
  for (let seen: number | undefined; !signal?.aborted; ) {
    lifetime.assertOpen();
    const version = (await roomStates.get(store, id))?.version ?? 0;
    if (version !== seen) yield;
    seen = version;
    const changed = new AbortController();
    // A watcher reports a record that does not exist yet as changed, at once and every time.
    const watcher = version > 0 ? store.watcher : undefined;
    const unwatch = watcher?.onceChanged(roomStates.name, id, version, () => changed.abort());
    const woken = AbortSignal.any(signal ? [signal, changed.signal] : [changed.signal]);
    await sleep(clock, unwatch ? WATCHED_POLL_MS : WATCH_POLL_MS, woken);
    unwatch?.();
  }
}

export function createRoomRecords(services: RecordServices, rooms: Rooms, lifetime: Lifetime): RoomRecords {
  const { store, self, clock, control } = services;
  const infoOf = (state: RoomState): RoomInfo => ({ ...state.room, ...settingsOf(state, clock.now()) });
  const whileOpen =
    <Given, Result>(work: (given: Given) => Promise<Result>) =>
    async (given: Given) => {
      lifetime.assertOpen();
      return work(given);
    };
  return {
    say: whileOpen(control.say),
    rooms: {
      update: whileOpen(control.update),
      startAfresh: whileOpen(control.startAfresh),
      whatIf: control.whatIf,
      waiting: control.waiting,
      watch: (room, options) => watchRoom(services, lifetime, readRoomId(room), options?.signal),
      async list(query = {}) {
        const { person, needsStaff, details, ...page } = check(roomsQuery, query, {
          ...QUERY,
          hint: "Pass { person?, needsStaff?, details?, limit?, after? }.",
        });
        const states = await (person === undefined
          ? listedRooms(services, page, needsStaff)
          : roomsOf(services, person, page));
        if (!details) return states.map(infoOf);
        return Promise.all(
          states.map(async (state) => ({ ...infoOf(state), details: await detailsOf(services, state) })),
        );
      },
      async get(room) {
        const state = await loadRoomState(store, self.id, readRoomId(room));
        return state && infoOf(state);
      },
    },
    turns: {
      async list(query) {
        const { room, limit } = check(pageOf50, query, QUERY);
        return readRecords(store, self.id, readRoomId(room), { limit, newest: true });
      },
      stop: (target) => control.stopTurns(target?.room),
      async verdicts(query) {
        const { room, ids } = check(verdictsQuery, query, { ...QUERY, hint: "Pass { room, ids }." });
        return rooms.use(room, async ({ log }) => {
          const state = await log.refresh();
          return state ? (await readVerdicts(store, log, state, ids)).map(({ verdict }) => verdict) : [];
        });
      },
      retry: (target, options) =>
        startTurn(options?.signal, (stream) => {
          lifetime.assertOpen();
          const { room, id } = check(retryTarget, target, { what: "target", hint: "Pass { room, id }." });
          return rooms.use(room, (open) =>
            respond(open, stream, readHearOptions(options), { to: id, once: true }),
          );
        }),
    },
    failures: {
      async list(query = {}) {
        const { room, limit } = check(pageOf50, query, QUERY);
        return listFailures(store, self.id, room, limit);
      },
      async retry(given) {
        lifetime.assertOpen();
        const id = check(idSchema, given, { what: "failure id", hint: "Pass an `id` from `failures.list`." });
        const { value } = await loadFailure(store, self.id, id);
        await rooms.use(value.failure.roomId, (room) => retryFailure(room, id));
      },
    },
  };
}
