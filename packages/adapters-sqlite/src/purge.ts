import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { GreenroomError } from "@greenroom/core";
import type { Database } from "./database.ts";
import { storageError } from "./errors.ts";
import { removeAbandonedDrafts } from "./files.ts";
import { pause } from "./patience.ts";
import { FORGET_REMOVALS } from "./search-entries.ts";

const RUN_SCRIPT = `
  const { workerData } = process.getBuiltinModule("node:worker_threads");
  const db = new (process.getBuiltinModule("node:sqlite").DatabaseSync)(workerData.path);
  try { db.exec(workerData.script); } finally { db.close(); }`;

/**
 * `secure_delete` is not enough: when SQLite moves a row to another page, a copy can stay behind in the old
 * page's unused space. Only a VACUUM clears those. It takes a while, so it runs on a thread of its own.
 */
async function rewrite({ path, lockTimeoutMs }: Database): Promise<void> {
  const script = `
    PRAGMA busy_timeout = ${Math.min(Math.ceil(lockTimeoutMs), 2 ** 31 - 1)};
    BEGIN IMMEDIATE; ${FORGET_REMOVALS}; COMMIT;
    VACUUM;
    PRAGMA wal_checkpoint(PASSIVE)`;
  const options = { eval: true, execArgv: ["--no-warnings"], workerData: { path, script } };
  await once(new Worker(RUN_SCRIPT, options), "exit");
}

/** Moves the rewritten pages over the old ones and empties the WAL, which readers of the old ones prevent. */
async function emptyWal(database: Database): Promise<void> {
  const giveUpAt = performance.now() + database.lockTimeoutMs;
  const checkpoint = () =>
    database.read((sql) => sql.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)"));
  for (let tries = 1; (await checkpoint())?.busy; tries++) {
    if (performance.now() >= giveUpAt) {
      throw new GreenroomError("storage_error", {
        message: `Deleted data is still in the files of "${database.path}", because another process is reading an older state of it.`,
        hint: "Let that process finish its transaction, or stop it, then purge again.",
      });
    }
    await pause(tries);
  }
}

/** Calls made while one purge runs share the next, since each rewrites the whole file. */
export function createPurge(database: Database): { purge(): Promise<void>; settled(): Promise<void> } {
  let settled = Promise.resolve();
  let next: Promise<void> | undefined;
  async function run(): Promise<void> {
    next = undefined;
    try {
      await removeAbandonedDrafts(database);
      await database.interpose(() => rewrite(database));
      await emptyWal(database);
    } catch (thrown) {
      throw storageError(database.path, thrown);
    }
  }
  return {
    purge() {
      next ??= settled.then(run);
      settled = next.catch(() => {});
      return next;
    },
    settled: () => settled,
  };
}
