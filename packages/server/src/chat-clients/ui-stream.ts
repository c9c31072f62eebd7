import type { ErrorInfo, OpenRequest, Outcome, RoomFile, Turn, TurnEvent } from "@greenroom/core";
import { viewError } from "../access/views.ts";
import { eventStream, SSE_DONE, sseEvent } from "../http/event-stream.ts";
import { joinedEvents } from "../rooms/turn-response.ts";

export interface UIMessageOptions {
  /** For a turn from `resume`: the request as it was stored, and the answer. Its tool part gets the result. */
  readonly answered?: { readonly request: OpenRequest; readonly approved: boolean };
  /** Where the client can fetch a file that the reply hands over. Without it, files are left out. */
  fileUrl?(file: RoomFile): string;
  /** What the client is told of a failure. By default, nothing that a provider, tool or store said. */
  describeError?(error: ErrorInfo): string;
}

type Chunk = { readonly type: string } & Record<string, unknown>;

export const sentenceOf = ({ message, hint }: ErrorInfo): string => `${message} ${hint}`;

function requestChunks(request: OpenRequest): Chunk[] {
  const { id, roomId: _roomId, ...shown } = request;
  if (request.kind === "input") return [{ type: "data-request", id, data: { id, ...shown } }];
  const { tool: toolName, input, description, repeat } = request;
  const title = repeat ? `${description} (An earlier attempt may already have taken effect.)` : description;
  return [
    { type: "tool-input-available", toolCallId: id, toolName, input, title, dynamic: true },
    { type: "tool-approval-request", toolCallId: id, approvalId: id },
  ];
}

function outcomeChunks(outcome: Outcome, { fileUrl, describeError }: UIMessageOptions): Chunk[] {
  if (outcome.status === "waiting") return requestChunks(outcome.request);
  if (outcome.status === "failed")
    return [
      { type: "error", errorText: describeError?.(outcome.error) ?? sentenceOf(viewError(outcome.error)) },
    ];
  if (outcome.status !== "replied") return [{ type: "data-outcome", data: outcome, transient: true }];
  const sources = outcome.citations.map(({ id: sourceId, title, url }) =>
    url
      ? { type: "source-url", sourceId, title, url }
      : { type: "source-document", sourceId, title, mediaType: "text/plain" },
  );
  const files = fileUrl
    ? outcome.artifacts.map((file) => ({ type: "file", url: fileUrl(file), mediaType: file.mediaType }))
    : [];
  return [...sources, ...files];
}

/** Settles the tool part that was waiting for approval. The tool's own output stays on the server. */
function resultChunk({ id: toolCallId }: OpenRequest, status: string): Chunk {
  if (status === "denied") return { type: "tool-output-denied", toolCallId };
  if (status === "completed")
    return { type: "tool-output-available", toolCallId, output: { status }, dynamic: true };
  const errorText = status === "failed" ? "It failed." : "It is not known whether this took effect.";
  return { type: "tool-output-error", toolCallId, errorText, dynamic: true };
}

/** Passes a resumed turn's events on, after the result of the call that it approved or declined. */
async function* afterResult(
  turn: Turn,
  answered: UIMessageOptions["answered"],
): AsyncGenerator<TurnEvent | Chunk[]> {
  let open = answered?.request.kind === "approval" ? answered.request : undefined;
  for await (const event of joinedEvents(turn)) {
    if (open && (!answered?.approved || event.type === "tool.ended" || event.type === "worker.ended")) {
      const status = event.type === "tool.ended" ? event.status : "failed";
      yield [resultChunk(open, answered?.approved ? status : "denied"), { type: "start-step" }];
      open = undefined;
    }
    if (!open) yield event;
  }
  // Left unsettled, the part would make the client send its answer again for ever.
  if (open)
    yield [resultChunk(open, answered?.approved ? "outcome_unknown" : "denied"), { type: "start-step" }];
}

async function* uiEvents(turn: Turn, options: UIMessageOptions): AsyncGenerator<string> {
  const write = (...chunks: Chunk[]) => chunks.map((chunk) => sseEvent(chunk)).join("");
  const id = "speech";
  let speaking = false;
  yield write(
    { type: "start" },
    ...(options.answered?.request.kind === "approval" ? [] : [{ type: "start-step" }]),
  );
  for await (const event of afterResult(turn, options.answered)) {
    if (Array.isArray(event)) yield write(...event);
    else if (event.type === "text") {
      yield write(...(speaking ? [] : [{ type: "text-start", id }]), {
        type: "text-delta",
        id,
        delta: event.text,
      });
      speaking = true;
    } else if (event.type === "cue" || "runId" in event)
      yield write({ type: event.type === "cue" ? "data-cue" : "data-work", data: event, transient: true });
  }
  const outcome = await turn.outcome;
  const finishReason = { waiting: "tool-calls", failed: "error" }[outcome.status as string] ?? "stop";
  const closing = [
    ...outcomeChunks(outcome, options),
    { type: "finish-step" },
    { type: "finish", finishReason },
  ];
  yield write(...(speaking ? [{ type: "text-end", id }] : []), ...closing) + SSE_DONE;
}

/** A turn as the stream that the AI SDK's `useChat` reads. The turn goes on if the client leaves. */
export const uiMessageResponse = (turn: Turn, options: UIMessageOptions = {}): Response =>
  eventStream(uiEvents(turn, options), { headers: { "x-vercel-ai-ui-message-stream": "v1" } });
