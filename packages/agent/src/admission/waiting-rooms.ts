import { type Clock, defineCollection, type RoomRef, type Store, storeKey } from "@greenroom/core";
import type { StoredSettings } from "../rooms/stored/room-settings.ts";

/**
 * Past this many the oldest is dropped, and comes back with its next message.
 * @limit Rooms listed as waiting to be allowed
 */
const MOST_WAITING = 100;
/** @limit Waiting rooms announced to owners in an hour */
const MOST_NOTICES_AN_HOUR = 10;
const HOUR_MS = 3_600_000;

/** A room that a channel has brought and no owner has decided on. This is all that is stored of it. */
export interface WaitingRoom extends RoomRef {
  readonly channel: string;
  readonly since: Date;
}

interface WaitingRecord {
  /** Oldest first. */
  readonly rooms: readonly (Omit<WaitingRoom, "since"> & { readonly since: number })[];
  /** When owners were lately told of one. */
  readonly notices: readonly number[];
}

const waiting = defineCollection<WaitingRecord>("waiting-rooms");
/** Settings for rooms that were allowed or refused before their first message, which tells their kind. */
const decided = defineCollection<StoredSettings>("decided-rooms");

/** What is kept of rooms that do not exist yet. It is one bounded record, so strangers cannot fill the store. */
export function waitingRooms({ id, store, clock }: { id: string; store: Store; clock: Clock }) {
  return {
    async list(): Promise<WaitingRoom[]> {
      const rooms = (await waiting.get(store, id))?.value.rooms ?? [];
      return rooms.map((room) => ({ ...room, since: new Date(room.since) }));
    },

    /** Undefined if it was waiting already. Otherwise, whether owners may be sent one more notice. */
    async add(room: RoomRef, channel: string): Promise<{ mayTell: boolean } | undefined> {
      const since = clock.now();
      let mayTell = false;
      const added = await waiting.update(store, id, ({ rooms, notices } = { rooms: [], notices: [] }) => {
        if (rooms.some((each) => each.id === room.id)) return undefined;
        const recent = notices.filter((at) => Math.abs(since - at) < HOUR_MS);
        mayTell = recent.length < MOST_NOTICES_AN_HOUR;
        return {
          rooms: [...rooms, { ...room, channel, since }].slice(-MOST_WAITING),
          notices: mayTell ? [...recent, since] : recent,
        };
      });
      return added && { mayTell };
    },

    async remove(roomId: string): Promise<void> {
      await waiting.update(store, id, (record) => {
        const rooms = record?.rooms.filter((each) => each.id !== roomId) ?? [];
        return record && rooms.length < record.rooms.length ? { ...record, rooms } : undefined;
      });
    },

    decision: async (roomId: string) => (await decided.get(store, storeKey(id, roomId)))?.value,
    decide: (roomId: string, change: (settings: StoredSettings | undefined) => StoredSettings) =>
      decided.update(store, storeKey(id, roomId), change),
  };
}

export type WaitingRooms = ReturnType<typeof waitingRooms>;
