import type { Stats } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Bytes } from "@greenroom/core";
import { hidingPaths } from "./errors.ts";
import { tieToThisProcess } from "./watchdog.ts";

/** For `catch`: a file that is not there gives undefined. */
export function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
}

export const statOf = (path: string): Promise<Stats | undefined> => stat(path).catch(ifMissing);

export const hasContent = async (path: string): Promise<boolean> => Boolean((await statOf(path))?.size);

export const removeAll = (path: string): Promise<void> =>
  rm(path, { recursive: true, force: true, maxRetries: 3 });

/** Recordings are personal, so only their user may enter. */
export const makeFolder = (path: string) => mkdir(path, { recursive: true, mode: 0o700 });

/** The files under `folder`, sorted, as relative paths with forward slashes. Hidden ones are left out. */
export async function filesUnder(folder: string, depth = 4): Promise<string[]> {
  const found: string[] = [];
  for (const entry of (await readdir(folder, { withFileTypes: true }).catch(ifMissing)) ?? []) {
    if (entry.name.startsWith(".")) continue;
    const path = join(folder, entry.name);
    const kind = entry.isSymbolicLink() ? await statOf(path) : entry;
    if (kind?.isFile()) found.push(entry.name);
    if (!kind?.isDirectory() || depth === 1) continue;
    for (const inner of await filesUnder(path, depth - 1)) found.push(`${entry.name}/${inner}`);
  }
  return found.sort();
}

/** The file appears whole and synced, or not at all. */
export async function writeWhole(path: string, bytes: Bytes, signal?: AbortSignal): Promise<void> {
  await makeFolder(dirname(path));
  const partial = `${path}.part`;
  try {
    await writeFile(partial, bytes, { flush: true, signal });
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

/** A private folder that does not outlive this process. */
export async function makeScratch(): Promise<{ folder: string; remove(): Promise<void> }> {
  const folder = await mkdtemp(join(tmpdir(), "greenroom-"));
  const untie = tieToThisProcess(folder);
  return { folder, remove: () => removeAll(folder).then(untie) };
}

export const inScratch = <Result>(work: (folder: string) => Promise<Result>): Promise<Result> =>
  hidingPaths(async () => {
    const { folder, remove } = await makeScratch();
    return work(folder).finally(remove);
  });
