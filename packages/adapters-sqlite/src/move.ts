import { randomUUID } from "node:crypto";
import { DatabaseSync } from "node:sqlite";
import { GreenroomError, type MoveTarget, type StoreEntry } from "@greenroom/core";
import { connect } from "./connection.ts";
import { storageError } from "./errors.ts";
import { existingStore } from "./existing.ts";
import { exportEntries } from "./export.ts";
import { hasEnded } from "./presence.ts";
import { MIGRATIONS, RETIRED } from "./schema.ts";

/** How many of each kind were moved. */
export type MoveCounts = Record<StoreEntry["op"], number>;

const conflict = (message: string, hint: string) => new GreenroomError("conflict", { message, hint });

/** From this commit on, every process refuses the file, even one that has it open. */
function retire(path: string, target: string): void {
  const sql = connect(path);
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

/** Puts the source back in service if, and only if, the target certainly has no copy. */
async function send(db: DatabaseSync, moveId: string, target: MoveTarget, isFirstTry: boolean) {
  const counts: MoveCounts = { record: 0, append: 0, index: 0, vector: 0, file: 0 };
  let mayHaveArrived = !isFirstTry;
  let wasRead = false;
  async function* entries(): AsyncIterable<StoreEntry> {
    mayHaveArrived = false;
    try {
      for await (const entry of exportEntries(db)) {
        counts[entry.op]++;
        yield entry;
      }
    } catch (thrown) {
      throw storageError(String(db.location()), thrown);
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
    db.exec(`DROP TABLE moved; PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`);
    throw cause;
  }
}

/**
 * Moves a whole store, with its files, into an empty `target`. The source is retired first, so at no moment can
 * both be used. A move that was cut short is finished by calling this again, and one that had been finished
 * resolves to undefined.
 */
export async function moveSqliteStore(path: string, target: MoveTarget): Promise<MoveCounts | undefined> {
  const file = existingStore(path);
  const identity = await target.identity();
  let db: DatabaseSync | undefined;
  try {
    db = new DatabaseSync(file);
    const isFirstTry = db.prepare("PRAGMA user_version").get()?.user_version !== RETIRED;
    if (isFirstTry) retire(file, identity);
    // Keeps a second move out.
    db.exec("BEGIN IMMEDIATE");
    const move = db.prepare("SELECT id, target FROM moved").get();
    if (move?.target !== identity) {
      throw conflict(
        `The store "${path}" was moved to another database.`,
        "Use that one, or finish the move to it.",
      );
    }
    return await send(db, String(move.id), target, isFirstTry);
  } catch (thrown) {
    throw storageError(file, thrown);
  } finally {
    db?.close();
  }
}
