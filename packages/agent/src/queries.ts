import { check, idSchema } from "@greenroom/core";
import * as z from "zod";

/** A room's id, or the room as a message names it. */
export type RoomId = string | { readonly id: string };

export const roomIdSchema = z.union([idSchema, z.object({ id: idSchema }).transform(({ id }) => id)]);

/** @limit The `limit` of a list */
export const pageSize = (fallback: number) => z.int().min(1).max(1_000).default(fallback);

export const readRoomId = (room: unknown): string =>
  check(roomIdSchema, room, { what: "room", hint: "Pass the room's id, or { id }." });
