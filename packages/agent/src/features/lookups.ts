import type { Finding, Lookup } from "@greenroom/core";
import type { Loaded } from "./check.ts";
import type { Guard } from "./guard.ts";

/** @limit A lookup */
const LOOKUP_DEADLINE_MS = 30_000;
const USEFUL_DEADLINE_MS = 10_000;

interface Owned {
  readonly feature: string;
  readonly name: string;
  readonly lookup: Lookup;
  /** Names it in errors. */
  readonly what: string;
}

function readFindings(findings: readonly Finding[]): readonly Finding[] {
  if (Array.isArray(findings) && findings.every((finding) => typeof finding?.text === "string"))
    return findings;
  throw new Error("It must return a list of { text }.");
}

/** Each list's best, then each one's second, and so on, so that a long list cannot crowd out another. */
const interleave = (lists: readonly (readonly Finding[])[]): Finding[] =>
  lists
    .flatMap((list) => list.map((finding, rank) => ({ finding, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ finding }) => finding);

/** One lookup that asks all of these. It fails only if they all do. */
function merge(owned: readonly Owned[], guard: Guard): Lookup {
  return {
    description: [...new Set(owned.map(({ lookup }) => lookup.description))].join(" "),
    async run(query, turn) {
      const settled = await Promise.allSettled(
        owned.map(({ feature, what, lookup }) =>
          guard.run({ feature, what, ms: LOOKUP_DEADLINE_MS, signal: turn.signal }, async () =>
            readFindings(await lookup.run(query, turn)),
          ),
        ),
      );
      turn.signal.throwIfAborted();
      const found = settled.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
      const errors = settled.flatMap((each) => (each.status === "rejected" ? [each.reason] : []));
      for (const error of errors.slice(found.length > 0 ? 0 : 1)) guard.report(error);
      if (found.length === 0) throw errors[0];
      return interleave(found);
    },
    isUseful(turn) {
      const answers = owned.map(({ feature, what, lookup }) => {
        const call = { feature, what, ms: USEFUL_DEADLINE_MS, signal: turn.signal };
        return guard.attempt(call, () => lookup.isUseful?.(turn));
      });
      const isAny = (all: readonly unknown[]) => all.some((answer) => answer !== false);
      return answers.some((answer) => answer instanceof Promise)
        ? Promise.all(answers).then(isAny)
        : isAny(answers);
    },
  };
}

/** All features' lookups, by name. */
export function mergeLookups(features: readonly Loaded[], guard: Guard): Record<string, Lookup> {
  const all = features.flatMap(({ name: feature, parts }) =>
    Object.entries(parts.lookups ?? {}).map(([name, lookup]) => ({
      feature,
      name,
      lookup,
      what: `its lookup "${name}"`,
    })),
  );
  return Object.fromEntries(
    [...Map.groupBy(all, ({ name }) => name)].map(([name, owned]) => [name, merge(owned, guard)]),
  );
}
