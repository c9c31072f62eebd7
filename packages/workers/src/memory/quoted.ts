import { GreenroomError, type Memory, type Remembered, type WorkScope } from "@greenroom/core";
import * as z from "zod";

/** An approval shows a call's arguments, and an id alone would tell nobody what they were agreeing to. */
export const quoted = {
  id: z.string().min(1).describe("An id from recall_memory"),
  text: z.string().describe("Its text, exactly"),
};

/** The memory that a call quotes, if it is known in this room and passes `isAllowed`. */
export async function findQuoted(
  memory: Memory,
  { id, text }: { id: string; text: string },
  { room }: WorkScope,
  isAllowed: (found: Remembered) => boolean,
): Promise<Remembered> {
  const found = await memory.get({ id, room: room.id });
  if (found && isAllowed(found) && found.text === text) return found;
  throw new GreenroomError("not_found", {
    message: "This tool can change no memory with that id and that text.",
    hint: "Copy both from recall_memory.",
  });
}

/** Where, from whom and in which message something was said. */
export const saidIn = ({ room, requester, messageId }: WorkScope) => ({
  room: room.id,
  from: requester,
  messageId,
});
