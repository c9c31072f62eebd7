import { check, type Outcome, type Turn, type TurnEvent } from "@greenroom/core";
import * as z from "zod";

type Interrupt = (heard: string | undefined) => Promise<void>;

const END = { value: undefined, done: true } as const;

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
  #accept: ((stored: boolean) => void) | undefined;
  readonly #resolve: (outcome: Outcome) => void;
  readonly #events: TurnEvent[] = [];
  /** Set while a reader waits for the next event, or for the end. */
  #next: Promise<IteratorResult<TurnEvent>> | undefined;
  #resolveNext: ((result: IteratorResult<TurnEvent>) => void) | undefined;
  #unlisten: (() => void) | undefined;

  constructor(signal?: AbortSignal) {
    ({ promise: this.accepted, resolve: this.#accept } = Promise.withResolvers<boolean>());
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

  /** Only the first call counts. */
  accept(stored: boolean): void {
    this.#accept?.(stored);
    this.#accept = undefined;
  }

  push(event: TurnEvent): void {
    if (this.ended) return;
    this.hasText ||= event.type === "text";
    this.#events.push(event);
    this.#wake({ value: event, done: false });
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
    this.#wake(END);
  }

  [Symbol.asyncIterator](): AsyncIterator<TurnEvent> {
    let position = 0;
    return { next: () => this.#read(position++) };
  }

  #read(position: number): Promise<IteratorResult<TurnEvent>> {
    const value = this.#events[position];
    if (value) return Promise.resolve({ value, done: false });
    if (this.ended) return Promise.resolve(END);
    this.#next ??= new Promise((resolve) => {
      this.#resolveNext = resolve;
    });
    return position === this.#events.length ? this.#next : this.#next.then(() => this.#read(position));
  }

  #wake(result: IteratorResult<TurnEvent>): void {
    this.#resolveNext?.(result);
    this.#next = this.#resolveNext = undefined;
  }
}
