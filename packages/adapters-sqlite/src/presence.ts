import { DatabaseSync } from "node:sqlite";
import type { Connection } from "./connection.ts";
import { isBusy } from "./errors.ts";
import { createPrivately } from "./open.ts";

// Each process that writes takes a seat: it locks an empty file beside the store. The system frees the lock
// the moment the process dies, and never before. Unlike a pid, that holds across containers and reboots.

const REMEMBER_ENDED_SECONDS = 86_400;

const seatFile = (file: string, seat: number) => `${file}-seat${seat}`;

function lock(path: string): DatabaseSync | undefined {
  createPrivately(path);
  const db = new DatabaseSync(path);
  try {
    db.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return db;
  } catch (thrown) {
    db.close();
    if (isBusy(thrown)) return undefined;
    throw thrown;
  }
}

/** Takes the first free seat, and notes that whoever had it has ended. Gives the undo. */
export function takeSeat(sql: Connection, file: string, process: string): () => void {
  let seat = 0;
  let held = lock(seatFile(file, seat));
  while (!held) held = lock(seatFile(file, ++seat));
  try {
    sql.transaction("IMMEDIATE", () => {
      sql.run("DELETE FROM processes WHERE ended_at < unixepoch() - ?", REMEMBER_ENDED_SECONDS);
      sql.run("UPDATE processes SET seat = NULL, ended_at = unixepoch() WHERE seat = ?", seat);
      sql.run("REPLACE INTO processes (name, seat) VALUES (?, ?)", process, seat);
    });
  } catch (thrown) {
    held.close();
    throw thrown;
  }
  return () => held.close();
}

/**
 * A process that closes the store has not ended, so its empty seat must not say so.
 * False if the store could not be written just now: the process then keeps its seat.
 */
export function signOut(sql: Connection, process: string): boolean {
  try {
    sql.transaction("IMMEDIATE", () => sql.run("DELETE FROM processes WHERE name = ?", process));
    return true;
  } catch {
    return false;
  }
}

function isFree(path: string): boolean {
  let db: DatabaseSync | undefined;
  try {
    db = new DatabaseSync(path, { readOnly: true });
    db.exec("PRAGMA user_version");
    return true;
  } catch {
    return false;
  } finally {
    db?.close();
  }
}

export function hasEnded(sql: Connection, process: string): boolean {
  const seatOf = () =>
    sql.get<{ seat: number | null }>("SELECT seat FROM processes WHERE name = ?", process)?.seat;
  const seat = seatOf();
  if (seat === undefined || !sql.file) return false;
  // It may have signed out between the two looks.
  return seat === null || (isFree(seatFile(sql.file, seat)) && seatOf() !== undefined);
}
