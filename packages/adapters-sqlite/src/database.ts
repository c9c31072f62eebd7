import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createPause, type Pause } from "@greenroom/core";
import { type Connection, connect } from "./connection.ts";
import { convert, type MigrationOptions } from "./convert.ts";
import { storageError } from "./errors.ts";
import { patiently } from "./patience.ts";
import { signOut, takeSeat } from "./presence.ts";
import { openWal, type Wal } from "./wal.ts";
import { createWriteQueue, type Work, type WriteQueue } from "./write-queue.ts";

/** One file, shared by all scopes. It opens on demand, waits for locks, and rejects with coded errors. */
export interface Database extends Pick<WriteQueue, "write"> {
  readonly path: string;
  readonly process: string;
  readonly lockTimeoutMs: number;
  /** `work` may be run again, if a lock was in its way. */
  read<Result>(work: (sql: Connection) => Result): Promise<Result>;
  /** The same in a transaction, which sees one moment of the store. Reading the tree needs one. */
  view<Result>(work: (sql: Connection) => Result): Promise<Result>;
  /** Finishes what is queued, and frees the file. */
  close(): Promise<void>;
}

/** What this process holds of the file. One that only reads needs no seat and no sync. */
interface Held {
  sql?: Connection;
  leaveSeat?: () => void;
  wal?: Wal;
}

function transact(held: Held, sql: Connection, process: string, work: Work): void {
  if (sql.file) {
    held.leaveSeat ??= takeSeat(sql, sql.file, process);
    held.wal ??= openWal(sql.file);
  }
  sql.transaction("IMMEDIATE", () => work(sql));
}

function letGo(held: Held, sql: Connection, process: string): void {
  if (held.leaveSeat && signOut(sql, process)) {
    held.leaveSeat();
    held.leaveSeat = undefined;
  }
  held.wal?.close();
  sql.close();
  held.wal = held.sql = undefined;
}

/** A reply takes several turns of the event loop, and may wait this long in each. */
const SLICE_MS = 5;

/**
 * SQLite is synchronous, so the many reads of one search would hold up every room. The reads that start in one turn
 * of the event loop share its time. Those of a later turn do not queue behind what is left of them.
 */
function createReads() {
  let pause: Pause | undefined;
  let unfinished = 0;
  async function run<Result>(work: () => Result): Promise<Result> {
    if (!pause) {
      pause = createPause(SLICE_MS, nextTurn);
      void nextTurn().then(() => (pause = undefined));
    }
    unfinished++;
    try {
      return await pause(work);
    } finally {
      unfinished--;
    }
  }
  return { run, busy: () => (unfinished ? nextTurn() : undefined) };
}

export function createDatabase(path: string, options: MigrationOptions): Database {
  const { lockTimeoutMs } = options;
  const process = randomUUID();
  const held: Held = {};
  let opening: Promise<Connection> | undefined;

  async function open(): Promise<Connection> {
    const sql = connect(path);
    try {
      await convert(sql, options);
    } catch (thrown) {
      sql.close();
      throw thrown;
    }
    held.sql = sql;
    return sql;
  }

  async function use<Result>(work: (sql: Connection) => Result): Promise<Result> {
    if (held.sql) return work(held.sql);
    opening ??= open().finally(() => {
      opening = undefined;
    });
    return work(await opening);
  }

  const queue = createWriteQueue({
    lockTimeoutMs,
    transact: (work) => use((sql) => transact(held, sql, process, work)),
    sync: async () => held.wal?.sync(),
  });
  const explain = (thrown: unknown): never => {
    throw storageError(path, thrown);
  };
  const reads = createReads();
  const read: Database["read"] = (work) =>
    patiently(lockTimeoutMs, () => reads.run(() => use(work))).catch(explain);
  return {
    path,
    process,
    lockTimeoutMs,
    read,
    view: (work) => read((sql) => sql.transaction("DEFERRED", () => work(sql))),
    write: (work, sync) => queue.write(work, sync).catch(explain),
    async close() {
      while (opening || queue.draining() || reads.busy())
        await Promise.allSettled([opening, queue.draining(), reads.busy()]);
      // A database in memory would take its contents with it.
      if (held.sql?.file) letGo(held, held.sql, process);
    },
  };
}
