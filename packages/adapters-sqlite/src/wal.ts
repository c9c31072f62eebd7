import { closeSync, fdatasync, fdatasyncSync, openSync } from "node:fs";
import { promisify } from "node:util";

/** A sync this quick costs less than handing it to a thread. */
const QUICK_SYNC_MS = 1;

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
  let quick = true;
  return {
    async sync() {
      const start = performance.now();
      if (quick) fdatasyncSync(descriptor);
      else await promisify(fdatasync)(descriptor);
      quick = performance.now() - start < QUICK_SYNC_MS;
    },
    close: () => closeSync(descriptor),
  };
}
