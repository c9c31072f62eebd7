import { idSchema, messageTextSchema } from "@greenroom/core";
import * as z from "zod";
import { seatOf } from "../http/params.ts";
import { defineRoute, ROOM_PATH } from "../http/route.ts";
import * as schemas from "../http/schemas.ts";
import { regenerate, say, stop } from "../rooms/acts.ts";
import { inputSchema, outputSchema } from "../rooms/inputs.ts";
import { turnResponse } from "../streams/turn-response.ts";

/** A route that starts a turn, and answers with its outcome or its events. */
export const TURN_ROUTE = {
  method: "POST",
  access: "caller",
  costly: true,
  response: schemas.turnResult,
  streams: schemas.event,
} as const;

export const messageRoutes = [
  defineRoute({
    ...TURN_ROUTE,
    path: `${ROOM_PATH}/messages`,
    id: "sendMessage",
    summary: "Say something",
    body: inputSchema,
    async handle(call) {
      const { turn, messageId } = await say(call.services, await seatOf(call), call.body);
      return turnResponse(call, turn, messageId);
    },
  }),
  defineRoute({
    ...TURN_ROUTE,
    path: `${ROOM_PATH}/regenerate`,
    id: "regenerate",
    summary: "Have the last message answered again",
    body: outputSchema,
    handle: async (call) =>
      turnResponse(call, await regenerate(call.services, await seatOf(call), call.body)),
  }),
  defineRoute({
    ...TURN_ROUTE,
    path: `${ROOM_PATH}/notices`,
    id: "sendNotice",
    summary: "Tell a room of something that happened",
    access: "operator",
    body: outputSchema.extend({
      id: idSchema.optional(),
      text: messageTextSchema,
      people: z
        .array(idSchema)
        .max(100)
        .optional()
        .describe("Those whom it tells of. It is erased with any of them."),
    }),
    async handle(call) {
      const seat = await seatOf(call);
      const { id = crypto.randomUUID(), text, people, ...output } = call.body;
      const turn = seat.character.notify(
        { id, room: seat.roomId, text, origin: people && { people } },
        output,
      );
      return turnResponse(call, call.services.traffic.track(seat, turn), id);
    },
  }),
  defineRoute({
    method: "POST",
    path: `${ROOM_PATH}/interrupt`,
    id: "interrupt",
    summary: "Stop the character talking",
    access: "caller",
    response: z.object({ interrupted: z.int() }),
    handle: async (call) => ({ interrupted: await stop(call.services, await seatOf(call)) }),
  }),
];
