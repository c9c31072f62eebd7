import { GreenroomError } from "../base/errors.ts";

function encodePart(part: string | number): string {
  if (typeof part === "number" || (typeof part === "string" && part.isWellFormed()))
    return encodeURIComponent(part);
  throw new GreenroomError("invalid_input", {
    message: "An id is not a string, or holds half of a surrogate pair.",
    hint: "Pass the id as a string of whole characters.",
  });
}

/** Joins parts so that no choice of ids can make two keys collide. */
export const storeKey = (...parts: readonly (string | number)[]): string => parts.map(encodePart).join("/");
