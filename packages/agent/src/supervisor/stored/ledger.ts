import { newId } from "@greenroom/core";
import type { Effect } from "./records.ts";

/** A guarded call that a run wants to make. */
export interface Call extends Pick<Effect, "tool" | "call" | "asked" | "runId"> {
  readonly needsApproval: boolean;
  readonly idempotent: boolean;
  /** The effects that the run's other steps stand for. */
  readonly taken: readonly (number | undefined)[];
  /** The effect that this step already stands for, when the run comes back to it. */
  readonly bound: number | undefined;
  /** `bound` has just been approved. */
  readonly approved: boolean;
}

export interface Plan {
  /** `reuse` takes a settled effect's result, and `busy` means that another run is in the middle of it. */
  readonly action: "reuse" | "busy" | "ask" | "run";
  readonly index: number;
  readonly effect: Effect;
  /** The ledger to commit. */
  readonly effects: readonly Effect[];
}

export const isUnsettled = ({ status }: Pick<Effect, "status">): boolean =>
  status === "running" || status === "awaiting_approval";

const isSameCall = (effect: Effect, { tool, call, asked }: Call) =>
  effect.tool === tool && (effect.call === call || (effect.asked ?? effect.call) === (asked ?? call));

/** The nth identical call of any run is the nth such effect. One that is open, denied or in doubt stands for all. */
function effectFor(effects: readonly Effect[], call: Call): number {
  if (call.bound !== undefined && !effects[call.bound]?.replaced) return call.bound;
  const answers = (effect: Effect) => !effect.replaced && isSameCall(effect, call);
  const nth = effects.findIndex((effect, index) => answers(effect) && !call.taken.includes(index));
  if (nth >= 0) return nth;
  return effects.findIndex(
    (effect) => answers(effect) && effect.status !== "completed" && effect.status !== "failed",
  );
}

function planNew(effects: readonly Effect[], call: Call): Plan {
  const twins = effects.filter((effect) => isSameCall(effect, call));
  const isOutstanding = ({ idempotencyKey }: Effect) =>
    !twins.some((twin) => twin.status === "completed" && twin.idempotencyKey === idempotencyKey);
  const doubt = twins.find((twin) => twin.status === "outcome_unknown" && isOutstanding(twin));
  // Even a call that threw may have reached the service, which can only tell by the key.
  const retried = doubt ?? twins.find((twin) => twin.status === "failed" && isOutstanding(twin));
  const asks = call.needsApproval || doubt !== undefined;
  const effect: Effect = {
    tool: call.tool,
    call: retried?.call ?? call.call,
    asked: retried ? retried.asked : call.asked,
    idempotencyKey: retried?.idempotencyKey ?? newId(),
    runId: call.runId,
    status: asks ? "awaiting_approval" : "running",
    repeat: doubt && true,
  };
  return { action: asks ? "ask" : "run", index: effects.length, effect, effects: [...effects, effect] };
}

/** Decides what a guarded call comes to, given all that was done for its message. */
export function planCall(effects: readonly Effect[], call: Call): Plan {
  const index = effectFor(effects, call);
  const effect = effects[index];
  if (!effect) return planNew(effects, call);
  const unchanged = { index, effect, effects };
  if (isUnsettled(effect) && effect.runId !== call.runId) return { action: "busy", ...unchanged };
  if (!isUnsettled(effect) && effect.status !== "outcome_unknown") return { action: "reuse", ...unchanged };

  const isAwaiting = effect.status === "awaiting_approval";
  if (isAwaiting && !(call.approved && index === call.bound)) return { action: "ask", ...unchanged };
  if (!isAwaiting && !call.idempotent) {
    return planNew(effects.with(index, { ...effect, status: "outcome_unknown", replaced: true }), call);
  }
  const repeat = isAwaiting ? effect.repeat : true;
  const running: Effect = { ...effect, status: "running", runId: call.runId, result: undefined, repeat };
  return { action: "run", index, effect: running, effects: effects.with(index, running) };
}

/** What a run leaves behind when it stops for good: doubt where a tool was running, and no open approval. */
export function abandonEffects(effects: readonly Effect[], runId: string): readonly Effect[] {
  const isLeft = (effect: Effect) => effect.runId === runId && isUnsettled(effect);
  if (!effects.some(isLeft)) return effects;
  return effects.map((effect) => {
    if (!isLeft(effect)) return effect;
    return effect.status === "running"
      ? { ...effect, status: "outcome_unknown" }
      : { ...effect, status: "denied", replaced: true };
  });
}
