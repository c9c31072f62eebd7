import {
  createTagParser,
  type Decision,
  type DecisionFrame,
  type ParserEvent,
  specOf,
  type TagParser,
  validateDecision,
} from "@greenroom/core";
import type { ModelResponse } from "../models/call-model.ts";
import type { Form } from "../prompt/system.ts";
import type { Aside } from "../rooms/answering/replies.ts";
import type { Speech } from "./speech.ts";

/** A breach of the protocol. `problem` is written for the model. */
export interface Fault {
  readonly status: "parse_error" | "illegal_action";
  readonly problem: string;
}

/** After a header that ends the response we read on for the usage, but not through an invented conversation. */
const MOST_TRAILING_LENGTH = 200;

/** Reads one response in one form, passing its speech on as it comes. */
export class ResponseReader {
  decision: Decision | undefined;
  fault: Fault | undefined;
  sticker: string | undefined;
  readonly asides: Aside[] = [];
  /** What was discarded or changed on the way. */
  readonly notes: string[] = [];
  readonly #frame: DecisionFrame;
  readonly #speech: Speech;
  readonly #parser: TagParser | undefined;
  #trailingLength: number | undefined;

  constructor(form: Form, frame: DecisionFrame, speech: Speech) {
    this.#frame = frame;
    this.#speech = speech;
    if (form === "tools") return;
    this.#parser = createTagParser({
      frame: form === "tags" ? frame : undefined,
      onEvent: (event) => this.#onEvent(event),
    });
  }

  /** True once the rest of the response is of no use. */
  readonly push = (text: string): boolean => {
    if (this.#trailingLength !== undefined) {
      this.#trailingLength += text.length;
      return this.#trailingLength > MOST_TRAILING_LENGTH;
    }
    this.#parser?.push(text);
    return this.fault !== undefined;
  };

  end(response: ModelResponse): void {
    this.notes.push(...response.warnings);
    if (this.#parser) this.#parser.end();
    else this.#readCalls(response);
    const { finish } = response;
    if (finish === "length" || finish === "content-filter")
      this.notes.push(`The response was truncated (${finish}).`);
  }

  #onEvent(event: ParserEvent): void {
    switch (event.type) {
      case "text":
        this.#speech.push(event.text);
        break;
      case "cue":
        this.#speech.push({ emotion: event.emotion, gesture: event.gesture });
        break;
      case "decision":
        this.decision = event.decision;
        if (!specOf(event.decision.action).speaks) this.#trailingLength = 0;
        break;
      case "sticker":
        if (this.#frame.capabilities.stickers) this.sticker = event.sticker;
        break;
      case "mood":
      case "promise":
        this.asides.push(event);
        break;
      case "discarded":
        this.notes.push(`Discarded ${event.what}.`);
        break;
      case "error":
        this.fault = event;
    }
  }

  #readCalls({ toolCalls: [call, ...others] }: ModelResponse): void {
    this.notes.push(...others.map(({ name }) => `Discarded a further call to ${name}.`));
    if (!call) {
      this.fault = {
        status: "parse_error",
        problem: `It had no function call. Call one of: ${this.#frame.actions.join(", ")}.`,
      };
    } else if (typeof call.input !== "object" || Array.isArray(call.input)) {
      this.fault = {
        status: "illegal_action",
        problem: `The arguments of ${call.name} were not a JSON object.`,
      };
    } else {
      const result = validateDecision({ ...call.input, action: call.name }, this.#frame);
      if (result.ok) this.decision = result.decision;
      else this.fault = { status: "illegal_action", problem: result.problem };
    }
  }
}
