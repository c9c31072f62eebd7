// Takes one tool call from its checks, through its message's effect log, to `invoke`.
import { sleep } from "@greenroom/core";
import type { RunAttempt } from "../runs/attempt.ts";
import { abandonEffects, type CallPlan, type GuardedCall, planCall } from "../runs/effect-log.ts";
import { withEvent, withStep } from "../runs/moves.ts";
import { canonical } from "../runs/payloads.ts";
import type { Effect, JournalStep, RunRecord } from "../runs/records.ts";
import { REQUEST_EXPIRED } from "../runs/run-store.ts";
import { type CallOutcome, invoke } from "./invoke.ts";
import {
  type AllowedCall,
  checkCall,
  type Permissions,
  type RefusedCall,
  refuseIfNoApprover,
} from "./permissions.ts";

/** A step being worked on, and its place in the journal. */
export interface OpenStep {
  readonly attempt: RunAttempt;
  readonly position: number;
  readonly step: JournalStep;
}

export interface OpenCall extends OpenStep {
  readonly permissions: Permissions;
  /** How much of the tool's result is kept. */
  readonly resultLength: number;
}

const BUSY_POLL_MS = 100;

/** Takes a tool call from wherever it stands (new, approved, or cut off by a crash) to its end. */
export async function callTool(open: OpenCall): Promise<JournalStep> {
  const { attempt, permissions, step } = open;
  const checked = await attempt.unlessAborted(
    checkCall(permissions, attempt.journal.run, attempt.scope, step),
  );
  attempt.throwIfStopped();
  const isRefused = "error" in checked;
  const wasCutOff = step.status === "running" && step.effect !== undefined;
  if (wasCutOff && (isRefused || (checked.tool.mutatesData && !checked.tool.idempotent))) {
    const known = attempt.journal.effects[step.effect];
    const status = known?.status === "completed" ? "completed" : "outcome_unknown";
    return saveOutcome(open, { status, result: known?.result ?? {} });
  }
  if (isRefused) return refuse(open, checked);
  const isGuarded = checked.tool.mutatesData || checked.needsApproval || step.guarded;
  return isGuarded
    ? callGuarded({ ...open, step: { ...step, guarded: true } }, checked)
    : callReadOnly(open, checked);
}

/** A call that changes nothing is kept in memory, and stored only with the run's next commit. */
async function callReadOnly(
  { attempt, position, step, resultLength }: OpenCall,
  { tool, parsed }: AllowedCall,
): Promise<JournalStep> {
  const { journal, runs } = attempt;
  const idempotencyKey = `${journal.run.handoff.runId}:${position}`;
  const startedAt = runs.clock.now();
  journal.run = withStep(journal.run, position, step);
  attempt.emit({ type: "tool.started", tool: tool.name });
  const outcome = await invoke(attempt, { tool, input: parsed, idempotencyKey, resultLength });
  attempt.throwIfStopped();
  const closed = { ...step, ...outcome };
  journal.run = withStep(journal.run, position, closed);
  const durationMs = runs.clock.now() - startedAt;
  attempt.emit({ type: "tool.ended", tool: tool.name, status: outcome.status, durationMs });
  return closed;
}

/** A call that changes something or needs approval ends in a result, or in a request that suspends the run. */
async function callGuarded(given: OpenCall, allowed: AllowedCall): Promise<JournalStep> {
  const { attempt, permissions, position } = given;
  const { tool } = allowed;
  const call = guardedCallOf(given, allowed);
  const start = { ...given, step: { ...given.step, revision: tool.origin?.revision } };
  let plan = await savePlan(start, call);
  while (plan.action === "busy") {
    await waitForOtherRun(start, plan);
    attempt.throwIfStopped();
    plan = await savePlan(start, call);
  }
  const open = { ...start, step: attempt.journal.run.steps[position] ?? start.step };
  if (plan.action === "reuse") return open.step;
  if (plan.action === "run") return runEffect(open, allowed, call, plan.effect);

  const error = refuseIfNoApprover(permissions, attempt.scope, tool)?.error;
  if (error) return saveOutcome(open, { status: "denied", result: { error } }, { neverRan: true });
  const { call: input, repeat } = plan.effect;
  // Someone who asks again while they wait means one effect, and approving two requests would make two.
  const request = repeat ? undefined : await attempt.runs.findApproval(attempt.journal.run, tool.name, input);
  if (request) attempt.stopAndThrow({ kind: "waiting", request });
  const question = { tool: tool.name, description: tool.description, input: JSON.parse(input) };
  return attempt.suspend({ kind: "approval", ...question, ...(repeat && { repeat }) });
}

function guardedCallOf(
  { attempt, position, step }: OpenStep,
  { tool, parsed, needsApproval }: AllowedCall,
): GuardedCall {
  const { steps, handoff } = attempt.journal.run;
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
    earlierEffects: steps.slice(0, position).map(({ effect }) => effect),
    ownEffect: step.effect,
    // What a person approved was the tool as its server described it then.
    approved: isAnswered && step.revision === tool.origin?.revision,
  };
}

/** Syncs the intent to the store before the tool runs. For an approved call, this commit also uses up the request. */
async function savePlan(open: OpenStep, call: GuardedCall): Promise<CallPlan> {
  let plan!: CallPlan;
  await open.attempt.save({
    sync: true,
    change(run, effects) {
      plan = planCall(effects, call);
      return { run: withPlan(run, open, plan), effects: plan.effects };
    },
  });
  return plan;
}

