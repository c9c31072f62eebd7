import { GreenroomError, idSchema, messageTextSchema } from "@greenroom/core";
import * as z from "zod";
import type { Seat } from "../access/seat.ts";
import { seatOf, staffSeatOf } from "../http/params.ts";
import { defineRoute, ROOM_PATH } from "../http/route.ts";
import * as schemas from "../http/schemas.ts";
import { messageFrom, refuseIfStaffs, rewind } from "../rooms/acts.ts";
import { outcomeOf } from "../streams/turn-response.ts";

const messages = z.object({ messages: z.array(schemas.message) });

/** In a shared room the character checks who sent it, as it does for any retraction. */
async function remove(seat: Seat, id: string): Promise<void> {
  const { character, caller, roomId, shared } = seat;
  if (!shared) {
    const message = await messageFrom(seat, id);
    if (message?.id === id) refuseIfStaffs(seat, [message]);
    return void (await character.history.remove({ room: roomId, id }));
  }
  const room = { id: roomId, kind: "group" } as const;
  const retraction = character.hear({ type: "retraction", room, from: caller.person, messageId: id });
  await outcomeOf(retraction).catch((error: GreenroomError) => {
    if (error.code !== "not_allowed") throw error;
    const hint = "In a shared room you can erase only your own.";
    throw new GreenroomError("not_allowed", { message: "Someone else sent this message.", hint });
  });
}

export const historyRoutes = [
  defineRoute({
    method: "GET",
    path: `${ROOM_PATH}/messages`,
    id: "listMessages",
    summary: "Read the history, oldest first",
    access: "caller",
    query: z.strictObject({
      limit: schemas.pageSize,
      before: idSchema.optional().describe("A message id, for the page before it."),
      after: schemas.count.optional().describe("A `seq`, for the page after it."),
    }),
    response: messages,
    async handle(call) {
      const { character, roomId } = await staffSeatOf(call);
      return { messages: await character.history.list({ room: roomId, ...call.query }) };
    },
  }),
  defineRoute({
    method: "GET",
    path: `${ROOM_PATH}/search`,
    id: "searchMessages",
    summary: "Search the history, best first",
    access: "caller",
    query: z.strictObject({ query: messageTextSchema, limit: schemas.pageSize }),
    response: messages,
    async handle(call) {
      const { character, roomId } = await staffSeatOf(call);
      return { messages: await character.history.search({ room: roomId, ...call.query }) };
    },
  }),
  defineRoute({
    method: "DELETE",
    path: `${ROOM_PATH}/messages/{message}`,
    id: "eraseMessage",
    summary: "Erase a message, and what was derived from it",
    access: "caller",
    costly: true,
    async handle(call) {
      const seat = await seatOf(call);
      await remove(seat, call.param("message"));
    },
  }),
  defineRoute({
    method: "DELETE",
    path: `${ROOM_PATH}/messages`,
    id: "rewind",
    summary: "Erase everything after a message, or the whole history",
    access: "caller",
    costly: true,
    query: z.strictObject({ to: idSchema.optional().describe("The id of the last message to keep.") }),
    response: schemas.erased,
    handle: async (call) => ({ erased: await rewind(await seatOf(call), call.query.to) }),
  }),
];
