import { checkOptions, type Model, type ModelRequest } from "@greenroom/core";
import * as z from "zod";
import { type ChatOptions, chatShape, createChatModel } from "../chat/chat-model.ts";
import { AUTO_TOOL_CHOICE, type Concessions } from "../chat/concessions.ts";
import { readError } from "../service/error-body.ts";
import { BadResponse, malformed } from "../service/failure.ts";
import { CONCESSIONS, MAX_COMPLETION_TOKENS, NO_STREAM_OPTIONS } from "./concessions.ts";
import { type Connection, type ConnectionOptions, connectionShape, createConnection } from "./connection.ts";
import { toWireMessages } from "./messages.ts";
import { createResponseReader } from "./response.ts";
import type { WireChunk } from "./wire.ts";

export interface OpenaiModelOptions extends ConnectionOptions, ChatOptions {}

function settings(
  { tools, toolChoice, maxTokens }: ModelRequest,
  options: OpenaiModelOptions,
  made: Concessions,
) {
  const refusedChoice = toolChoice === "required" && made.has(AUTO_TOOL_CHOICE);
  const renamed = made.has(MAX_COMPLETION_TOKENS) || options.body?.max_completion_tokens !== undefined;
  return {
    temperature: options.temperature,
    [renamed ? "max_completion_tokens" : "max_tokens"]: maxTokens,
    stream_options: made.has(NO_STREAM_OPTIONS) ? undefined : { include_usage: true },
    ...options.body,
    ...(tools?.length && { tools, tool_choice: refusedChoice ? "auto" : toolChoice }),
  };
}

/** A service that ignores `stream` sends one JSON body, which reads as a single chunk. */
function wholeResponse(text: string): WireChunk {
  const body = JSON.parse(text);
  const choice = body.choices?.[0];
  if (choice && !body.error)
    return { ...body, choices: [{ ...choice, finish_reason: choice.finish_reason || "stop" }] };
  const failure = readError(body);
  throw failure.detail ? new BadResponse(failure) : malformed("It holds no choices.");
}

async function chunksOf(response: Response, { events }: Connection) {
  if (!response.headers.get("content-type")?.includes("json")) return events<WireChunk>(response);
  const text = await response.text();
  // Some gateways label a stream as JSON.
  return /^\s*[{[]/.test(text) ? [wholeResponse(text)] : events<WireChunk>(new Response(text));
}

/** A chat model at any service that speaks OpenAI's chat completions API. */
export function openaiModel(given: OpenaiModelOptions): Model {
  const options = checkOptions("openaiModel", z.strictObject({ ...connectionShape, ...chatShape }), given);
  const { model } = options;
  const service = createConnection(options);
  // One gateway serves many vendors, so a signature is good for one model only.
  const author = `${service.root} ${model}`;
  return createChatModel<WireChunk>(
    {
      provider: service.host,
      name: model,
      service,
      concessions: CONCESSIONS,
      async open(request, made) {
        const messages = toWireMessages(request.messages, author, made);
        const body = { ...settings(request, options, made), model, messages, stream: true };
        const response = await service.post("/chat/completions", body, request.signal);
        return { chunks: await chunksOf(response, service), reader: createResponseReader(author) };
      },
    },
    options,
  );
}
