import type { Presence } from "./store.ts";

export const LEASE_MS = 10_000;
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

/** Whether `lease` may be taken from its holder. */
export async function isAbandoned(lease: Lease, now: number, presence: Presence): Promise<boolean> {
  return (
    lease.expiresAt <= now || (lease.process !== presence.process && (await presence.hasEnded(lease.process)))
  );
}
