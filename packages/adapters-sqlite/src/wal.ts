import { closeSync, fdatasync, fdatasyncSync, openSync } from "node:fs";
import { promisify } from "node:util";

/** A sync this quick costs less than handing it to a thread. */
const QUICK_SYNC_MS = 1;
/** Fewer slow syncs in a row than this mean a busy moment, not a slow disk. */
const SLOW_STREAK = 4;

export interface Wal {
  /** Makes every commit so far durable, whichever process made it. */
  sync(): Promise<void>;
  close(): void;
}

/**
 * SQLite could sync each commit itself, but it would hold the write lock and the event loop meanwhile, and
 * would skip a commit that changes nothing. It keeps no locks on this file, so opening it again is safe.
 */
export function openWal(file: string): Wal {
  const descriptor = openSync(`${file}-wal`, "r+");
  let slowInARow = 0;
  return {
    async sync() {
      const start = performance.now();
      if (slowInARow < SLOW_STREAK) fdatasyncSync(descriptor);
      else await promisify(fdatasync)(descriptor);
      slowInARow = performance.now() - start < QUICK_SYNC_MS ? 0 : slowInARow + 1;
    },
    close: () => closeSync(descriptor),
  };
}
