import type { ModelRequest } from "@greenroom/core";
import type { Concession } from "../chat/concessions.ts";
import { refusedWith } from "../service/failure.ts";
import type { TextResponse } from "./dispatch.ts";

const refusedGrammar = refusedWith(/grammar|failed to parse input|does not match the expected/i);

export const NO_GRAMMAR: Concession = {
  warning: "The server could not answer under a grammar, so it gets none.",
  answers: (failure, request) => request.grammar !== undefined && refusedGrammar(failure),
  change: (request) => ({ ...request, grammar: undefined }),
};

export const isLlamaCpp = ({ headers }: TextResponse) => headers.get("server") === "llama.cpp";

type Body = Readonly<Record<string, unknown>>;

/** Whether the user's own fields shape the answer or ask for thinking, which a grammar would overrule. */
export const rulesOutGrammar = (body: Body = {}) =>
  Boolean(body.grammar ?? body.json_schema ?? body.response_format) ||
  Object(body.chat_template_kwargs).enable_thinking === true ||
  (body.reasoning_effort ?? "none") !== "none";

/**
 * llama.cpp applies a grammar from the first token, so the model cannot think first. Templates that can are told
 * to skip thinking. Others open a think block anyway, and the server would report the whole answer as reasoning.
 */
export const grammarFields = ({ grammar }: ModelRequest, body: Body = {}) =>
  grammar && {
    grammar: grammar(),
    reasoning_format: "none",
    chat_template_kwargs: { ...Object(body.chat_template_kwargs), enable_thinking: false },
  };
