import { GreenroomError, hasEnded, type Source, sourceKey } from "@greenroom/core";
import { settledOrAborted } from "./handoffs.ts";
import { endRun, jobsOf } from "./reports/conclude.ts";
import { amendRun, loadRun, type Runtime } from "./runtime.ts";
import { blankLedger, blankRun } from "./stored/blank.ts";
import { ledgerId, ledgers, type RunRecord, runRecords } from "./stored/records.ts";

async function cancelJobs({ jobs }: Runtime, run: RunRecord): Promise<void> {
  for (const { id, joined } of run.jobs ?? []) {
    if (joined) continue;
    await jobs.cancel(id).catch((error) => {
      const hadEnded = error instanceof GreenroomError && error.code === "conflict";
      if (!hadEnded) throw error;
    });
  }
}

/** Ends a run wherever it is. A holder in another process finds out at its next commit, which fails. */
export async function cancelRun(runtime: Runtime, runId: string): Promise<void> {
  const local = runtime.live.get(runId);
  local?.stop({ kind: "cancelled" });
  if (local) await settledOrAborted(local.report, undefined);
  while (true) {
    const found = await loadRun(runtime, runId);
    if (!found || hasEnded(found.value.status)) return;
    await cancelJobs(runtime, found.value);
    if (await endRun(runtime, found, { kind: "cancelled" }, await jobsOf(runtime, found.value))) return;
  }
}

const PAGE = 200;

/** Every message gets a mark, even one with no run, since a run that has yet to write must find it. */
async function markErased({ store, characterId }: Runtime, sources: readonly Source[]): Promise<void> {
  const ids = [...new Set(sources.map(({ roomId, messageId }) => ledgerId(characterId, roomId, messageId)))];
  while (true) {
    const found = await ledgers.getMany(store, ids);
    const writes = ids.map((id, position) => {
      const { value = { effects: [] }, version = 0 } = found[position] ?? {};
      return ledgers.put(id, blankLedger(value), version);
    });
    if ((await store.commit(writes)).ok) return;
  }
}

/** Stops and blanks all work for these messages. Safe to repeat. */
export async function erase(runtime: Runtime, sources: readonly Source[]): Promise<void> {
  const { store, characterId, live, jobs } = runtime;
  for (let first = 0; first < sources.length; first += PAGE) {
    const page = sources.slice(first, first + PAGE);
    const keys = page.map((source) => sourceKey(characterId, source));
    for (const [runId, run] of [...live]) {
      const { room, messageId } = run.record().handoff;
      if (keys.includes(sourceKey(characterId, { roomId: room.id, messageId })))
        await cancelRun(runtime, runId);
    }
    await markErased(runtime, page);
    for await (const { value } of runRecords.scan(store, { keys })) {
      await cancelRun(runtime, value.handoff.runId);
      await amendRun(runtime, value.handoff.runId, blankRun, { sync: true });
      for (const { id } of value.jobs ?? []) await jobs.erase(id);
    }
  }
}
