import { GreenroomError } from "../base/errors.ts";

/** Nearly every part is of this kind, and testing for it costs far less than encoding. */
const NEEDS_NO_ENCODING = /^[\w.-]*$/;

function encodePart(part: string | number): string {
  if (typeof part === "string" && NEEDS_NO_ENCODING.test(part)) return part;
  if (typeof part === "number" || (typeof part === "string" && part.isWellFormed()))
    return encodeURIComponent(part);
  throw new GreenroomError("invalid_input", {
    message: "An id is not a string, or holds half of a surrogate pair.",
    hint: "Pass the id as a string of whole characters.",
  });
}

/** Joins parts so that no choice of ids can make two keys collide. */
export const storeKey = (...parts: readonly (string | number)[]): string => parts.map(encodePart).join("/");
