import { statSync } from "node:fs";
import { resolve } from "node:path";
import { GreenroomError } from "@greenroom/core";

/** Opening a store would create it, and a mistyped path would then be copied as an empty store. */
export function existingStore(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile() && stats.size > 0) return resolve(path);
  throw new GreenroomError("not_found", {
    message: `There is no store at "${path}".`,
    hint: "Give the path of the database file itself.",
  });
}
