import { check, idSchema, storeKey } from "@greenroom/core";
import { z } from "zod";
import { pageSize, roomIdSchema } from "../queries.ts";
import type { RoomServices } from "../rooms/room-services.ts";
import { listFailures } from "../rooms/stored/failures.ts";
import { loadRoomState, roomKeys, roomStates, speakers } from "../rooms/stored/room-state.ts";
import { readRecords } from "../rooms/stored/turn-records.ts";
import type { RoomRecords } from "./character.ts";

const querySchema = (fallback: number) =>
  z.strictObject({ room: roomIdSchema.optional(), limit: pageSize(fallback) });
const pageOf50 = querySchema(50);
const roomsQuery = z.strictObject({ person: idSchema.optional(), limit: pageSize(100) });
const QUERY = { what: "query", hint: "Pass { room, limit? }." };

export const readRoomId = (room: unknown): string =>
  check(roomIdSchema, room, { what: "room", hint: "Pass the room's id, or { id }." });

export function createRoomRecords(services: RoomServices): RoomRecords {
  const { store, self } = services;
  return {
    rooms: {
      async list(query = {}) {
        const { limit, person } = check(roomsQuery, query, { ...QUERY, hint: "Pass { person?, limit? }." });
        if (person !== undefined) {
          const spoken = await speakers.find(store, { keys: [storeKey(self.id, person)], limit });
          const ids = spoken.map(({ value }) => roomKeys.id(self.id, value.roomId));
          return (await roomStates.getMany(store, ids)).flatMap((found) => found?.value.room ?? []);
        }
        return (await roomStates.find(store, { keys: [roomKeys.all(self.id)], descending: true, limit })).map(
          ({ value }) => value.room,
        );
      },
      get: async (room) => (await loadRoomState(store, self.id, readRoomId(room)))?.room,
    },
    turns: {
      async list(query) {
        const { room, limit } = check(pageOf50, query, QUERY);
        return readRecords(services, readRoomId(room), { limit, newest: true });
      },
    },
    failures: {
      async list(query = {}) {
        const { room, limit } = check(pageOf50, query, QUERY);
        return listFailures(store, self.id, room, limit);
      },
    },
  };
}
