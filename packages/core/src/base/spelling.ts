import { distance } from "fastest-levenshtein";
import * as z from "zod";

/** A shorter name is one slip away from too many real words. */
const SHORTEST_NAME = 4;

const folded = (name: string) => name.toLowerCase().replace(/[_-]/g, "");

/** The known name that `given` was probably meant to be. */
export function meantName(given: string, known: readonly string[]): string | undefined {
  if (known.includes(given)) return undefined;
  const isClose = (name: string) => distance(folded(given), folded(name)) <= (name.length > 6 ? 2 : 1);
  return known.find((name) => name.length >= SHORTEST_NAME && isClose(name));
}

/** Lets an object carry fields of the host's own, but not a misspelling of an optional one, which would silently do nothing. */
export const spelt = <Schema extends z.ZodType>(
  schema: Schema,
  optional: readonly string[],
  others: readonly string[] = [],
) =>
  z.preprocess((given, context) => {
    for (const key in Object(given)) {
      const meant = others.includes(key) ? undefined : meantName(key, optional);
      if (meant && !(meant in Object(given)))
        context.addIssue({ code: "custom", path: [key], message: `did you mean ${meant}?` });
    }
    return given;
  }, schema);
