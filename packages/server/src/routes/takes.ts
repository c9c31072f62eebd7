import { GreenroomError, idSchema, LIMITS, revisionCharacters } from "@greenroom/core";
import * as z from "zod";
import { charge, payerOf } from "../access/allowances.ts";
import { mayRewriteCharacter, refuseIfShared, refuseReservedId, type Seat } from "../access/seat.ts";
import { seatOf } from "../http/params.ts";
import { defineRoute, ROOM_PATH } from "../http/route.ts";
import * as schemas from "../http/schemas.ts";
import { messageFrom, regenerate } from "../rooms/acts.ts";
import { outputSchema } from "../rooms/inputs.ts";
import { turnResponse } from "../streams/turn-response.ts";
import { TURN_ROUTE } from "./messages.ts";

const MESSAGE_PATH = `${ROOM_PATH}/messages/{message}`;

async function refuseUnlessTheirs(seat: Seat, id: string): Promise<void> {
  const { caller } = seat;
  if (caller.operator) return;
  const message = await messageFrom(seat, id);
  if (message?.id === id && message.from?.id === caller.person.id) return;
  if (!message?.staff && mayRewriteCharacter(seat)) return;
  const hint = "You can edit your own, and in a role-play room of your own the character's too.";
  throw new GreenroomError("not_allowed", { message: "Someone else sent this message.", hint });
}

export const takeRoutes = [
  defineRoute({
    method: "GET",
    path: `${MESSAGE_PATH}/takes`,
    id: "listTakes",
    summary: "Read a message's takes, oldest first",
    access: "caller",
    response: z.object({ takes: z.array(z.object({ text: z.string(), chosen: z.boolean() })) }),
    async handle(call) {
      const { character, roomId } = await seatOf(call);
      return { takes: await character.history.takes({ room: roomId, id: call.param("message") }) };
    },
  }),
  defineRoute({
    method: "PUT",
    path: `${MESSAGE_PATH}/take`,
    id: "chooseTake",
    summary: "Choose one of a message's takes, counting from 0",
    access: "caller",
    costly: true,
    body: z.strictObject({ take: z.int().min(0) }),
    response: schemas.message,
    async handle(call) {
      const seat = await seatOf(call);
      refuseIfShared(seat, "choose a take");
      await charge(seat, { characters: revisionCharacters("") });
      return seat.character.history.choose({ room: seat.roomId, id: call.param("message"), ...call.body });
    },
  }),
  defineRoute({
    method: "PATCH",
    path: MESSAGE_PATH,
    id: "editMessage",
    summary: "Change a message's words, and keep what follows",
    access: "caller",
    costly: true,
    body: z.strictObject({ text: z.string().max(LIMITS.replyLength) }),
    response: schemas.message,
    async handle(call) {
      const [seat, id, { text }] = [await seatOf(call), call.param("message"), call.body];
      await refuseUnlessTheirs(seat, id);
      await charge(seat, { characters: revisionCharacters(text) });
      return seat.character.history.edit({ room: seat.roomId, id, text });
    },
  }),
  defineRoute({
    ...TURN_ROUTE,
    path: `${ROOM_PATH}/continue`,
    id: "continueReply",
    summary: "Have the last reply written on",
    body: outputSchema,
    handle: async (call) =>
      turnResponse(
        call,
        await regenerate(call.services, await seatOf(call), { ...call.body, continues: true }),
      ),
  }),
  defineRoute({
    method: "POST",
    path: `${ROOM_PATH}/branches`,
    id: "branchRoom",
    summary: "Copy the room, up to and with a message, to a new room",
    access: "caller",
    costly: true,
    body: z.strictObject({
      at: idSchema.describe("The id of the last message to copy."),
      to: idSchema.optional().describe("The new room. Without it, one is made up."),
    }),
    response: z.object({ room: z.string() }),
    async handle(call) {
      const { at, to = `branch:${crypto.randomUUID()}` } = call.body;
      const [seat, target] = [await seatOf(call), await seatOf(call, to)];
      for (const each of [seat, target]) refuseIfShared(each, "branch");
      refuseReservedId(target);
      await seat.character.history.branch({ room: seat.roomId, at, to: target.roomId, payer: payerOf(seat) });
      return { room: to };
    },
  }),
];
