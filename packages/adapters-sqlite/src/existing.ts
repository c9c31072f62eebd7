import { statSync } from "node:fs";
import { resolve } from "node:path";
import { GreenroomError } from "@greenroom/core";

/** The error leaves the text out, since a URL may hold a password. */
export function checkPath(path: string): void {
  if (typeof path !== "string" || path === "") {
    const hint = 'Give it as a string, such as "data/greenroom.db".';
    throw new GreenroomError("invalid_options", { message: "The path of a SQLite file is missing.", hint });
  }
  if (!/^[a-z][a-z\d+.-]+:\/\//i.test(path)) return;
  throw new GreenroomError("invalid_options", {
    message: "A URL was given where the path of a SQLite file belongs.",
    hint: "Check the order of the arguments. Postgres is backed up with its own tools.",
  });
}

/** Opening a store would create it, and a mistyped path would then be copied as an empty store. */
export function existingStore(path: string): string {
  checkPath(path);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile() && stats.size > 0) return resolve(path);
  throw new GreenroomError("not_found", {
    message: `There is no store at "${path}".`,
    hint: "Give the path of the database file itself.",
  });
}
