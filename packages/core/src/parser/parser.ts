import { validateDecision } from "../actions/decision.ts";
import type { DecisionFrame } from "../actions/frame.ts";
import { specOf } from "../actions/table.ts";
import { readAttributes } from "./attributes.ts";
import { Body, OVERLONG } from "./body.ts";
import { type ParserEvent, parseError } from "./events.ts";
import { Scanner, type Sink } from "./scanner.ts";
import type { Markup } from "./vocabulary.ts";

export interface TagParserOptions {
  /** With a frame, a header that is legal in it must come first. Without one, the answer is speech alone. */
  readonly frame?: DecisionFrame;
  /**
   * Without a frame, an answer that starts with bare text is held to its end, because a later `</think>`
   * would show it to be reasoning. Set this to stream it, for a model that never writes reasoning that way.
   */
  readonly eager?: boolean;
  onEvent(event: ParserEvent): void;
}

export interface TagParser {
  push(chunk: string): void;
  /** Releases what was held, and reports an answer that is incomplete. */
  end(): void;
}

const NO_HEADER =
  'The answer must start with a whole <decision action="..."/> header, with nothing before it.';

/** Decides where the speech starts, and lets nothing out before that. */
class Answer implements Sink {
  readonly #options: TagParserOptions;
  /** `unsure`: it began with prose, which is reasoning if a closer follows. */
  #stage: "opening" | "unsure" | "speech" | "done";
  #held: ParserEvent[] = [];
  #body: Body;

  constructor(options: TagParserOptions) {
    this.#options = options;
    this.#stage = options.eager && !options.frame ? "speech" : "opening";
    this.#body = this.#createBody();
  }

  get isDone(): boolean {
    return this.#stage === "done";
  }

  text(text: string): void {
    if (this.#stage === "opening" && text.trim()) this.#stage = "unsure";
    if (this.#stage === "speech" || !this.#options.frame) this.#body.text(text);
  }

  markup(markup: Markup): boolean {
    const { frame } = this.#options;
    if (this.#stage === "done") return false;
    if (this.#stage === "speech") this.#body.markup(markup);
    else if (markup.kind === "reasoning") this.#reasoning(markup);
    else if (frame) this.#beforeHeader(markup, frame);
    else {
      if (this.#stage === "opening" && (markup.kind === "say" || markup.kind === "decision")) this.#speak();
      this.#body.markup(markup);
    }
    return true;
  }

  end(): void {
    if (this.#stage === "done") return;
    if (this.#stage !== "speech") {
      if (this.#options.frame) this.#held.push(parseError(NO_HEADER));
      this.#speak();
    }
    this.#body.end();
    this.#stage = "done";
  }

  #createBody(): Body {
    const onEvent = (event: ParserEvent) => {
      if (this.#stage === "speech") this.#emit(event);
      else if (this.#stage !== "done") this.#held.push(event);
    };
    const { frame } = this.#options;
    return new Body(onEvent, !frame || frame.capabilities.stickers === true);
  }

  #reasoning({ closing }: Markup): void {
    if (closing) {
      this.#held = [];
      this.#body = this.#createBody();
      this.#stage = "opening";
    }
    if (this.#stage === "opening" && !this.#options.frame) this.#speak();
  }

  #beforeHeader(markup: Markup, frame: DecisionFrame): void {
    if (markup.kind === "foreign") this.#body.markup(markup);
    else if (this.#stage === "unsure" || markup.closing) return;
    else if (markup.kind === "decision") this.#decide(markup, frame);
    else if (markup.kind === "overlong") this.#emit(parseError(OVERLONG));
    else this.#stage = "unsure";
  }

  #decide({ attributes }: Markup, frame: DecisionFrame): void {
    const result = validateDecision(readAttributes(attributes), frame);
    if (!result.ok) {
      this.#emit({ type: "error", status: "illegal_action", problem: result.problem });
      return;
    }
    this.#emit({ type: "decision", decision: result.decision });
    if (specOf(result.decision.action).speaks) this.#speak();
    else this.#stage = "done";
  }

  #speak(): void {
    this.#stage = "speech";
    for (const event of this.#held.splice(0)) this.#emit(event);
  }

  #emit(event: ParserEvent): void {
    if (event.type === "error") this.#stage = "done";
    this.#options.onEvent(event);
  }
}

/** Parses one answer of a model as it streams. The events are the same however the input is cut. */
export function createTagParser(options: TagParserOptions): TagParser {
  const answer = new Answer(options);
  const scanner = new Scanner(answer);
  return {
    push(chunk) {
      if (!answer.isDone) scanner.push(chunk);
    },
    end() {
      if (!answer.isDone) scanner.end();
      answer.end();
    },
  };
}
