import { setTimeout as sleep } from "node:timers/promises";
import { isBusy } from "./errors.ts";

export const LOCK_TIMEOUT_MS = 10_000;
/** A process that waits for a lock tries at least this often. */
export const LONGEST_PAUSE_MS = 5;

/** Waits between tries for a lock. Random, so that waiting processes do not keep step. */
export const pause = (tries: number): Promise<void> =>
  sleep(1 + Math.random() * Math.min(tries, LONGEST_PAUSE_MS - 1));

/** Tries again while a lock is in the way, for up to `timeoutMs`. */
export async function patiently<Result>(timeoutMs: number, attempt: () => Result): Promise<Awaited<Result>> {
  let giveUpAt: number | undefined;
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (thrown) {
      giveUpAt ??= performance.now() + timeoutMs;
      if (!isBusy(thrown) || performance.now() >= giveUpAt) throw thrown;
    }
    await pause(tries);
  }
}
