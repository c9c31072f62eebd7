import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Connection } from "./connection.ts";
import { isBusy } from "./errors.ts";
import { LONGEST_PAUSE_MS, pause } from "./patience.ts";

/** Undoes its own writes, and nobody else's, by throwing or by returning `UNDO`. */
export type Work = (sql: Connection) => unknown;

export interface WriteQueue {
  /** Runs `work` atomically, in one transaction with whatever else is waiting. */
  write(work: Work, sync: boolean): Promise<void>;
  /** Pending while anything is queued or running. */
  draining(): Promise<void> | undefined;
}

export interface WriteTarget {
  readonly lockTimeoutMs: number;
  /** Runs `work` holding the write lock, or rejects with SQLITE_BUSY. */
  transact(work: Work): Promise<void>;
  sync(): Promise<void>;
}

interface Job {
  readonly work: Work;
  readonly sync: boolean;
  readonly resolve: () => void;
  readonly reject: (reason: unknown) => void;
  giveUpAt?: number;
}

/** Keeps one transaction from holding the event loop and the lock for long. */
const BATCH_SIZE = 256;
/** SQLite's lock has no queue. So after holding it this long, a process leaves a gap in which others can take it. */
const LONG_HOLD_MS = 15;
/** Long enough for that gap, and then for a turn's commits. */
const GIVE_WAY_MS = 2 * LONGEST_PAUSE_MS;

/** A lone job needs no savepoint. Failures are told after the commit, as they may rest on other jobs. */
function runEach(sql: Connection, batch: readonly Job[], failures: Map<Job, unknown>): unknown {
  if (batch.length === 1) return batch[0]?.work(sql);
  for (const job of batch) {
    try {
      sql.transaction("IMMEDIATE", () => job.work(sql));
    } catch (thrown) {
      if (!sql.inTransaction()) throw thrown;
      failures.set(job, thrown);
    }
  }
  return undefined;
}

/**
 * Settles every job of the batch and gives how long it held the lock, unless the lock is taken: then it throws, and
 * nothing has happened.
 */
async function commitBatch(
  target: WriteTarget,
  batch: readonly Job[],
  giveWay: () => Promise<void>,
): Promise<number> {
  const failures = new Map<Job, unknown>();
  const began = performance.now();
  let heldMs = 0;
  try {
    await target.transact((sql) => runEach(sql, batch, failures));
    heldMs = performance.now() - began;
    for (const [job, thrown] of failures) job.reject(thrown);
    const resolveUnsynced = () => {
      for (const job of batch) if (!job.sync) job.resolve();
    };
    if (heldMs > LONG_HOLD_MS) void giveWay().then(resolveUnsynced);
    else resolveUnsynced();
    if (batch.some((job) => job.sync)) await target.sync();
    for (const job of batch) if (job.sync) job.resolve();
  } catch (thrown) {
    if (isBusy(thrown)) throw thrown;
    for (const job of batch) job.reject(thrown);
  }
  return heldMs;
}

function stillPatient(jobs: readonly Job[], timeoutMs: number, busy: unknown): Job[] {
  const now = performance.now();
  return jobs.filter((job) => {
    job.giveUpAt ??= now + timeoutMs;
    if (now >= job.giveUpAt) job.reject(busy);
    return now < job.giveUpAt;
  });
}

export function createWriteQueue(target: WriteTarget): WriteQueue {
  let jobs: Job[] = [];
  let draining: Promise<void> | undefined;

  /** Holds back long background work, such as indexing a book, if other writes came while it had the event loop. */
  async function giveWay(): Promise<void> {
    await sleep(1);
    if (jobs.length) await sleep(GIVE_WAY_MS);
  }

  async function drain(): Promise<void> {
    for (let tries = 0; jobs.length; ) {
      // Whatever else is ready in this turn of the event loop joins the batch. No timer is involved.
      await (tries ? pause(tries) : nextTurn());
      const batch = jobs.splice(0, BATCH_SIZE);
      try {
        if ((await commitBatch(target, batch, giveWay)) > LONG_HOLD_MS) await sleep(LONGEST_PAUSE_MS);
        tries = 0;
      } catch (busy) {
        jobs = stillPatient([...batch, ...jobs], target.lockTimeoutMs, busy);
        tries++;
      }
    }
    draining = undefined;
  }

  return {
    write: (work, sync) =>
      new Promise((resolve, reject) => {
        jobs.push({ work, sync, resolve, reject });
        draining ??= drain();
      }),
    draining: () => draining,
  };
}
