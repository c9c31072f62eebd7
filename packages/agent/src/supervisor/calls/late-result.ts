import { hasEnded, NO_USAGE, toError } from "@greenroom/core";
import { effectsOf } from "../reports/conclude.ts";
import { lateText } from "../reports/report-text.ts";
import { judge } from "../reports/verdict.ts";
import { loadRun, type Runtime } from "../runtime.ts";
import { Journal } from "../stored/journal.ts";
import { type Effect, ledgerId, ledgers, type RunRecord, type StepResult } from "../stored/records.ts";

/** What a tool returned after it had been given up on. */
export interface LateResult {
  readonly handoff: RunRecord["handoff"];
  readonly idempotencyKey: string;
  readonly result: StepResult;
}

/** Settles the entry that now answers for the call, so that an open request to repeat it runs nothing. */
async function settleLedger({ store, characterId }: Runtime, late: LateResult): Promise<Effect | undefined> {
  const id = ledgerId(characterId, late.handoff.room.id, late.handoff.messageId);
  while (true) {
    const found = await ledgers.get(store, id);
    const effects = found?.value.effects ?? [];
    const index = effects.findLastIndex(({ idempotencyKey }) => idempotencyKey === late.idempotencyKey);
    const effect = effects[index];
    if (!found || found.value.erased || !effect || effect.status === "completed") return undefined;
    const settled: Effect = { ...effect, status: "completed", result: late.result, replaced: undefined };
    const write = ledgers.put(id, { effects: effects.with(index, settled) }, found.version);
    if ((await store.commit([write])).ok) return settled;
  }
}

function corrected(run: RunRecord, effects: readonly Effect[], effect: Effect): RunRecord {
  const position = run.steps.findLastIndex(
    (step) => effects[step.effect ?? Number.NaN]?.idempotencyKey === effect.idempotencyKey,
  );
  const step = run.steps[position];
  if (!step || step.status === "completed") return run;
  const steps = run.steps.with(position, { ...step, status: "completed", result: undefined });
  // Only a direct handoff is finished by one call. A worker did not go on from this result.
  const ending = run.handoff.tool
    ? ({ kind: "answered", answer: "" } as const)
    : ({ kind: "cancelled" } as const);
  const { status } = judge({ ending, steps, effects, hasJobs: false, jobs: undefined });
  const { citations = [], artifacts = [] } = effect.result ?? {};
  const text = lateText(effect);
  const report = { status, text, effects: effectsOf(steps), citations, artifacts, usage: NO_USAGE };
  return { ...run, steps, report, revision: run.revision + 1, untold: { dueAt: 0, failures: 0 } };
}

/** A run that has yet to end finds the result in the ledger. One that has ended gets another report. */
async function correctReport(runtime: Runtime, runId: string, effect: Effect): Promise<void> {
  while (true) {
    const found = await loadRun(runtime, runId);
    if (!found || !hasEnded(found.value.status)) return;
    const journal = await Journal.open(runtime, found.value, found.version);
    if (journal.isErased) return;
    try {
      await journal.commit({
        sync: true,
        change: (run, effects) => ({ run: corrected(run, effects, effect) }),
      });
      return runtime.wake();
    } catch (error) {
      if (!journal.isLost) throw error;
    }
  }
}

/** Turns an unknown outcome into a known one. Never rejects. */
export async function recordLate(runtime: Runtime, late: LateResult): Promise<void> {
  if (runtime.closing.aborted) return;
  const release = runtime.store.retain();
  try {
    const effect = await settleLedger(runtime, late);
    if (effect) await correctReport(runtime, late.handoff.runId, effect);
  } catch (error) {
    runtime.onError(
      toError(error, "storage_error", "A tool's late result was lost, so its outcome stays unknown."),
    );
  } finally {
    await release();
  }
}
