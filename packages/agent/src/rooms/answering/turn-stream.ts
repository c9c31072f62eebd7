import { check, type Outcome, type Turn, type TurnEvent } from "@greenroom/core";
import * as z from "zod";

type Interrupt = (heard: string | undefined) => Promise<void>;

interface Reader {
  readonly position: number;
  resolve(result: IteratorResult<TurnEvent>): void;
}

const interruptSchema = z.object({ heard: z.string().optional() }).default({});

/** The `Turn` that a caller holds. The room pushes into it synchronously, so nothing waits for a slow reader. */
export class TurnStream implements Turn {
  readonly accepted: Promise<boolean>;
  readonly outcome: Promise<Outcome>;
  /** Set once the caller has asked for it to stop. */
  interrupted = false;
  /** Set if that was by its signal, which also stops running tools. */
  aborted = false;
  /** How the turn ended, once it has. */
  ended: Outcome | undefined;
  /** The character's line that the turn left in history. */
  messageId: string | undefined;
  replyId: string | undefined;
  requesterMayAnswer: Turn["requesterMayAnswer"];
  /** Some of a reply has been pushed. */
  hasText = false;
  onInterrupt: Interrupt | undefined;
  readonly accept: (stored: boolean) => void;
  readonly #resolve: (outcome: Outcome) => void;
  readonly #events: TurnEvent[] = [];
  /** The readers that are waiting for an event, or for the end. */
  readonly #waiting: Reader[] = [];
  #unlisten: (() => void) | undefined;

  constructor(signal?: AbortSignal) {
    ({ promise: this.accepted, resolve: this.accept } = Promise.withResolvers<boolean>());
    ({ promise: this.outcome, resolve: this.#resolve } = Promise.withResolvers<Outcome>());
    if (!signal) return;
    const onAbort = () => {
      this.aborted = true;
      this.interrupt().catch(() => {});
    };
    this.interrupted = this.aborted = signal.aborted;
    signal.addEventListener("abort", onAbort);
    this.#unlisten = () => signal.removeEventListener("abort", onAbort);
  }

  /** A deferred turn has ended, but its answer is still to come. */
  get unanswered(): boolean {
    return !this.ended || this.ended.status === "deferred";
  }

  async interrupt(options?: { heard?: string }): Promise<void> {
    const hint = "Pass nothing, or { heard } with the text that got through.";
    const { heard } = check(interruptSchema, options, { what: "options for interrupt", hint });
    this.interrupted = true;
    await (this.onInterrupt ? this.onInterrupt(heard) : this.outcome);
  }

  push(event: TurnEvent): void {
    if (this.ended) return;
    this.hasText ||= event.type === "text";
    this.#events.push(event);
    this.#wake();
  }

  end(outcome: Outcome): void {
    if (this.ended) return;
    this.replyId = this.messageId ?? this.replyId;
    // A reply made by another process arrives in one piece.
    if (outcome.status === "replied" && !this.hasText && outcome.text) {
      const { text, citations } = outcome;
      this.push({ type: "text", text, ...(citations.length > 0 && { citations }) });
    }
    this.ended = outcome;
    this.#unlisten?.();
    this.accept(false);
    this.#resolve(outcome);
    this.#wake();
  }

  [Symbol.asyncIterator](): AsyncIterator<TurnEvent> {
    let position = 0;
    return { next: () => new Promise((resolve) => this.#read({ position: position++, resolve })) };
  }

  #read(reader: Reader): void {
    const value = this.#events[reader.position];
    if (value) reader.resolve({ value, done: false });
    else if (this.ended) reader.resolve({ value: undefined, done: true });
    else this.#waiting.push(reader);
  }

  #wake(): void {
    for (let left = this.#waiting.length; left > 0; left--) this.#read(this.#waiting.shift() as Reader);
  }
}
