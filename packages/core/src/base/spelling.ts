import { distance } from "fastest-levenshtein";
import * as z from "zod";

/** A shorter name is one slip away from too many real words. */
const SHORTEST_NAME = 4;

const folded = (name: string) => name.toLowerCase().replace(/[_-]/g, "");
const letters = (name: string) => [...name].sort().join("");

/** One letter wrong, missing or added, or two swapped. */
function isOneSlip(a: string, b: string): boolean {
  const edits = distance(a, b);
  return edits <= 1 || (edits === 2 && letters(a) === letters(b));
}

/** The known name that `given` was probably meant to be. */
export function meantName(given: string, known: readonly string[]): string | undefined {
  if (known.includes(given)) return undefined;
  return known.find((name) => name.length >= SHORTEST_NAME && isOneSlip(folded(given), folded(name)));
}

/**
 * Lets an object carry fields of the host's own, but not a misspelling of an `optional` one, which would silently
 * do nothing. Naming its `usual` fields spares them the comparison.
 */
export const spelt = <Schema extends z.ZodType>(
  schema: Schema,
  optional: readonly string[],
  usual: readonly string[] = [],
) =>
  z.preprocess((given, context) => {
    if (typeof given !== "object" || !given) return given;
    for (const key in given) {
      const meant = usual.includes(key) ? undefined : meantName(key, optional);
      if (meant && !(meant in given))
        context.addIssue({ code: "custom", path: [key], message: `did you mean ${meant}?` });
    }
    return given;
  }, schema);
