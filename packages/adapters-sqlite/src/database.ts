import { randomUUID } from "node:crypto";
import { type Connection, connect } from "./connection.ts";
import { isBusy, storageError } from "./errors.ts";
import { pause } from "./patience.ts";
import { signOut, takeSeat } from "./presence.ts";
import { openWal, type Wal } from "./wal.ts";
import { createWriteQueue, type Work, type WriteQueue } from "./write-queue.ts";

/** One file, shared by all scopes. It opens on demand, waits for locks, and rejects with coded errors. */
export interface Database extends Pick<WriteQueue, "write" | "interpose"> {
  readonly path: string;
  readonly process: string;
  readonly lockTimeoutMs: number;
  /** `work` may be run again, if a lock was in its way. */
  read<Result>(work: (sql: Connection) => Result): Promise<Result>;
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

async function patiently<Result>(timeoutMs: number, attempt: () => Result): Promise<Result> {
  let giveUpAt: number | undefined;
  for (let tries = 1; ; tries++) {
    try {
      return attempt();
    } catch (thrown) {
      giveUpAt ??= performance.now() + timeoutMs;
      if (!isBusy(thrown) || performance.now() >= giveUpAt) throw thrown;
    }
    await pause(tries);
  }
}

export function createDatabase(path: string, lockTimeoutMs: number): Database {
  const process = randomUUID();
  const held: Held = {};
  const open = () => (held.sql ??= connect(path));
  const queue = createWriteQueue({
    lockTimeoutMs,
    transact: (work) => transact(held, open(), process, work),
    sync: async () => held.wal?.sync(),
  });
  const explain = (thrown: unknown): never => {
    throw storageError(path, thrown);
  };
  return {
    path,
    process,
    lockTimeoutMs,
    read: (work) => patiently(lockTimeoutMs, () => work(open())).catch(explain),
    write: (work, sync) => queue.write(work, sync).catch(explain),
    interpose: (task) => queue.interpose(task).catch(explain),
    async close() {
      while (queue.draining()) await queue.draining();
      // A database in memory would take its contents with it.
      if (held.sql?.file) letGo(held, held.sql, process);
    },
  };
}
