import {
  ACTION_NAMES,
  ASKED_IN,
  type Decision,
  functionNameOf,
  type HeaderStyle,
  type Json,
  type Model,
  type ModelPart,
  type ModelRequest,
  mustSpeak,
  type ReasonCode,
  renderHeader,
  specOf,
} from "@greenroom/core";

type Chunks = string | Iterable<string> | AsyncIterable<string>;

/** One response of a scripted model. It writes itself in whichever protocol the request speaks. */
export type Step =
  | { readonly type: "reply" | "raw"; readonly chunks: Chunks }
  | { readonly type: "decide"; readonly decision: Decision }
  | { readonly type: "calls"; readonly calls: readonly { name: string; input: unknown }[] }
  | { readonly type: "fail"; readonly error: Error };

/** A script step that says this text: on a turn, as a valid reply to the newest message. */
export const reply = (chunks: Chunks): Step => ({ type: "reply", chunks });
/** A script step that responds with exactly this text, valid or not. */
export const raw = (chunks: Chunks): Step => ({ type: "raw", chunks });
/** A script step that makes any decision. Where it needs a target and has none, the newest message is used. */
export const decide = (decision: Decision): Step => ({ type: "decide", decision });
/** A script step in which the character chooses to say nothing. */
export const silent = (reason: ReasonCode = "no_new_value"): Step =>
  decide({ action: "silent", reasons: [reason] });
/** A script step in which the character hands a task to a worker. */
export const delegate = (worker: string, task: string): Step => decide({ action: "delegate", worker, task });
/**
 * A script step that calls a tool: in a worker, one of its own; on a turn, a direct tool or the action of that
 * name.
 */
export const callTool = (name: string, input: unknown = {}): Step => ({
  type: "calls",
  calls: [{ name, input }],
});
/** A script step that makes several tool calls in one response. */
export const callTools = (...calls: [name: string, input: unknown][]): Step => ({
  type: "calls",
  calls: calls.map(([name, input]) => ({ name, input })),
});
/** A script step in which the model's service fails. */
export const fail = (error: Error = new Error("The scripted model failed.")): Step => ({
  type: "fail",
  error,
});

/** A test model from {@link scriptedModel}, which keeps the requests that it was sent. */
export interface ScriptedModel extends Model {
  /** Every request so far. */
  readonly requests: ModelRequest[];
  /** Throws if a step was left unused, or a request came after the last step. */
  verify(): void;
}

type TurnRequest = NonNullable<ModelRequest["turn"]>;

function decisionPart(decision: Decision, { form, frame }: TurnRequest, style?: HeaderStyle): ModelPart {
  const targeted = ["reply", "react", "poke", "delegate"].includes(decision.action);
  const { action, ...fields } = targeted ? { targets: frame.selectable.slice(-1), ...decision } : decision;
  const isNative = specOf(action).kind === "terminal" ? form.header === "call" : form.calls === "native";
  if (!isNative) return { type: "text", text: renderHeader({ action, ...fields }, style) };
  if (action !== "delegate") return { type: "tool-call", name: action, input: fields };

  const { targets, tool, input, ...task } = fields;
  const askedIn = frame.roomKind === "group" ? { [ASKED_IN]: String(targets) } : {};
  return tool
    ? { type: "tool-call", name: functionNameOf(tool), input: { ...(input as object), ...askedIn } }
    : { type: "tool-call", name: action, input: { ...task, ...askedIn } };
}

function replyDecision({ frame }: TurnRequest): Decision {
  return frame.actions.includes("reply")
    ? { action: "reply", reasons: ["directly_addressed"], length: "brief" }
    : { action: "speak", reasons: ["remembered_something"] };
}

function callPart({ name, input }: { name: string; input: unknown }, { turn }: ModelRequest): ModelPart {
  if (!turn) return { type: "tool-call", name, input };
  const action = [...ACTION_NAMES, ...(turn.frame.lookups ?? [])].find((candidate) => candidate === name);
  return decisionPart(
    action ? { action, ...(input as object) } : { action: "delegate", tool: name, input: input as Json },
    turn,
  );
}

/** In the tools protocol one `reply` step serves two requests: the planner's and then the replyer's. */
const isPlanning = ({ turn }: ModelRequest) => turn?.form.header === "call";

/**
 * A model that follows a script: a list with one step for each request, or a function of the request. A list
 * serves turns, workers and `generate` only, so background tasks cannot take a step meant for a reply.
 *
 * @example
 * ```ts
 * import { createCharacter, memoryStore } from "greenroom";
 * import { reply, scriptedModel } from "greenroom/testing";
 *
 * const model = scriptedModel([reply("Fog again.")]);
 * const mira = createCharacter({ persona: { name: "Mira" }, model, store: memoryStore() });
 * await mira.hear("Morning!").outcome;
 * console.log(model.requests[0]?.messages);
 * ```
 */
export function scriptedModel(
  script: readonly Step[] | ((request: ModelRequest) => Step | Promise<Step>),
): ScriptedModel {
  const requests: ModelRequest[] = [];
  let used = 0;
  let surplus = 0;

  function nextStep(steps: readonly Step[], request: ModelRequest): Step {
    const { purpose = "turn" } = request;
    if (!["turn", "worker", "generate"].includes(purpose)) {
      throw new Error(
        `A list of steps does not answer the background task "${purpose}". Script it with a function.`,
      );
    }
    const step = steps[used];
    if (!step) {
      surplus++;
      throw new Error(`The script has ${steps.length} steps, and request ${requests.length} needs another.`);
    }
    if (!(step.type === "reply" && isPlanning(request))) used++;
    return step;
  }

  return {
    provider: "greenroom",
    name: "scripted",
    requests,
    async *stream(request) {
      requests.push(request);
      const { turn } = request;
      const step = typeof script === "function" ? await script(request) : nextStep(script, request);
      if (!step?.type)
        throw new Error(
          `A step comes from reply(), silent() or the like, and this is ${JSON.stringify(step)}.`,
        );
      if (step.type === "fail") throw step.error;
      if (step.type === "calls") return yield* step.calls.map((call) => callPart(call, request));
      if (step.type === "decide") {
        if (!turn)
          throw new Error(
            `The step "${step.decision.action}" answers a turn, not a "${request.purpose}" request.`,
          );
        return yield decisionPart(step.decision, turn);
      }
      if (step.type === "reply" && turn) {
        // Like a model whose service keeps reasoning apart, so that its first reply streams too.
        if (turn.form.header === "none" && (turn.stage === "speak" || mustSpeak(turn.frame)))
          yield { type: "reasoning", text: "" };
        else yield decisionPart(replyDecision(turn), turn, turn.form.header === "full" ? "full" : "short");
        if (isPlanning(request)) return;
      }
      const chunks = typeof step.chunks === "string" ? [step.chunks] : step.chunks;
      if (Symbol.asyncIterator in chunks) for await (const text of chunks) yield { type: "text", text };
      else for (const text of chunks) yield { type: "text", text };
    },
    verify() {
      if (surplus > 0) throw new Error(`${surplus} requests came after the script's last step.`);
      if (typeof script !== "function" && used < script.length)
        throw new Error(`${script.length - used} steps were not used.`);
    },
  };
}
