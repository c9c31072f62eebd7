export const withTimeout = (signal: AbortSignal | undefined, timeoutMs: number): AbortSignal =>
  AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]);

/** Lets one holder in at a time, in order. Taking it resolves to the function that lets go. */
export function createLock(): (signal?: AbortSignal) => Promise<() => void> {
  let last: Promise<unknown> = Promise.resolve();
  return async (signal) => {
    signal?.throwIfAborted();
    const [before, held, gaveUp] = [last, Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    last = before.then(() => held.promise);
    const onAbort = () => gaveUp.resolve();
    signal?.addEventListener("abort", onAbort);
    await Promise.race([before, gaveUp.promise]);
    signal?.removeEventListener("abort", onAbort);
    if (!signal?.aborted) return held.resolve;
    held.resolve();
    throw signal.reason;
  };
}
