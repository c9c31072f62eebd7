import { withStep } from "../stored/journal.ts";
import type { Step } from "../stored/records.ts";
import { type Admission, admit, type Refusal } from "./admit.ts";
import { closeEffect, type Slot, settleEffect } from "./effect.ts";
import { invoke } from "./invoke.ts";

/** A call that changes nothing is kept in memory, and stored only if something else has to be. */
async function settleRead(
  { stretch, position, step, resultLength }: Slot,
  admission: Admission,
): Promise<Step> {
  const { journal, runtime } = stretch;
  const { tool, parsed } = admission;
  const idempotencyKey = `${journal.run.handoff.runId}:${position}`;
  const startedAt = runtime.clock.now();
  journal.run = withStep(journal.run, position, step);
  stretch.emit({ type: "tool.started", tool: tool.name });
  const settled = await invoke(stretch, { tool, input: parsed, idempotencyKey, resultLength });
  stretch.throwIfStopped();
  const closed = { ...step, ...settled };
  journal.run = withStep(journal.run, position, closed);
  const durationMs = runtime.clock.now() - startedAt;
  stretch.emit({ type: "tool.ended", tool: tool.name, status: settled.status, durationMs });
  return closed;
}

function refuse(slot: Slot, { status, error, guarded }: Refusal): Step | Promise<Step> {
  const { stretch, position, step } = slot;
  if (step.effect !== undefined)
    return closeEffect(slot, { status, result: { error } }, { lapsed: true, sync: true });
  // A name that no tool has is the model's own text, and stays out of events.
  const isKnown = error.code !== "illegal_action";
  const closed: Step = { ...step, status, result: { error }, guarded: guarded || undefined };
  stretch.journal.run = withStep(stretch.journal.run, position, closed);
  if (isKnown) stretch.emit({ type: "tool.ended", tool: step.name, status, durationMs: 0 });
  return closed;
}

/** Takes a tool call from wherever it stands (new, approved, or cut off by a crash) to its end. */
export async function settleCall(slot: Slot): Promise<Step> {
  const { stretch, step } = slot;
  const admission = await stretch.race(admit(stretch.runtime, stretch.journal.run, stretch.scope, step));
  stretch.throwIfStopped();
  const isRefused = "error" in admission;
  const wasCutOff = step.status === "running" && step.effect !== undefined;
  if (wasCutOff && (isRefused || (admission.tool.mutatesData && !admission.tool.idempotent))) {
    const known = stretch.journal.effects[step.effect];
    const hasResult = known?.status === "completed";
    return closeEffect(slot, {
      status: hasResult ? "completed" : "outcome_unknown",
      result: known?.result ?? {},
    });
  }
  if (isRefused) return refuse(slot, admission);
  const isGuarded = admission.tool.mutatesData || admission.needsApproval || step.guarded;
  return isGuarded
    ? settleEffect({ ...slot, step: { ...step, guarded: true } }, admission)
    : settleRead(slot, admission);
}
