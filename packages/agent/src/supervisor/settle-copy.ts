import { type Store, systemClock } from "@greenroom/core";
import { conclude, expiry } from "./conclude.ts";
import { type Ending, ledgerId, ledgers, runRecords } from "./records.ts";

const COPIED: Ending = {
  kind: "cancelled",
  error: {
    code: "closed",
    message: "The store was restored from a backup that was made while this work was under way.",
    hint: "Check what was done before asking for it again.",
  },
};

/**
 * Ends what a copy of a store must not go on with, since the original may have: open requests expire, and
 * effects that were under way become `outcome_unknown`. Nothing else may be using the copy.
 */
export async function settleCopy(
  store: Store,
  idsIn: (collection: string) => readonly string[],
): Promise<void> {
  for (const id of idsIn(runRecords.name)) {
    const run = (await runRecords.get(store, id))?.value;
    if (!run || (run.status !== "running" && !run.request)) continue;
    const ledger = ledgerId(run.characterId, run.handoff.room.id, run.handoff.messageId);
    const before = (await ledgers.get(store, ledger))?.value;
    const ending = run.request ? expiry() : COPIED;
    const { run: ended, effects } = conclude(run, before?.effects ?? [], { ending, now: systemClock.now() });
    await store.commit([runRecords.put(id, ended), ledgers.put(ledger, { ...before, effects })]);
  }
}