function withPlan(
  run: RunRecord,
  { attempt, position, step }: OpenStep,
  { action, index, effect }: CallPlan,
): RunRecord {
  if (action === "busy") return run;
  const answeredBy = action === "ask" ? undefined : step.answeredBy;
  const { status, result } = effect;
  const planned = withStep(run, position, { ...step, effect: index, status, result, answeredBy });
  if (action === "run")
    return withEvent(planned, { type: "tool.started", tool: step.name }, attempt.runs.clock.now());
  const startedByOthers = result?.jobIds?.filter((id) => !run.jobs?.some((job) => job.id === id)) ?? [];
  const joined = startedByOthers.map((id) => ({ id, tool: step.name, joined: true as const }));
  return joined.length > 0 ? { ...planned, jobs: [...(run.jobs ?? []), ...joined] } : planned;
}

/** Another run has the same effect open. This one joins its request, waits for it, or clears up after it. */
async function waitForOtherRun(
  { attempt, position, step }: OpenStep,
  { index, effect }: CallPlan,
): Promise<void> {
  const { runs, journal } = attempt;
  const other = await runs.load(effect.runId);
  const state = other?.value.state;
  if (other && state?.status === "waiting_approval") {
    const { request } = state;
    if (request.expiresAt <= runs.clock.now()) await runs.stop(other, REQUEST_EXPIRED);
    else if (other.value.steps.at(-1)?.effect === index) {
      journal.run = withStep(journal.run, position, { ...step, effect: index, status: "awaiting_approval" });
      attempt.stopAndThrow({ kind: "waiting", request });
    }
  } else if (other && state?.status === "running" && !(await runs.isHolderGone(other.value))) {
    await sleep(runs.clock, BUSY_POLL_MS, attempt.signal);
  } else {
    await attempt.save({
      change: (run, effects) => ({ run, effects: abandonEffects(effects, effect.runId) }),
    });
  }
}

const NEVER_STARTED: CallOutcome = {
  status: "denied",
  result: {
    error: { code: "closed", message: "The run stopped before the tool began.", hint: "Ask again." },
  },
};

async function runEffect(
  open: OpenCall,
  { tool, parsed }: AllowedCall,
  call: GuardedCall,
  effect: Effect,
): Promise<JournalStep> {
  const { attempt, resultLength } = open;
  const { clock } = attempt.runs;
  const { idempotencyKey, repeat } = effect;
  if (attempt.stopReason && !repeat) return saveOutcome(open, NEVER_STARTED, { neverRan: true });
  attempt.throwIfStopped();
  const startedAt = clock.now();
  const input = loggedInput(effect, call, parsed);
  const outcome = await invoke(attempt, { tool, input, idempotencyKey, resultLength });
  // The step stays `running`. Stopping the run marks it unknown, and whoever recovers the run may try it again.
  if (outcome.status !== "completed") attempt.throwIfStopped();
  const isStillInDoubt = outcome.status === "failed" && repeat && tool.idempotent;
  const status = isStillInDoubt ? "outcome_unknown" : outcome.status;
  return saveOutcome(open, { ...outcome, status }, { durationMs: clock.now() - startedAt });
}

/** A schema's default may differ at each parse, as a random id does. The tool gets the one that the approver saw. */
function loggedInput(effect: Effect, call: GuardedCall, parsed: unknown): unknown {
  if (effect.call === call.call || canonical(parsed) === undefined) return parsed;
  const seen = JSON.parse(effect.call);
  return parsed?.constructor === Object ? { ...parsed, ...seen } : seen;
}

function refuse(open: OpenStep, { status, error, guarded }: RefusedCall): JournalStep | Promise<JournalStep> {
  const { attempt, position, step } = open;
  if (step.effect !== undefined)
    return saveOutcome(open, { status, result: { error } }, { neverRan: true, sync: true });
  const closed: JournalStep = { ...step, status, result: { error }, guarded: guarded || undefined };
  attempt.journal.run = withStep(attempt.journal.run, position, closed);
  // A name that no tool has is the model's own text, and stays out of events.
  if (error.code !== "illegal_action")
    attempt.emit({ type: "tool.ended", tool: step.name, status, durationMs: 0 });
  return closed;
}

/** Stores how a step ended, in the run and in the effect log. A call that `neverRan` may be asked for anew. */
export async function saveOutcome(
  { attempt, position, step }: OpenStep,
  { status, result }: CallOutcome,
  { durationMs = 0, neverRan = false, sync = false } = {},
): Promise<JournalStep> {
  const closed = { ...step, status, result };
  const index = step.effect ?? Number.NaN;
  await attempt.save({
    sync,
    change(run, effects) {
      const event = { type: "tool.ended", tool: step.name, status, durationMs } as const;
      const after = withEvent(withStep(run, position, closed), event, attempt.runs.clock.now());
      const effect = effects[index];
      if (effect?.runId !== run.handoff.runId || effect.status === "completed") return { run: after };
      const replaced = neverRan || effect.replaced || undefined;
      return { run: after, effects: effects.with(index, { ...effect, status, result, replaced }) };
    },
  });
  return closed;
}
