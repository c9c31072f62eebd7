import {
  defineJob,
  type Erasable,
  type ErasedPerson,
  type FeatureJobs,
  type GreenroomError,
  type Source,
} from "@greenroom/core";
import * as z from "zod";
import type { Loaded } from "./check.ts";
import type { Guard } from "./guard.ts";

/** @limit A feature's erasure hook, which is then retried */
const ERASE_DEADLINE_MS = 5 * 60_000;

/** What a feature is to erase. It holds nobody's words, so it can be stored. */
type Target = { sources: readonly Source[] } | { person: ErasedPerson } | { everything: true };

/**
 * Each feature's erasure hooks. One that fails must not keep a person's words in the rooms, so the erasure goes on
 * without it, and `job` tries that feature again. A failing store still fails the whole erasure, which is resumed.
 */
export function guardErasure(
  features: readonly Loaded[],
  guard: Guard,
  characterId: string,
  jobs: Pick<FeatureJobs, "start">,
) {
  const callOf = (feature: string) => ({ feature, what: "an erasure", ms: ERASE_DEADLINE_MS });
  function erase(feature: string, target: Target) {
    const parts = features.find(({ name }) => name === feature)?.parts;
    return guard.run(callOf(feature), () => {
      if (!parts) throw new Error("The character no longer has it.");
      if ("sources" in target) return parts.erase?.(target.sources, characterId);
      if ("person" in target) return parts.erasePerson?.(target.person, characterId);
      return parts.eraseEverything?.(characterId);
    });
  }
  const job = defineJob({
    name: "erase-again",
    afterRestore: "continue",
    input: z.object({ feature: z.string(), target: z.custom<Target>() }),
    attempts: 10,
    run: ({ feature, target }) => erase(feature, target).then(() => undefined),
  });
  function reportOwnFault(error: GreenroomError): void {
    if (error.code === "storage_error") throw error;
    guard.report(error);
  }
  const eraseOrQueue = (feature: string, target: Target) =>
    erase(feature, target).catch(async (error) => {
      reportOwnFault(error);
      await jobs.start(job, { feature, target }, { origin: null });
    });
  const ask = async <Item>(feature: string, hook: () => Promise<readonly Item[]> | undefined) =>
    (await guard.run(callOf(feature), hook).catch(reportOwnFault)) ?? [];

  const erasable = features.map(
    ({ name, parts }): Erasable => ({
      beforeRevision:
        parts.beforeRevision &&
        ((sources) =>
          guard.run(callOf(name), () => parts.beforeRevision?.(sources, characterId)).catch(reportOwnFault)),
      erase: parts.erase && ((sources) => eraseOrQueue(name, { sources })),
      erasePerson: parts.erasePerson && ((person) => eraseOrQueue(name, { person })),
      eraseEverything: parts.eraseEverything && (() => eraseOrQueue(name, { everything: true })),
      statements: parts.statements && ((scope) => ask(name, () => parts.statements?.(scope, characterId))),
      attachedText:
        parts.attachedText && ((source) => ask(name, () => parts.attachedText?.(source, characterId))),
    }),
  );
  return { job, erasable };
}
