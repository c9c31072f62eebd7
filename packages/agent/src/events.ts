import { type CharacterEvents, type ErrorInfo, GreenroomError, toError } from "@greenroom/core";
import { EventEmitter } from "eventemitter3";

type Name = keyof CharacterEvents;

export const errorInfo = (thrown: unknown): ErrorInfo =>
  toError(thrown, "internal_error", "This is a fault in Greenroom or in code that it was given.").toJSON();

/** A character's events. A listener that throws cannot disturb a turn. */
export class Events {
  readonly #emitter = new EventEmitter();

  on<Event extends Name>(name: Event, listener: (event: CharacterEvents[Event]) => unknown): () => void {
    if (typeof listener !== "function") {
      throw new GreenroomError("invalid_input", {
        message: `The listener for "${name}" is not a function.`,
        hint: "Call on(name, listener).",
      });
    }
    const onError = (error: unknown) =>
      name === "background.failed" ? console.error(error) : this.failed(error);
    const guarded = (event: CharacterEvents[Event]) => {
      try {
        const result = listener(event);
        if (result instanceof Promise) result.catch(onError);
      } catch (error) {
        onError(error);
      }
    };
    this.#emitter.on(name, guarded);
    return () => void this.#emitter.off(name, guarded);
  }

  hasListener(name: Name): boolean {
    return this.#emitter.listenerCount(name) > 0;
  }

  emit<Event extends Name>(name: Event, event: CharacterEvents[Event]): void {
    this.#emitter.emit(name, event);
  }

  /** For a failure that no caller will see. With no listener it goes to the console rather than nowhere. */
  alert<Event extends Name & `${string}.${"failed" | "refused"}`>(
    name: Event,
    event: CharacterEvents[Event],
  ): void {
    if (this.#emitter.emit(name, event)) return;
    const { code, message, hint } = event.error;
    console.error(`[greenroom] ${name} (${code}): ${message} ${hint}`);
  }

  readonly failed = (thrown: unknown): void => this.alert("background.failed", { error: errorInfo(thrown) });
}
