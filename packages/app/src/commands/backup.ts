import { existsSync } from "node:fs";
import { cp, mkdtemp, open, readdir, realpath, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { GreenroomError } from "greenroom";
import { settleCopy } from "greenroom/agent";
import { backupSqliteStore } from "greenroom/sqlite";
import { LIVE2D_SCRIPTS, storePath, withDataFlag } from "../config.ts";

/** Left out are the files that may hold keys (`secret`, `token`, `mcp.json`), and what can be downloaded again. */
const KEPT = ["avatars", "live2d", "skills", "voices", "resources.json", ...LIVE2D_SCRIPTS];

async function syncFiles(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const handle = await open(join(entry.parentPath, entry.name));
    // Windows cannot sync a file that is open only for reading.
    await handle
      .sync()
      .catch((error) => error.code === "EPERM" || Promise.reject(error))
      .finally(() => handle.close());
  }
}

/** The folder appears whole or not at all, and only its owner can read it. */
async function copyData(data: string, names: readonly string[], target: string): Promise<void> {
  const draft = await mkdtemp(`${target}-unfinished-`);
  try {
    for (const name of names)
      await cp(await realpath(join(data, name)), join(draft, name), {
        recursive: true,
        verbatimSymlinks: true,
      });
    await syncFiles(draft);
    await rename(draft, target);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function backup({ data, from = storePath(data), to }: { data: string; from?: string; to: string }) {
  const [folder, target] = [dirname(from), `${to}-data`];
  const isServed = resolve(from) === resolve(storePath(folder));
  const names = isServed ? KEPT.filter((name) => existsSync(join(folder, name))) : [];
  if (existsSync(target)) {
    const hint = "Give the backup a new file name. Nothing is ever overwritten.";
    throw new GreenroomError("conflict", { message: `"${target}" already exists.`, hint });
  }
  // The store goes first, since a file is written before the record that names it.
  await backupSqliteStore(from, to, { settle: settleCopy });
  if (names.length > 0)
    await copyData(folder, names, target).catch((cause) => {
      const message = `The store was copied to ${to}, but not the data folder's other files. ${cause.message}`;
      throw new GreenroomError("storage_error", { message, hint: "Make another backup.", cause });
    });
  console.log(`Copied to ${to} and ${to}-files. Keep the two together.`);
  if (names.length > 0) console.log(`${target} has ${names.join(", ")}. Restore those into the data folder.`);
  console.log("In the copy, open approvals are expired, and work that was under way will not be taken up.");
  console.log(
    "No keys were copied. Save the secret that decrypts them yourself, and mcp.json if you have one.",
  );
}

export function define(command: Command): void {
  withDataFlag(command)
    .option("--from <file>", "a SQLite store other than the one in --data")
    .requiredOption("--to <file>", "the copy, which must not exist yet")
    .addHelpText(
      "after",
      "\nThe store may be in use meanwhile. Avatars, skills and voices are copied with it.",
    )
    .action(backup);
}
