import { randomUUID } from "node:crypto";
import { type Connection, connect } from "./connection.ts";
import { isBusy, storageError } from "./errors.ts";
import { IN_MEMORY } from "./open.ts";
import { pause } from "./patience.ts";
import { signOut, takeSeat } from "./presence.ts";
import { checkFormat } from "./schema.ts";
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

/** What is held while the file is open. A process that only reads needs no seat and no sync. */
interface Session {
  readonly sql: Connection;
  leaveSeat?: () => void;
  wal?: Wal;
}

function transact(session: Session, process: string, work: Work): void {
  const { sql } = session;
  if (sql.file) {
    session.leaveSeat ??= takeSeat(sql, sql.file, process);
    session.wal ??= openWal(sql.file);
  }
  sql.transaction("IMMEDIATE", () => {
    // A newer Greenroom may have migrated the file since it was opened.
    const format = sql.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
    checkFormat(sql.file ?? IN_MEMORY, format);
    return work(sql);
  });
}

function end({ sql, leaveSeat, wal }: Session, process: string): void {
  try {
    if (leaveSeat) signOut(sql, process);
  } catch {
    // Others will take this process for ended, which does no harm once it has let go of the store.
  }
  leaveSeat?.();
  wal?.close();
  sql.close();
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
  let session: Session | undefined;
  const open = () => (session ??= { sql: connect(path) });
  const queue = createWriteQueue({
    lockTimeoutMs,
    transact: (work) => transact(open(), process, work),
    sync: async () => session?.wal?.sync(),
  });
  const explain = (thrown: unknown): never => {
    throw storageError(path, thrown);
  };
  return {
    path,
    process,
    lockTimeoutMs,
    read: (work) => patiently(lockTimeoutMs, () => work(open().sql)).catch(explain),
    write: (work, sync) => queue.write(work, sync).catch(explain),
    interpose: (task) => queue.interpose(task).catch(explain),
    async close() {
      while (queue.draining()) await queue.draining();
      // A database in memory would take its contents with it.
      if (!session || path === IN_MEMORY) return;
      end(session, process);
      session = undefined;
    },
  };
}
