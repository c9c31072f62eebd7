import {
  availableActions,
  clip,
  type Decision,
  type DecisionFrame,
  fence,
  GreenroomError,
  isAction,
  type Line,
  type Model,
  speakingAction,
  type TurnView,
} from "@greenroom/core";
import { readImages } from "../prompt/images.ts";
import { renderReport } from "../prompt/transcript.ts";
import { traced } from "../tracing.ts";
import { type Answer, type AskServices, ask, isReadOnly, type NoAnswer, WEAK_MODEL } from "./ask.ts";
import { handOff } from "./hand-off.ts";
import { lookUp } from "./look-up.ts";
import type { Call } from "./response-reader.ts";
import { mayWait, type Observation, type Question, TurnPrompt } from "./turn-prompt.ts";
import { sendersOf, type TurnResult, type TurnState } from "./turn-state.ts";

/** How many rounds of one turn may have lookups, and how many handoffs, before the model must end the turn. */
export interface TurnBudget {
  /** Rounds with lookups, up to 4. Defaults to 2. */
  readonly lookups: number;
  /** Rounds with tools or workers, up to 16. Defaults to 4. */
  readonly handoffs: number;
}

export interface TurnServices extends AskServices {
  readonly models: readonly Model[];
  readonly replyers: readonly Model[];
  readonly budget: TurnBudget;
}

const OBSERVATION_PREVIEW = 300;
const QUERY_LENGTH = 500;

/** A report stands for an older message, with its own data and files, so it is chosen only if nothing new was said. */
function defaultTargetOf(lines: readonly Line[]): number | undefined {
  if (new Set(sendersOf(lines)).size > 1) return undefined;
  return (lines.findLast(({ from }) => from) ?? lines.findLast(({ request }) => request))?.seq;
}

function frameOf(turn: TurnState, services: TurnServices): DecisionFrame {
  const { spent, selectable } = turn;
  const { turnId, room, verdict, batch, watermark, waited, capabilities } = turn.input;
  const { disposition } = verdict;
  const lookups = Object.keys(services.features.lookups);
  const actions = availableActions({
    roomKind: room.kind,
    disposition,
    capabilities,
    waited: waited || !mayWait(turn, services),
    lookups: lookups.filter(services.allowsLookup),
    lookupsLeft: Math.max(0, services.budget.lookups - spent.lookups),
    handoffsLeft: services.delegator.describe() ? Math.max(0, services.budget.handoffs - spent.handoffs) : 0,
    // Once text has been released the turn must end in a reply, as it must after work.
    owesReport: turn.owesReport || turn.spoken !== "",
    unprompted: batch.every(({ line }) => line.kind === "notice"),
  });
  return {
    turnId,
    roomKind: room.kind,
    disposition,
    selectable,
    defaultTarget: defaultTargetOf(batch.map(({ line }) => line)),
    watermark,
    actions,
    lookups,
    capabilities,
  };
}

/** What the model is asked next. In the plain protocol it has no choice: whatever the gate passes is answered. */
export function questionOf(turn: TurnState, services: TurnServices): Question {
  const frame = frameOf(turn, services);
  if (services.protocol !== "plain") return { frame };
  const action = speakingAction(frame);
  return { frame, decision: action === "reply" ? { action, targets: frame.selectable } : { action } };
}

/** One round's calls, or its ending with the speech that goes with it. */
async function decide(
  turn: TurnState,
  prompt: TurnPrompt,
  services: TurnServices,
  question: Question,
): Promise<Answer | NoAnswer> {
  const answer = await ask(turn, prompt, services, services.models, question);
  if (answer.type !== "planned") return answer;
  const { frame } = question;
  const { decision, audit } = answer;
  turn.record(frame, { status: "cognitive_step", decision, ...audit });
  return ask(turn, prompt, services, services.replyers, { frame, decision });
}

/** Carries out a lookup or a handoff, and returns what the model is shown of it. */
async function observe(
  turn: TurnState,
  services: TurnServices,
  decision: Decision,
  view: TurnView,
): Promise<Observation> {
  if (decision.action === "delegate") {
    const report = await handOff(turn, services.delegator, decision);
    return {
      result: renderReport(report?.text ?? "Nothing was done: only a person's message can ask for work."),
      images: await readImages(report?.images ?? [], () => services.files(view.room.id)),
    };
  }
  const { text, citations } = await lookUp(services, decision.action, decision.query ?? "", view);
  turn.consulted.push(...citations);
  return { result: text };
}

