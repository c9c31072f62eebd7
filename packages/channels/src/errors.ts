import { GreenroomError } from "@greenroom/core";

/** The platform certainly did not take a delivery. Any other error leaves that unknown. */
export const refused = (message: string, hint = "Check that the bot may write in this room.") =>
  new GreenroomError("delivery_failed", { message, hint });

export const unknownResult = (message: string) =>
  new GreenroomError("outcome_unknown", { message, hint: "It is not sent again, so look in the chat." });

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
