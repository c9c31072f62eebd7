import type { Command } from "commander";
import { settleCopy } from "greenroom/agent";
import { backupSqliteStore } from "greenroom/sqlite";
import { storePath, withDataFlag } from "../config.ts";

async function backup({ data, from = storePath(data), to }: { data: string; from?: string; to: string }) {
  await backupSqliteStore(from, to, { settle: settleCopy });
  console.log(`Copied to ${to} and ${to}-files. Keep the two together.`);
  console.log("In the copy, open approvals are expired, and work that was under way will not be taken up.");
  console.log(
    "Save the data folder's other files yourself: avatars, skills, and the secret that decrypts your keys.",
  );
}

export function define(command: Command): void {
  withDataFlag(command)
    .option("--from <file>", "a SQLite store other than the one in --data")
    .requiredOption("--to <file>", "the copy, which must not exist yet")
    .addHelpText("after", "\nThe store may be in use meanwhile.")
    .action(backup);
}
