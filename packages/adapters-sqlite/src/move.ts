import { randomUUID } from "node:crypto";
import { DatabaseSync } from "node:sqlite";
import { GreenroomError, type MoveTarget, type StoreEntry } from "@greenroom/core";
import { type Connection, wrap } from "./connection.ts";
import { convert, logProgress } from "./convert.ts";
import { storageError } from "./errors.ts";
import { existingStore } from "./existing.ts";
import { exportEntries } from "./export.ts";
import { inspect, SETTINGS } from "./open.ts";
import { LOCK_TIMEOUT_MS } from "./patience.ts";
import { hasEnded } from "./presence.ts";
import { MIGRATIONS, RETIRED } from "./schema.ts";

/** How many items of each kind {@link moveSqliteStore} moved. */
export type MoveCounts = Record<StoreEntry["op"], number>;

const conflict = (message: string, hint: string) => new GreenroomError("conflict", { message, hint });

/** From this commit on, every process refuses the file, even one that has it open. */
function retire(path: string, target: string): void {
  inspect(path);
  // Not migrated yet, since the process that turns out to be using it may be an older Greenroom.
  const sql = wrap(new DatabaseSync(path));
  try {
    sql.run("PRAGMA synchronous = FULL");
    sql.transaction("IMMEDIATE", () => {
      if (sql.all<{ name: string }>("SELECT name FROM processes").some(({ name }) => !hasEnded(sql, name))) {
        throw conflict(`The store "${path}" is in use.`, "Stop every process that uses it, then move it.");
      }
      sql.run("CREATE TABLE moved (id TEXT NOT NULL, target TEXT NOT NULL) STRICT");
      sql.run("INSERT INTO moved VALUES (?, ?)", randomUUID(), target);
      sql.run(`PRAGMA user_version = ${RETIRED}`);
    });
  } finally {
    sql.close();
  }
}

/** A retired file has lost its format number, and may have been retired in format 1 or halfway out of it. */
async function openRetired(db: DatabaseSync, path: string): Promise<Connection> {
  db.exec(SETTINGS);
  if (db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'records'").get())
    db.exec(`BEGIN IMMEDIATE; ${MIGRATIONS[1]}; COMMIT`);
  const sql = wrap(db, RETIRED);
  await convert(sql, { lockTimeoutMs: LOCK_TIMEOUT_MS, onMigrate: logProgress(path) });
  return sql;
}

/** Puts the source back in service if, and only if, the target certainly has no copy. */
async function send(sql: Connection, moveId: string, target: MoveTarget, isFirstTry: boolean) {
  const counts: MoveCounts = { record: 0, append: 0, index: 0, vector: 0, file: 0 };
  let mayHaveArrived = !isFirstTry;
  let wasRead = false;
  async function* entries(): AsyncIterable<StoreEntry> {
    mayHaveArrived = false;
    try {
      for await (const entry of exportEntries(sql)) {
        counts[entry.op]++;
        yield entry;
      }
    } catch (thrown) {
      throw storageError(String(sql.file), thrown);
    }
    mayHaveArrived = wasRead = true;
  }
  try {
    await target.receive(moveId, entries());
    return wasRead ? counts : undefined;
  } catch (cause) {
    if (mayHaveArrived && !(cause instanceof GreenroomError && cause.code === "conflict")) {
      const message = `It is not known whether the move was completed. ${(cause as Error).message}`;
      const hint = "Run the same move again. The source stays retired until then.";
      throw new GreenroomError("storage_error", { message, hint, cause });
    }
    for (const step of ["DROP TABLE moved", `PRAGMA user_version = ${MIGRATIONS.length}`, "COMMIT"])
      sql.run(step);
    throw cause;
  }
}

/**
 * Moves a whole store, with its files, into an empty `target`. The source is retired first, so at no moment can both
 * be used. A move that was cut short is finished by calling this again, and one that had been finished resolves to
 * undefined. Open approvals stay open. A source that is in use is refused, and a move that fails before its commit
 * puts the source back in service.
 */
export async function moveSqliteStore(path: string, target: MoveTarget): Promise<MoveCounts | undefined> {
  const file = existingStore(path);
  const identity = await target.identity();
  let db: DatabaseSync | undefined;
  try {
    db = new DatabaseSync(file);
    const isFirstTry = db.prepare("PRAGMA user_version").get()?.user_version !== RETIRED;
    if (isFirstTry) retire(file, identity);
    const sql = await openRetired(db, file);
    // Keeps a second move out.
    db.exec("BEGIN IMMEDIATE");
    const move = db.prepare("SELECT id, target FROM moved").get();
    if (move?.target !== identity) {
      throw conflict(
        `The store "${path}" was moved to another database.`,
        "Use that one, or finish the move to it.",
      );
    }
    return await send(sql, String(move.id), target, isFirstTry);
  } catch (thrown) {
    throw storageError(file, thrown);
  } finally {
    db?.close();
  }
}
