import { GreenroomError } from "../base/errors.ts";

function encodePart(part: string | number): string {
  if (typeof part === "number" || part.isWellFormed()) return encodeURIComponent(part);
  throw new GreenroomError("invalid_input", {
    message: "An id holds half of a surrogate pair.",
    hint: "Cut ids between whole characters.",
  });
}

/** Joins parts so that no choice of ids can make two keys collide. */
export const storeKey = (...parts: readonly (string | number)[]): string => parts.map(encodePart).join("/");
