import { GreenroomError } from "@greenroom/core";
import PQueue from "p-queue";

/** Slots for model calls, shared by every model that is given it. */
export interface ConcurrencyLimit {
  /** Waits for a slot and returns its release. An abort leaves the queue, or releases the slot. */
  acquire(purpose?: string, signal?: AbortSignal): Promise<() => void>;
}

const BACKGROUND = 0;

const priorityOf = (purpose = "worker") => (purpose === "turn" ? 2 : purpose === "worker" ? 1 : BACKGROUND);

/**
 * Allows `max` model calls at once. Turns are served first, then workers, then background tasks, which
 * never take the last free slot unless there is only one.
 */
export function concurrencyLimit(max: number): ConcurrencyLimit {
  if (!Number.isInteger(max) || max < 1) {
    throw new GreenroomError("invalid_options", {
      message: `A concurrency limit must be a whole number from 1 up, not ${String(max)}.`,
      hint: "Pass the number of requests that the service can take at once.",
    });
  }
  const slots = new PQueue({ concurrency: max });
  // Background tasks line up here, and the first of them watches for two free slots.
  const background = new PQueue({ concurrency: 1 });
  const slotFreed = () => new Promise((wake) => slots.addEventListener("next", wake, { once: true }));

  return {
    acquire: (purpose, signal) =>
      new Promise((grant, refuse) => {
        const priority = priorityOf(purpose);
        const hold = () => new Promise<void>((release) => grant(() => release()));
        const take = () => void slots.add(hold, { priority, signal }).catch(refuse);
        if (priority > BACKGROUND || max === 1) return take();
        const takeSpare = async () => {
          while (slots.pending >= max - 1 && !signal?.aborted) await slotFreed();
          take();
        };
        background.add(takeSpare, { signal }).catch(refuse);
      }),
  };
}
