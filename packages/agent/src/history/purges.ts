import { type Clock, defineJob, type Jobs, type Store } from "@greenroom/core";
import * as z from "zod";

const PURGE_EVERY_MS = 10 * 60_000;

/**
 * Removing erased bytes can mean rewriting the store, and anyone can retract a message.
 * So erasures share one purge every ten minutes, and one at shutdown.
 */
export function createPurges(store: Store, clock: Clock, jobs: () => Jobs) {
  let owed = false;
  async function now(): Promise<undefined> {
    owed = false;
    await store.purge();
  }
  const job = defineJob({ name: "purge", input: z.null(), attempts: 10, run: now });
  return {
    job,
    now,
    /** Durable once resolved. */
    async soon(): Promise<void> {
      owed = true;
      await jobs().start(job, null, {
        key: "store",
        dueAt: (Math.floor(clock.now() / PURGE_EVERY_MS) + 1) * PURGE_EVERY_MS,
      });
    },
    ifOwed: () => (owed ? now() : undefined),
  };
}

export type Purges = ReturnType<typeof createPurges>;
