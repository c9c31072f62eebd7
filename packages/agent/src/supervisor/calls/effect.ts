import { sleep } from "@greenroom/core";
import { endRun, expiry } from "../reports/conclude.ts";
import { isHolderGone, loadRun } from "../runtime.ts";
import { withEvent, withStep } from "../stored/journal.ts";
import { abandonEffects, type Call, type Plan, planCall } from "../stored/ledger.ts";
import { canonical } from "../stored/payloads.ts";
import type { Effect, RunRecord, Step } from "../stored/records.ts";
import type { Stretch } from "../stretch.ts";
import { suspend } from "../suspend.ts";
import { type Admission, denial, NO_OWNER, type Refusal } from "./admit.ts";
import { invoke, type Settled } from "./invoke.ts";

/** A step being worked on, and its place in the journal. */
export interface Slot {
  readonly stretch: Stretch;
  readonly position: number;
  readonly step: Step;
  readonly resultLength: number;
}

const BUSY_POLL_MS = 100;

/** Stores how a step ended, in the run and in the ledger. A `lapsed` effect never ran, and may be asked for anew. */
export async function closeEffect(
  { stretch, position, step }: Slot,
  { status, result }: Settled,
  { durationMs = 0, lapsed = false, sync = false } = {},
): Promise<Step> {
  const closed = { ...step, status, result };
  const index = step.effect ?? Number.NaN;
  await stretch.save({
    sync,
    change(run, effects) {
      const event = { type: "tool.ended", tool: step.name, status, durationMs } as const;
      const after = withEvent(withStep(run, position, closed), event, stretch.runtime.clock.now());
      const effect = effects[index];
      if (effect?.runId !== run.handoff.runId || effect.status === "completed") return { run: after };
      const replaced = lapsed || effect.replaced || undefined;
      return { run: after, effects: effects.with(index, { ...effect, status, result, replaced }) };
    },
  });
  return closed;
}

function callOf({ stretch, position, step }: Slot, { tool, parsed, needsApproval }: Admission): Call {
  const { steps, handoff } = stretch.journal.run;
  const asked = canonical(step.input ?? {}) ?? JSON.stringify(step.input);
  const call = canonical(parsed) ?? asked;
  const isAnswered = step.status === "awaiting_approval" && step.answeredBy !== undefined;
  return {
    tool: tool.name,
    call,
    asked: asked === call ? undefined : asked,
    runId: handoff.runId,
    needsApproval,
    idempotent: tool.idempotent || !tool.mutatesData,
    taken: steps.slice(0, position).map(({ effect }) => effect),
    bound: step.effect,
    // What a person approved was the tool as its server described it then.
    approved: isAnswered && step.revision === tool.origin?.revision,
  };
}

function withPlan(
  run: RunRecord,
  { stretch, position, step }: Slot,
  { action, index, effect }: Plan,
): RunRecord {
  if (action === "busy") return run;
  const answeredBy = action === "ask" ? undefined : step.answeredBy;
  const { status, result } = effect;
  const planned = withStep(run, position, { ...step, effect: index, status, result, answeredBy });
  if (action === "run")
    return withEvent(planned, { type: "tool.started", tool: step.name }, stretch.runtime.clock.now());
  const foreign = result?.jobIds?.filter((id) => !run.jobs?.some((job) => job.id === id)) ?? [];
  const joined = foreign.map((id) => ({ id, tool: step.name, joined: true as const }));
  return joined.length > 0 ? { ...planned, jobs: [...(run.jobs ?? []), ...joined] } : planned;
}

/** The intent, synced. For an approved call this is also the commit that claims its request. */
async function commitPlan(slot: Slot, call: Call): Promise<Plan> {
  const { stretch } = slot;
  const planned = { from: stretch.journal.effects, plan: planCall(stretch.journal.effects, call) };
  await stretch.save({
    sync: true,
    change(run, effects) {
      if (effects !== planned.from) planned.plan = planCall(effects, call);
      return { run: withPlan(run, slot, planned.plan), effects: planned.plan.effects };
    },
  });
  return planned.plan;
}

