import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { backup, DatabaseSync } from "node:sqlite";
import { GreenroomError, type Store } from "@greenroom/core";
import { connect } from "./connection.ts";
import { storageError } from "./errors.ts";
import { checkPath, existingStore } from "./existing.ts";
import { ifMissing, listFiles, syncFolder } from "./files.ts";
import { createPrivately, inspect, PRIVATE_FOLDER } from "./open.ts";
import { allRecords } from "./records.ts";
import { sqliteStore } from "./store.ts";

/** Options of {@link backupSqliteStore}: how to make the copy safe to start from. */
export interface BackupOptions {
  /**
   * Makes one scope of the copy safe to start from, given the ids in any of its collections. For a store that
   * characters use, pass `settleCopy` from `greenroom/agent`.
   */
  settle(scope: Store, idsIn: (collection: string) => readonly string[]): Promise<void>;
}

/** In smaller steps, every write to the source would start the copy again. */
const ALL_PAGES = 2 ** 31 - 1;

async function syncFile(path: string): Promise<void> {
  const handle = await open(path, "r+");
  await handle.sync().finally(() => handle.close());
}

/** Never migrates it, since an older Greenroom may be serving from it. */
function openSource(path: string): DatabaseSync {
  try {
    inspect(path);
    return new DatabaseSync(path);
  } catch (thrown) {
    throw storageError(path, thrown);
  }
}

/**
 * A file is written before the record that names it, so copying files last misses none, but for those erased
 * meanwhile.
 */
async function copy(from: string, to: string): Promise<void> {
  const source = openSource(from);
  const folder = `${source.location()}-files`;
  createPrivately(to);
  await backup(source, to, { rate: ALL_PAGES }).finally(() => source.close());
  await mkdir(`${to}-files`, { mode: PRIVATE_FOLDER });
  for (const name of await listFiles(folder)) {
    const target = join(`${to}-files`, name);
    await copyFile(join(folder, name), target).then(() => syncFile(target), ifMissing(undefined));
  }
  await syncFolder(`${to}-files`);
}

async function settleScopes(path: string, { settle }: BackupOptions): Promise<void> {
  const sql = connect(path);
  const store = sqliteStore(path);
  const idsIn = (tenant: string, name: string) =>
    sql.transaction("DEFERRED", () =>
      Array.from(allRecords(sql.tree, sql.lookUp({ tenant, kind: "records", name })), ({ id }) => id),
    );
  try {
    // To the copy, the source's processes have ended, so their leases are free at once.
    sql.run("UPDATE processes SET seat = NULL, ended_at = unixepoch()");
    // Waits for the migration of a copy in an older format.
    await store.commit([]);
    for (const { tenant } of sql.all<{ tenant: string }>("SELECT DISTINCT tenant FROM names")) {
      const names = tenant.split("/").slice(1).map(decodeURIComponent);
      const scope = names.reduce((parent: Store, name) => parent.scope(name), store);
      await settle(scope, (collection) => idsIn(tenant, collection));
    }
  } finally {
    await store.close();
    sql.close();
  }
}

/** What follows a store's name in those of its other files, whether or not they exist just now. */
const SIDECAR = /^-(?:wal|shm|journal|seat\d+|files)(?:$|[\\/])/;

function freeTarget(source: string, to: string): string {
  checkPath(to);
  const target = resolve(to);
  const isSidecar = target.startsWith(source) && SIDECAR.test(target.slice(source.length));
  if (isSidecar || /[\\/]$/.test(to)) {
    throw new GreenroomError("invalid_options", {
      message: `"${to}" ${isSidecar ? "belongs to the store itself" : "names a folder"}.`,
      hint: "Give the backup a file name of its own, such as backups/monday.db.",
    });
  }
  const taken = [target, `${target}-wal`, `${target}-files`].find((each) => existsSync(each));
  if (taken) {
    const hint = "Give the backup a new file name. Nothing is ever overwritten.";
    throw new GreenroomError("conflict", { message: `"${taken}" already exists.`, hint });
  }
  return target;
}

/**
 * Copies a store, with its files, while others go on using it. The copy appears at `to` whole or not at all. It has
 * the current format, while the source is never migrated. Nothing is overwritten.
 */
export async function backupSqliteStore(path: string, to: string, options: BackupOptions): Promise<void> {
  if (typeof options?.settle !== "function") {
    throw new GreenroomError("invalid_options", {
      message: "backupSqliteStore needs `settle`, or the copy would repeat the work that is under way.",
      hint: 'Pass `{ settle: settleCopy }` as the third argument, with `settleCopy` from "greenroom/agent".',
    });
  }
  const source = existingStore(path);
  const target = freeTarget(source, to);
  const draft = join(`${target}-unfinished-${randomUUID()}`, "store.db");
  try {
    await mkdir(dirname(draft), { recursive: true, mode: PRIVATE_FOLDER });
    await copy(source, draft);
    await settleScopes(draft, options);
    await syncFile(draft);
    await rename(`${draft}-files`, `${target}-files`);
    await rename(draft, target);
    await syncFolder(dirname(target));
  } catch (thrown) {
    throw storageError(target, thrown);
  } finally {
    await rm(dirname(draft), { recursive: true, force: true }).catch(() => {});
  }
}
