import {
  type ActionEvent,
  type Clock,
  type Decision,
  type DecisionFrame,
  type ErrorInfo,
  GreenroomError,
  type Model,
  NO_USAGE,
  type Protocol,
} from "@greenroom/core";
import type { Hooks } from "../character/hooks.ts";
import { callModel, type ModelDeadlines, type ModelResponse } from "../models/call-model.ts";
import { traced } from "../tracing.ts";
import { ResponseReader } from "./response-reader.ts";
import { createSpeech, type Withheld } from "./speech.ts";
import type { RenderedPrompt, TurnPrompt } from "./turn-prompt.ts";
import type { TurnState } from "./turn-state.ts";

export interface AskServices {
  readonly selfId: string;
  readonly protocol: Protocol;
  readonly clock: Clock;
  readonly deadlines: ModelDeadlines;
  readonly hooks: Hooks;
}

export interface Question {
  readonly models: readonly Model[];
  readonly prompt: RenderedPrompt;
  readonly frame: DecisionFrame;
  /** Present when the action is already chosen and only speech is wanted. */
  readonly decision?: Decision;
}

export interface Answer {
  readonly decision: Decision;
  readonly response: ModelResponse;
  readonly withheld: Withheld;
  readonly version: NonNullable<ActionEvent["version"]>;
  readonly detail?: string;
}

export interface NoAnswer {
  readonly error: ErrorInfo;
  /** Set when the model broke the protocol, and might do better if told how. */
  readonly problem?: string;
}

const WEAK_MODEL =
  'The model did not follow the protocol. Use a stronger one, or `protocol: "plain"` for a small one.';

function send(
  turn: TurnState,
  services: AskServices,
  model: Model,
  question: Question,
  reader: ResponseReader,
) {
  const { protocol, clock, deadlines } = services;
  const {
    prompt: {
      messages,
      system: { tools },
    },
    frame,
    decision,
  } = question;
  const stage = decision ? "speak" : "decide";
  const request = {
    purpose: "turn",
    messages,
    signal: turn.input.signal,
    payer: turn.input.payer,
    turn: { protocol, stage, frame },
  } as const;
  return traced(
    "greenroom.model",
    { "gen_ai.request.model": model.name, "gen_ai.provider.name": model.provider },
    async (span) => {
      const response = await callModel(
        model,
        tools ? { ...request, tools, toolChoice: "required" } : request,
        { clock, deadlines, onText: reader.push },
      );
      span.usage(response.usage);
      return response;
    },
  );
}

/** One model call. Speech streams out while it runs. */
async function attempt(
  turn: TurnState,
  services: AskServices,
  model: Model,
  question: Question,
): Promise<Answer | NoAnswer> {
  const { prompt, frame } = question;
  const speech = createSpeech(turn, services);
  const reader = new ResponseReader(prompt.form, frame, speech);
  const startedAt = services.clock.now();
  const response = await send(turn, services, model, question, reader).catch(
    (error: GreenroomError) => error,
  );
  const version: Answer["version"] = {
    promptHash: prompt.system.hash,
    task: question.decision ? "speak" : "decide",
    provider: model.provider,
    model: model.name,
    latencyMs: services.clock.now() - startedAt,
    usage: "usage" in response ? response.usage : NO_USAGE,
  };
  try {
    turn.input.signal.throwIfAborted();
    if (response instanceof GreenroomError) {
      const status = response.code === "timeout" ? "timeout" : "provider_error";
      turn.record(frame, { status, decision: null, version, detail: response.message });
      return { error: response.toJSON() };
    }

    reader.end(response);
    const decision = question.decision ?? reader.decision;
    if (reader.fault || !decision) {
      const { status, problem } = reader.fault ?? { status: "parse_error", problem: "It had no decision." };
      const message = [problem, ...reader.notes].join(" ");
      turn.record(frame, { status, decision: null, version, detail: message });
      return { error: { code: status, message, hint: WEAK_MODEL }, problem };
    }

    const withheld = await speech.end();
    if (!withheld) turn.sticker = reader.sticker;
    turn.asides = reader.asides;
    // Where no function was declared, a call that the model made up is not replayed to it.
    const replayed = prompt.form === "tools" ? response : { ...response, toolCalls: [] };
    return { decision, response: replayed, withheld, version, detail: reader.notes.join(" ") || undefined };
  } finally {
    speech.cancel();
  }
}

/**
 * Gives each model in turn one attempt and, if it broke the protocol, one corrective retry.
 * Once text has been released there are no more attempts.
 */
export async function ask(
  turn: TurnState,
  prompt: TurnPrompt,
  services: AskServices,
  question: Question,
): Promise<Answer | NoAnswer> {
  const [model, ...fallbacks] = question.models as [Model, ...Model[]];
  let result = await attempt(turn, services, model, question);
  if ("error" in result && result.problem && turn.spoken === "") {
    result = await attempt(turn, services, model, {
      ...question,
      prompt: prompt.corrected(question.prompt, result.problem),
    });
  }
  const fallBack = "error" in result && turn.spoken === "" && fallbacks.length > 0;
  return fallBack ? ask(turn, prompt, services, { ...question, models: fallbacks }) : result;
}
