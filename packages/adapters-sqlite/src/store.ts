import { resolve } from "node:path";
import { GreenroomError, type Presence, type Store, storeKey } from "@greenroom/core";
import { commit } from "./commit.ts";
import { logProgress, type MigrationProgress } from "./convert.ts";
import { createDatabase, type Database } from "./database.ts";
import { fileStore } from "./files.ts";
import { logReader } from "./logs.ts";
import { memoryFiles } from "./memory-files.ts";
import { IN_MEMORY } from "./open.ts";
import { LOCK_TIMEOUT_MS } from "./patience.ts";
import { hasEnded } from "./presence.ts";
import { createPurge } from "./purge.ts";
import { recordReader } from "./records.ts";
import { textIndex } from "./text-search.ts";
import { createMirrors } from "./vector-mirrors.ts";
import { vectorStore } from "./vectors.ts";

/** Options of {@link sqliteStore}. */
export interface SqliteStoreOptions {
  /** How long a call waits for another process's lock before it fails. The default is 10 seconds. */
  readonly lockTimeoutMs?: number;
  /** Follows the migration of a store from an earlier release. By default a slow one reports to stderr. */
  readonly onMigrate?: (progress: MigrationProgress) => void;
}

/** A store in a SQLite file, from {@link sqliteStore}. */
export interface SqliteStore extends Store {
  /** Finishes its commits and frees the file, whoever retains it. A later call opens it again. */
  close(): Promise<void>;
}

/**
 * A store in one SQLite file, which several processes may share. The file and its folder are made on first use.
 * `":memory:"` keeps nothing. Any other path is a file name, never a URI. An idle store keeps no process alive.
 *
 * Commits made in the same turn of the event loop share one sync. They wait for another process's lock without
 * blocking the event loop. A purge waits for another process's open read, such as a backup's, and after
 * `lockTimeoutMs` fails with `storage_error`. It leaves the names of scopes, collections, logs and indexes, and the
 * ids of log entries.
 *
 * @example
 * ```ts
 * import { sqliteStore } from "greenroom/sqlite";
 *
 * const store = sqliteStore("data/mira.db");
 * const tenant = store.scope("shop-42"); // shares nothing with other scopes
 * ```
 */
export function sqliteStore(
  path: string,
  { lockTimeoutMs = LOCK_TIMEOUT_MS, onMigrate = logProgress(path), ...unknown }: SqliteStoreOptions = {},
): SqliteStore {
  if (typeof path !== "string" || !path.trim() || path.includes("\0")) {
    throw new GreenroomError("invalid_options", {
      message: "sqliteStore needs the path of a file.",
      hint: 'Pass a path such as "data/mira.db", or ":memory:" to keep nothing.',
    });
  }
  if (typeof lockTimeoutMs !== "number" || !(lockTimeoutMs >= 0)) {
    throw new GreenroomError("invalid_options", {
      message: `lockTimeoutMs is ${lockTimeoutMs}.`,
      hint: "Pass a number of milliseconds, zero or more.",
    });
  }
  if (typeof onMigrate !== "function") {
    throw new GreenroomError("invalid_options", {
      message: "onMigrate is not a function.",
      hint: "Pass a function that takes { done, total }.",
    });
  }
  if (Object.keys(unknown).length > 0) {
    throw new GreenroomError("invalid_options", {
      message: `sqliteStore has no option "${Object.keys(unknown)[0]}".`,
      hint: "Its options are lockTimeoutMs and onMigrate.",
    });
  }
  // SQLite never takes an absolute path for a URI.
  return storeOn(createDatabase(path === IN_MEMORY ? path : resolve(path), { lockTimeoutMs, onMigrate }));
}

function storeOn(database: Database): SqliteStore {
  const vectors = createMirrors(database);
  const blobs = database.path === IN_MEMORY ? new Map<string, Blob>() : undefined;
  const { purge, settled } = createPurge(database);
  const presence: Presence = {
    process: database.process,
    hasEnded: (process) => database.read((sql) => hasEnded(sql, process)),
  };
  const users = new Set<object>();

  async function close(): Promise<void> {
    await settled();
    await database.close();
    vectors.clear();
  }

  function retain(): () => Promise<void> {
    const release = async () => {
      if (users.delete(release) && !users.size) await close();
    };
    users.add(release);
    return release;
  }

  const open = (tenant: string): Store => ({
    tenant,
    records: recordReader(database, tenant),
    logs: logReader(database, tenant),
    text: textIndex(database, tenant),
    vectors: vectorStore(database, vectors, tenant),
    files: blobs ? memoryFiles(blobs, tenant) : fileStore(database, tenant),
    presence,
    commit: (writes, options) => commit(database, tenant, writes, options?.sync ?? true),
    scope: (name) => open(`${tenant}/${storeKey(name)}`),
    purge: blobs ? async () => {} : purge,
    retain,
  });
  return { ...open(""), close };
}
