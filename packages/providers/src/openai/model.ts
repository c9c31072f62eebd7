import { checkOptions, type Model, type ModelRequest } from "@greenroom/core";
import * as z from "zod";
import { gptVersion, markedBlocks, markStyleOf } from "../chat/cache-marks.ts";
import { type ChatOptions, chatShape, createChatModel } from "../chat/chat-model.ts";
import { type Concessions, NO_CACHE_MARKS } from "../chat/concessions.ts";
import type { OpenResponse } from "../chat/tries.ts";
import {
  CONCESSIONS,
  MAX_COMPLETION_TOKENS,
  NO_STREAM_OPTIONS,
  RESPONSES_API,
  TOOLS_WITHOUT_REASONING,
} from "./concessions.ts";
import { type ConnectionOptions, connectionShape, createConnection } from "./connection.ts";
import { readEvents } from "./events.ts";
import { grammarFields, isLlamaCpp, NO_GRAMMAR, rulesOutGrammar } from "./grammar.ts";
import { toWireMessages } from "./messages.ts";
import { createResponseReader, wholeCompletion } from "./response.ts";
import { responseFormat } from "./response-format.ts";
import { createEventReader, wholeResponseEvent } from "./responses-reader.ts";
import { responsesFields } from "./responses-request.ts";

/** Options of {@link openaiModel}: which model, where it is served, and how it is asked. */
export interface OpenaiModelOptions extends ConnectionOptions, ChatOptions {
  /**
   * Chat completions or the Responses API. Default: `"responses"` for OpenAI's own reasoning models, and
   * otherwise `"chat"` until the service asks for the other.
   */
  readonly api?: "chat" | "responses" | undefined;
  /**
   * Whether to send a request's grammar, as llama.cpp takes it. Default: once the server says that it is llama.cpp.
   * Set it behind a proxy that hides the `Server` header. None is sent if `body` asks for thinking or has a format
   * of its own.
   */
  readonly grammar?: boolean | undefined;
}

const shape = {
  ...connectionShape,
  ...chatShape,
  api: z.enum(["chat", "responses"]).optional(),
  grammar: z.boolean().optional(),
};

/** A `body` with one of these was written for chat completions, and the Responses API would refuse it. */
const CHAT_FIELDS =
  /^(audio|(frequency|presence)_penalty|logit_bias|logprobs|max_tokens|modalities|n|prediction|response_format|seed|stop|verbosity|web_search_options)$/;

/** OpenAI's reasoning models keep their reasoning between tool calls only in the Responses API. */
const prefersResponses = ({ model, body = {} }: OpenaiModelOptions, host: string) =>
  /(^|\.)api\.openai\.com$/.test(host) &&
  (gptVersion(model) >= 5 || /^o\d/.test(model)) &&
  !/search|audio/.test(model) &&
  !Object.keys(body).some((field) => CHAT_FIELDS.test(field));

function chatFields(
  { tools, toolChoice, maxTokens, responseSchema }: ModelRequest,
  { body }: OpenaiModelOptions,
  made: Concessions,
) {
  const renamed = made.has(MAX_COMPLETION_TOKENS) || body?.max_completion_tokens !== undefined;
  const withoutReasoning = made.has(TOOLS_WITHOUT_REASONING) && { reasoning_effort: "none" };
  return {
    [renamed ? "max_completion_tokens" : "max_tokens"]: maxTokens,
    stream_options: made.has(NO_STREAM_OPTIONS) ? undefined : { include_usage: true },
    ...body,
    ...(responseSchema && {
      response_format: { type: "json_schema", json_schema: responseFormat(responseSchema) },
    }),
    ...(tools?.length && { tools, tool_choice: toolChoice, ...withoutReasoning }),
  };
}

/**
 * A chat model at any service that speaks OpenAI's chat completions or Responses API.
 *
 * @example
 * ```ts
 * import { openaiModel } from "greenroom/openai";
 *
 * const hosted = openaiModel({ model: "gpt-4.1-mini", apiKey: process.env.OPENAI_API_KEY });
 * const local = openaiModel({ model: "local", baseURL: "http://127.0.0.1:8080/v1" });
 * ```
 */
export function openaiModel(given: OpenaiModelOptions): Model {
  const options = checkOptions("openaiModel", z.strictObject(shape), given);
  const { model, body, temperature, cacheMarks = markStyleOf(model) } = options;
  const service = createConnection(options);
  const api = options.api ?? (prefersResponses(options, service.host) ? "responses" : "chat");
  const usesResponses = (made: Concessions) => api === "responses" || made.has(RESPONSES_API);
  // One gateway serves many vendors, so a signature is good for one model only.
  const author = `${service.root} ${model}`;
  let takesGrammar = options.grammar ?? (rulesOutGrammar(body) ? false : undefined);

  const marksFor = (made: Concessions) => !made.has(NO_CACHE_MARKS) && cacheMarks;

  function post(path: string, fields: object, { signal }: ModelRequest, made: Concessions) {
    // OpenAI's own mark would go after the changing tail, and pay to cache what is never read.
    const explicit = marksFor(made) === "openai" && {
      prompt_cache_options: { mode: "explicit", ...Object(body?.prompt_cache_options) },
    };
    return service.stream(path, { temperature, ...fields, ...explicit, model, stream: true }, signal);
  }

  async function openChat(request: ModelRequest, made: Concessions): Promise<OpenResponse> {
    const sendsGrammar = takesGrammar === true;
    const fields = {
      ...chatFields(request, options, made),
      ...(sendsGrammar && grammarFields(request, body)),
      messages: toWireMessages(request, { author, made, marks: marksFor(made) }),
    };
    const response = await post("/chat/completions", fields, request, made);
    takesGrammar ??= isLlamaCpp(response);
    if (request.grammar && takesGrammar && !sendsGrammar) {
      await response.cancel();
      return openChat(request, made);
    }
    return readEvents(response, createResponseReader(author, request.maxTokens), wholeCompletion);
  }

  async function openResponses(request: ModelRequest, made: Concessions): Promise<OpenResponse> {
    const blocks = marksFor(made) === "openai" ? markedBlocks(request, "openai") : undefined;
    const target = { author: `${author} responses`, made, blocks, body };
    const response = await post("/responses", responsesFields(request, target), request, made);
    return readEvents(response, createEventReader(target.author), wholeResponseEvent);
  }

  return createChatModel(
    {
      provider: service.host,
      name: model,
      service,
      concessions: [
        ...(cacheMarks ? [NO_CACHE_MARKS] : []),
        ...(body?.reasoning_effort === undefined ? [TOOLS_WITHOUT_REASONING] : []),
        ...(options.api ? [] : [RESPONSES_API]),
        NO_GRAMMAR,
        ...CONCESSIONS,
      ],
      takesGrammar: (made) => !usesResponses(made) && !made.has(NO_GRAMMAR) && takesGrammar,
      open: (request, made) => (usesResponses(made) ? openResponses : openChat)(request, made),
    },
    options,
  );
}
