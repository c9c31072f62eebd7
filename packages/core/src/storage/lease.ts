import type { Clock } from "../base/index.ts";
import type { Presence, Store } from "./store.ts";

/** @limit Wait before a dead process's work is taken over */
export const LEASE_MS = 10_000;
/** How often a holder renews its lease. */
export const LEASE_RENEW_MS = 4_000;

/**
 * The right to work on a room, run or job. It lives in the record that it guards, and every commit is
 * conditional on that record's version, so a holder that was paused cannot write over its successor.
 */
export interface Lease {
  /** The character or runtime instance that holds it. */
  readonly holder: string;
  readonly process: string;
  /** Grows each time the lease is taken. */
  readonly fence: number;
  readonly expiresAt: number;
}

/** A lease that runs from now. To renew one, store a new one with the same `fence`. */
export const newLease = (
  { holder, store, clock }: { holder: string; store: Store; clock: Clock },
  fence: number,
): Lease => ({ holder, process: store.presence.process, fence, expiresAt: clock.now() + LEASE_MS });

/**
 * Calls `renew` often enough to keep a lease, until the returned function is called. `renew` handles its own
 * errors. With `background`, the renewals do not keep the process alive.
 */
export function keepRenewing(
  clock: Clock,
  renew: () => void,
  options?: { background?: boolean },
): () => void {
  const tick = () => {
    cancel = clock.after(LEASE_RENEW_MS, tick, options);
    renew();
  };
  let cancel = clock.after(LEASE_RENEW_MS, tick, options);
  return () => cancel();
}

/** Whether `lease` may be taken from its holder. */
export async function isAbandoned(lease: Lease, now: number, presence: Presence): Promise<boolean> {
  return (
    lease.expiresAt <= now || (lease.process !== presence.process && (await presence.hasEnded(lease.process)))
  );
}
