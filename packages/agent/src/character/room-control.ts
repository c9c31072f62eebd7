import {
  check,
  GreenroomError,
  idSchema,
  messageTextSchema,
  RESERVED_ID_PREFIX,
  type RoomChange,
  type RoomRef,
  type RoomSettings,
  roomChangeSchema,
  roomSchema,
  type Saying,
} from "@greenroom/core";
import * as z from "zod";
import type { WaitingRoom, WaitingRooms } from "../admission/waiting-rooms.ts";
import { type HistoryMessage, toHistory } from "../history/history-message.ts";
import { type RoomId, readRoomId, roomIdSchema } from "../queries.ts";
import { say, startAfresh, stopTurns, updateSettings } from "../rooms/control.ts";
import type { OpenRoom } from "../rooms/open-room.ts";
import type { Rooms } from "../rooms/rooms.ts";
import { changeSettings, settingsOf } from "../rooms/stored/room-settings.ts";
import { type DayReplay, replayDay } from "./replay-day.ts";

/** What a host can do to a room. All but `say` and `stopTurns` are at `character.rooms`. */
export interface RoomControl {
  /**
   * Changes a room's settings, and resolves to them all. Pausing stops a reply that is under way, and lets its
   * tools finish. With its kind, a room that does not exist is created. Only `allowed` opens a closed room.
   */
  update(change: RoomChange & { readonly room: RoomId | RoomRef }): Promise<RoomSettings>;
  /** What the gate would have done with the room's last day under other settings. No model is called. */
  whatIf(change: RoomChange & { readonly room: RoomId }): Promise<DayReplay>;
  /** Begins the room's prompts after what has been said so far. Nothing is erased, and memory stays. */
  startAfresh(room: RoomId): Promise<void>;
  /** With `newRooms: "closed"`, the last hundred rooms that wait to be allowed, oldest first. */
  waiting(): Promise<WaitingRoom[]>;
  /** Stores these exact words, as the character's or a staff member's, and delivers them to channels and listeners. */
  say(saying: Saying): Promise<HistoryMessage>;
  /** As `turns.stop`. */
  stopTurns(room: RoomId): Promise<void>;
}

const namedRoom = z.union([idSchema, roomSchema, z.strictObject({ id: idSchema }).transform(({ id }) => id)]);
const updateSchema = roomChangeSchema.extend({ room: namedRoom, reason: messageTextSchema.optional() });
const whatIfSchema = roomChangeSchema.extend({ room: roomIdSchema });
const sayingSchema = z.strictObject({
  room: namedRoom,
  text: messageTextSchema.refine((text) => text.trim() !== "", "must not be empty"),
  from: z.object({ id: idSchema, name: idSchema }).optional(),
  id: idSchema.refine((id) => !id.startsWith(RESERVED_ID_PREFIX), "is reserved").optional(),
});
const CHANGE = {
  what: "room settings",
  hint: "Pass { room } and the settings to change, as in RoomSettings.",
};

const split = (room: string | RoomRef) =>
  typeof room === "string" ? { id: room } : { id: room.id, ref: room };

export function createRoomControl(rooms: Rooms, waiting: WaitingRooms, isClosed: boolean): RoomControl {
  /** A room may be waiting, or may be decided on before its first message. */
  async function update(open: OpenRoom, change: RoomChange, ref: RoomRef | undefined): Promise<RoomSettings> {
    const { roomId } = open.log;
    await open.storedUnlessInHook();
    const exists = await open.log.refresh();
    const isDecision = typeof change.allowed === "boolean";
    if (exists && !isDecision) return updateSettings(open, change, { ref });

    const waits = (await waiting.list()).find(({ id }) => id === roomId);
    if (isClosed && isDecision && !exists && !waits && !ref) {
      const now = open.services.clock.now();
      const settings = await waiting.decide(roomId, (old) => changeSettings(old, change, now));
      return settingsOf({ settings }, now);
    }
    const channel = isDecision ? waits?.channel : undefined;
    const settings = await updateSettings(open, change, { ref: exists ? ref : (waits ?? ref), channel });
    if (isDecision) await waiting.remove(roomId);
    return settings;
  }

  return {
    async update(given) {
      const { room, ...change } = check(updateSchema, given, CHANGE);
      const { id, ref } = split(room);
      return rooms.use(id, (open) => update(open, change, ref));
    },
    async whatIf(given) {
      const { room, ...change } = check(whatIfSchema, given, CHANGE);
      return rooms.use(room, (open) => replayDay(open, change));
    },
    startAfresh: async (room) => rooms.use(readRoomId(room), startAfresh),
    stopTurns: async (room) => rooms.use(readRoomId(room), stopTurns),
    waiting: waiting.list,
    async say(given) {
      const { room, ...said } = check(sayingSchema, given, {
        what: "saying",
        hint: "Pass { room, text, from? }.",
      });
      const { id, ref } = split(room);
      const [message] = toHistory([await rooms.use(id, (open) => say(open, said, { ref }))]);
      if (message) return message;
      const hint = "Use another id, or none.";
      throw new GreenroomError("conflict", { message: `The message "${said.id}" has been erased.`, hint });
    },
  };
}