/** Joins the request of the run that has the effect, waits for that run, or clears up after it. */
async function yieldTo({ stretch, position, step }: Slot, { index, effect }: Plan): Promise<void> {
  const { runtime, journal } = stretch;
  const found = await loadRun(runtime, effect.runId);
  const request = found?.value.request;
  if (found && request && request.expiresAt <= runtime.clock.now()) {
    await endRun(runtime, found, expiry());
  } else if (request && found.value.steps.at(-1)?.effect === index) {
    journal.run = withStep(journal.run, position, { ...step, effect: index, status: "awaiting_approval" });
    stretch.halt({ kind: "waiting", request });
  } else if (found?.value.status === "running" && !(await isHolderGone(runtime, found.value))) {
    await sleep(runtime.clock, BUSY_POLL_MS, stretch.signal);
  } else if (!request) {
    await stretch.save({
      change: (run, effects) => ({ run, effects: abandonEffects(effects, effect.runId) }),
    });
  }
}

/** A default that each parse makes afresh must stay what the ledger, and so the approver, saw. */
function inputOf(effect: Effect, call: Call, parsed: unknown): unknown {
  if (effect.call === call.call || canonical(parsed) === undefined) return parsed;
  const seen = JSON.parse(effect.call);
  return parsed?.constructor === Object ? { ...parsed, ...seen } : seen;
}

const NEVER_STARTED: Settled = {
  status: "denied",
  result: {
    error: { code: "closed", message: "The run stopped before the tool began.", hint: "Ask again." },
  },
};

async function runPlan(slot: Slot, { tool, parsed }: Admission, call: Call, { effect }: Plan): Promise<Step> {
  const { stretch, resultLength } = slot;
  const { clock } = stretch.runtime;
  const { idempotencyKey, repeat } = effect;
  if (stretch.ending && !repeat) return closeEffect(slot, NEVER_STARTED, { lapsed: true });
  stretch.throwIfStopped();
  const startedAt = clock.now();
  const settled = await invoke(stretch, {
    tool,
    input: inputOf(effect, call, parsed),
    idempotencyKey,
    resultLength,
  });
  // Left running, the step is settled by whatever ends the run, or tried again by whoever recovers it.
  if (settled.status !== "completed") stretch.throwIfStopped();
  const isStillInDoubt = settled.status === "failed" && repeat && tool.idempotent;
  const status = isStillInDoubt ? "outcome_unknown" : settled.status;
  return closeEffect(slot, { ...settled, status }, { durationMs: clock.now() - startedAt });
}

function unapprovable({ runtime, scope }: Stretch, { tool }: Admission): Refusal | undefined {
  if (tool.approvers !== "owner" || runtime.owners.length > 0 || scope.room.kind === "desktop")
    return undefined;
  return denial(
    tool,
    `It needs an owner's approval, which nobody can give. ${NO_OWNER.message}`,
    NO_OWNER.hint,
  );
}

/** Takes an admitted, guarded call through the ledger: to a result, or to a request that suspends the run. */
export async function settleEffect(given: Slot, admission: Admission): Promise<Step> {
  const { stretch, position } = given;
  const call = callOf(given, admission);
  const start = { ...given, step: { ...given.step, revision: admission.tool.origin?.revision } };
  let plan = await commitPlan(start, call);
  while (plan.action === "busy") {
    await yieldTo(start, plan);
    stretch.throwIfStopped();
    plan = await commitPlan(start, call);
  }
  const slot = { ...start, step: stretch.journal.run.steps[position] ?? start.step };
  if (plan.action === "reuse") return slot.step;
  if (plan.action === "run") return runPlan(slot, admission, call, plan);
  const refusal = unapprovable(stretch, admission);
  if (refusal)
    return closeEffect(slot, { status: "denied", result: { error: refusal.error } }, { lapsed: true });
  const { name, description } = admission.tool;
  const { call: input, repeat } = plan.effect;
  return suspend(stretch, {
    kind: "approval",
    tool: name,
    description,
    input: JSON.parse(input),
    ...(repeat && { repeat }),
  });
}
