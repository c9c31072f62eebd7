import type { ModelPart } from "@greenroom/core";
import type { EventSourceMessage, EventSourceParser } from "eventsource-parser";
import type { OpenResponse, ResponseReader } from "../chat/tries.ts";
import { readError } from "../service/error-body.ts";
import { BadResponse } from "../service/failure.ts";
import { wholeText } from "./connection.ts";
import type { TextResponse } from "./dispatch.ts";

type Sse = typeof import("eventsource-parser");
/** Loaded with the first response, to keep this module quick to import. */
let sse: Sse | undefined;

/** Reads server-sent events of JSON. Deltas that arrive together make one part, so later stages run once for them. */
class EventStreamReader<Event> implements ResponseReader<string> {
  isDone = false;
  readonly #reader: ResponseReader<Event>;
  readonly #parser: EventSourceParser;
  #parts: ModelPart[] = [];
  /** Kept for `end`, so that the parts before it are not lost. */
  #failure: unknown;

  constructor({ createParser }: Sse, reader: ResponseReader<Event>) {
    this.#parser = createParser({ onEvent: (message) => this.#onEvent(message) });
    this.#reader = reader;
  }

  read(text: string): ModelPart[] {
    this.#parts = [];
    try {
      this.#parser.feed(text);
    } catch (thrown) {
      this.#failure = thrown;
      this.isDone = true;
    }
    return this.#parts;
  }

  end(): ModelPart[] {
    if (this.#failure) throw this.#failure;
    // Some servers leave out the blank line after their last event. If that is only half of one, the stream was
    // cut, and the reader knows whether the reply was whole by then.
    const last = this.isDone ? [] : this.read("\n\n");
    if (this.#failure && !(this.#failure instanceof SyntaxError)) throw this.#failure;
    return [...last, ...this.#reader.end()];
  }

  #onEvent({ event, data }: EventSourceMessage): void {
    this.isDone ||= data === "[DONE]";
    if (this.isDone || !data) return;
    const json = JSON.parse(data);
    if (json?.error || event === "error") throw new BadResponse(readError(json?.error ?? json));
    for (const part of this.#reader.read(json)) this.#add(part);
  }

  #add(part: ModelPart): void {
    const parts = this.#parts;
    const last = parts.at(-1);
    if ((part.type === "text" || part.type === "reasoning") && last?.type === part.type)
      parts[parts.length - 1] = { type: part.type, text: last.text + part.text };
    else parts.push(part);
  }
}

/** Gives `reader` a response's events. A service that ignores `stream` sends one body, which `whole` reads as one. */
export async function readEvents<Body, Event>(
  response: TextResponse,
  reader: ResponseReader<Event>,
  whole: (body: Body) => Event,
): Promise<OpenResponse> {
  sse ??= await import("eventsource-parser");
  if (!response.headers.get("content-type")?.includes("json"))
    return { chunks: response.text, reader: new EventStreamReader(sse, reader) };
  const text = (await wholeText(response)).trimStart();
  if (/^[{[]/.test(text)) return { chunks: [whole(JSON.parse(text))], reader };
  // Some gateways label a stream as JSON.
  return { chunks: [text], reader: new EventStreamReader(sse, reader) };
}