/** Runs a response's calls in their order, until the turn is stopped. Read-only ones in a row run together. */
async function runCalls(turn: TurnState, services: TurnServices, calls: readonly Call[], view: TurnView) {
  const callables = services.delegator.callables();
  const run = async (call: Call) => ({
    ...call,
    ...("problem" in call
      ? { result: fence("report", `Not run. ${call.problem}`) }
      : await observe(turn, services, call.decision, view)),
  });
  const started: ReturnType<typeof run>[] = [];
  for (const call of calls) {
    const isAlone = !isReadOnly(call, callables);
    if (isAlone && started.length > 0) await Promise.all(started);
    if (turn.input.signal.aborted) break;
    started.push(run(call));
    if (isAlone) await Promise.all(started);
  }
  return Promise.all(started);
}

/** A round with calls: spends from the budget, runs them, and puts their results before the next round. */
async function runRound(
  turn: TurnState,
  prompt: TurnPrompt,
  services: TurnServices,
  round: Extract<Answer, { type: "called" }>,
): Promise<void> {
  const actions = round.calls.filter((call) => "decision" in call).map(({ decision }) => decision.action);
  if (actions.includes("delegate")) turn.spent.handoffs++;
  if (actions.some((action) => action !== "delegate")) turn.spent.lookups++;
  if (actions.length === 0) turn.spent.slips++;

  const calls = await runCalls(turn, services, round.calls, prompt.view);
  for (const [position, call] of calls.entries()) {
    // The response is counted once, with its first call.
    const layers = position === 0 ? round.audit : { version: null };
    turn.record(
      round.prompt.question.frame,
      "problem" in call
        ? { ...layers, status: "illegal_action", decision: null, detail: call.problem }
        : {
            ...layers,
            status: "cognitive_step",
            decision: call.decision,
            observation: clip(call.result, OBSERVATION_PREVIEW),
          },
    );
  }
  prompt.addRound({ ...round, calls });
}

/** In the plain protocol a model cannot ask, so documents and added lookups are searched with the messages as the query. */
async function lookUpUnasked(turn: TurnState, services: TurnServices, view: TurnView): Promise<string[]> {
  const query = clip(view.batch.map(({ text }) => text).join("\n"), QUERY_LENGTH);
  const names: string[] = [];
  for (const [name, lookup] of Object.entries(services.features.lookups))
    if (name === "consult" || (!isAction(name) && (await lookup.isUseful?.(view)) !== false))
      names.push(name);
  return Promise.all(
    names.map(async (action) => (await observe(turn, services, { action, query }, view)).result),
  );
}

const KEEPS_SLIPPING = {
  code: "illegal_action",
  message: "The model kept making calls that cannot be run.",
  hint: WEAK_MODEL,
} as const;

/** A request that was opened must reach the room, however the rest of its round went. */
function waitingOf({ requests: [request] }: TurnState): TurnResult | undefined {
  return request && { type: "waiting", request };
}

async function loop(turn: TurnState, services: TurnServices): Promise<TurnResult> {
  const prompt = await TurnPrompt.open(turn, services);
  if (services.protocol === "plain")
    for (const found of await lookUpUnasked(turn, services, prompt.view)) prompt.show(found);
  for (; ; turn.round++) {
    const waiting = waitingOf(turn);
    if (waiting) return waiting;
    if (turn.spent.slips > 1) return { type: "failed", error: KEEPS_SLIPPING };

    turn.input.signal.throwIfAborted();
    const question = questionOf(turn, services);
    const answer = await decide(turn, prompt, services, question);
    if (answer.type === "failed") return { type: "failed", error: answer.error };
    if (answer.type === "called") {
      await runRound(turn, prompt, services, answer);
      continue;
    }
    const { decision, withheld, audit } = answer;
    const status = withheld || decision.action === "silent" ? "silent_by_choice" : "committed";
    turn.record(question.frame, { ...audit, status, decision, detail: withheld ?? audit.detail });
    return withheld && !turn.spoken ? { type: "withheld", reason: withheld } : { type: "decided", decision };
  }
}

/** The one loop. It rejects only when the turn should be tried again, as after a storage failure. */
export function runTurn(turn: TurnState, services: TurnServices): Promise<TurnResult> {
  const { turnId, room, signal } = turn.input;
  const attributes = {
    "gen_ai.agent.id": services.selfId,
    "greenroom.turn.id": turnId,
    "greenroom.room.kind": room.kind,
  };
  return traced("greenroom.turn", attributes, async (span) => {
    let result: TurnResult;
    try {
      result = await loop(turn, services);
      if (signal.aborted && result.type !== "waiting") result = { type: "stopped" };
    } catch (error) {
      const ended = resultAfter(error, signal);
      result = waitingOf(turn) ?? ended;
    }
    span.usage(turn.usage);
    if (result.type === "failed") span.fail(result.error.code);
    return result;
  });
}

function resultAfter(error: unknown, signal: AbortSignal): TurnResult {
  const hookFailed = error instanceof GreenroomError && error.code === "hook_failed";
  if (signal.aborted && (error === signal.reason || hookFailed)) return { type: "stopped" };
  if (hookFailed) return { type: "failed", error: error.toJSON() };
  throw error;
}
