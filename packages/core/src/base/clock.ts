/** The source of time and timers. Inject your own to control time in tests. */
export interface Clock {
  /** Milliseconds since the Unix epoch. */
  now(): number;
  /** Calls back once, and returns its undo. A `background` timer does not keep the process alive. */
  after(delayMs: number, callback: () => void, options?: { background?: boolean }): () => void;
}

/** A uniform number in [0, 1), like `Math.random`. */
export type Random = () => number;

/** The real time and real timers. It is the default wherever a {@link Clock} is taken. */
export const systemClock: Clock = {
  now: () => Date.now(),
  after(delayMs, callback, options) {
    const timer = setTimeout(callback, Math.max(0, delayMs));
    // Browsers return a number, which has no `unref`.
    if (options?.background) timer.unref?.();
    return () => {
      // Node then keeps its list of the timers with this delay, which costs more to make again than a timer does.
      timer.unref?.();
      clearTimeout(timer);
    };
  },
};

/** Resolves after `delayMs`, or at once when `signal` aborts. Never rejects. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  if (delayMs <= 0 || signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const wake = () => {
      cancel();
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const cancel = clock.after(delayMs, wake);
    signal?.addEventListener("abort", wake);
  });
}
