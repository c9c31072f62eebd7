import { type Clock, GreenroomError } from "@greenroom/core";

/** A timer that can be paused, as while a request waits in the host's own queue for a model. */
export class Countdown {
  readonly #clock: Clock;
  readonly #onExpired: () => void;
  #endsAt = Number.POSITIVE_INFINITY;
  #pausedAt: number | undefined;
  #cancel: (() => void) | undefined;
  #isStopped = false;

  constructor(clock: Clock, onExpired: () => void) {
    this.#clock = clock;
    this.#onExpired = onExpired;
  }

  get leftMs(): number {
    return Math.max(0, this.#endsAt - (this.#pausedAt ?? this.#clock.now()));
  }

  /** Counts down from `ms`, whatever was left. */
  start(ms: number): void {
    this.#cancel?.();
    this.#pausedAt = undefined;
    this.#endsAt = this.#clock.now() + ms;
    if (!this.#isStopped && Number.isFinite(ms)) this.#cancel = this.#clock.after(ms, this.#onExpired);
  }

  pause(): void {
    this.#cancel?.();
    this.#pausedAt ??= this.#clock.now();
  }

  resume(): void {
    this.start(this.leftMs);
  }

  /** Final: a later `start` or `resume` sets no timer. */
  stop(): void {
    this.#cancel?.();
    this.#isStopped = true;
  }
}

export type Deadline = {
  readonly clock: Clock;
  /** May be `Infinity`. */
  readonly ms: number;
  readonly signal?: AbortSignal;
} & (
  | {
      /** Names the work in the `timeout` error's message. */
      readonly what: string;
    }
  | {
      /** Makes the error, where the usual message will not do. */
      readonly error: () => GreenroomError;
    }
);

function timeoutError(deadline: Deadline): GreenroomError {
  if ("error" in deadline) return deadline.error();
  const message = `${deadline.what} took more than ${deadline.ms} ms.`;
  return new GreenroomError("timeout", { message, hint: "Make it return sooner." });
}

/** Settles as `work` does, unless the time is up or `deadline.signal` aborts first. Then `onLate` is called too. */
export function within<Result>(
  deadline: Deadline,
  work: (countdown: Countdown) => Result | PromiseLike<Result>,
  onLate?: (reason: unknown) => void,
): Promise<Result> {
  const { clock, ms, signal } = deadline;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = () => {
      countdown.stop();
      signal?.removeEventListener("abort", onAbort);
    };
    const fail = (error: unknown) => {
      stop();
      reject(error);
    };
    const giveUp = (reason: unknown) => {
      fail(reason);
      onLate?.(reason);
    };
    const onAbort = () => giveUp(signal?.reason);
    const countdown = new Countdown(clock, () => giveUp(timeoutError(deadline)));
    countdown.start(ms);
    signal?.addEventListener("abort", onAbort);
    try {
      Promise.resolve(work(countdown)).then((result) => {
        stop();
        resolve(result);
      }, fail);
    } catch (error) {
      fail(error);
    }
  });
}

/**
 * Runs code that may hang. When the time is up or `deadline.signal` aborts, the signal given to `work` aborts and
 * the promise rejects at once, even if `work` ignores its signal.
 */
export function withDeadline<Result>(
  work: (signal: AbortSignal, countdown: Countdown) => Result | PromiseLike<Result>,
  deadline: Deadline,
): Promise<Result> {
  const controller = new AbortController();
  return within(
    deadline,
    (countdown) => work(controller.signal, countdown),
    (reason) => controller.abort(reason),
  );
}
