import { type CharacterEvents, type ErrorInfo, GreenroomError, toError } from "@greenroom/core";
import { EventEmitter } from "eventemitter3";

type Name = keyof CharacterEvents;

const NAMES = Object.keys({
  "lines.stored": true,
  "lines.changed": true,
  "turn.started": true,
  "turn.streamed": true,
  "turn.ended": true,
  "turn.failed": true,
  "turns.stopped": true,
  "reply.committed": true,
  "action.recorded": true,
  "request.opened": true,
  "room.changed": true,
  "room.waiting": true,
  "staff.requested": true,
  "owner.added": true,
  "delivery.failed": true,
  "spending.refused": true,
  "background.failed": true,
  "worker.started": true,
  "worker.ended": true,
  "tool.started": true,
  "tool.progressed": true,
  "tool.ended": true,
} satisfies Record<Name, true>);

export const errorInfo = (thrown: unknown): ErrorInfo =>
  toError(thrown, "internal_error", "This is a fault in Greenroom or in code that it was given.").toJSON();

/** A character's events. A listener that throws cannot disturb a turn. */
export class Events {
  readonly #emitter = new EventEmitter();

  on<Event extends Name>(name: Event, listener: (event: CharacterEvents[Event]) => unknown): () => void {
    const isKnown = NAMES.includes(name);
    if (!isKnown || typeof listener !== "function") {
      throw new GreenroomError("invalid_input", {
        message: isKnown ? `The listener for "${name}" is not a function.` : `There is no event "${name}".`,
        hint: `Call on(name, listener) with one of ${NAMES.join(", ")}.`,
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
