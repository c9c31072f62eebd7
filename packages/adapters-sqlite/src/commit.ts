import type { CommitResult, Write } from "@greenroom/core";
import { type Connection, UNDO } from "./connection.ts";
import type { Database } from "./database.ts";
import { writeLog } from "./logs.ts";
import { writeRecord } from "./records.ts";
import { writeText } from "./text.ts";

function apply(sql: Connection, tenant: string, write: Write): boolean {
  switch (write.op) {
    case "put":
    case "delete":
    case "check":
      return writeRecord(sql, tenant, write);
    case "append":
    case "replace":
      return writeLog(sql, tenant, write);
    case "index":
    case "unindex":
      writeText(sql, tenant, write);
      return true;
  }
}

export async function commit(
  database: Database,
  tenant: string,
  writes: readonly Write[],
  sync: boolean,
): Promise<CommitResult> {
  let failed = -1;
  await database.write((sql) => {
    failed = writes.findIndex((write) => !apply(sql, tenant, write));
    return failed < 0 ? undefined : UNDO;
  }, sync);
  return failed < 0 ? { ok: true } : { ok: false, failed };
}
