import { chmod, readFile, rename, rmdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { GreenroomError } from "@greenroom/core";
import * as z from "zod";
import { ifMissing, makeFolder, removeAll, statOf, writeWhole } from "../system/files.ts";
import { innerPath, type Resource } from "./catalogue.ts";
import { hashOf } from "./download.ts";

const RECEIPT = ".greenroom.json";

/** Lists the files of a folder that are ours. Whatever it does not list is the user's. */
const receiptSchema = z.array(
  z.object({ path: innerPath, sha256: z.string(), size: z.number(), mtimeMs: z.number() }),
);

type Receipt = z.infer<typeof receiptSchema>;

export async function readReceipt(folder: string): Promise<Receipt | undefined> {
  const text = await readFile(join(folder, RECEIPT), "utf8").catch(ifMissing);
  try {
    return receiptSchema.parse(JSON.parse(text ?? ""));
  } catch {
    return undefined;
  }
}

/** A file that the user has changed is theirs. The hash is read only if its time has changed. */
export async function isAsInstalled(folder: string, { path, sha256, size, mtimeMs }: Receipt[number]) {
  const found = await statOf(join(folder, path));
  if (!found?.isFile() || found.size !== size) return false;
  return found.mtimeMs === mtimeMs || (await hashOf(join(folder, path))) === sha256;
}

/** Throws if installing into `folder` would write over a file that is not ours. */
export async function assertNothingInTheWay({ id, files }: Resource, folder: string): Promise<void> {
  const receipt = await readReceipt(folder);
  for (const file of files) {
    if (!(await statOf(join(folder, file.path)))) continue;
    const installed = receipt?.find(({ path }) => path === file.path) ?? { ...file, mtimeMs: 0 };
    if (await isAsInstalled(folder, installed)) continue;
    throw new GreenroomError("conflict", {
      message: `Installing "${id}" would write over a file of the same name that was changed or put there by hand.`,
      hint: `Move or delete ${file.path} in the resource's folder.`,
    });
  }
}

/** Makes the checked files in `staging` appear at `folder`. */
export async function publish(resource: Resource, staging: string, folder: string): Promise<void> {
  const receipt: Receipt = [];
  for (const { path, sha256, size, executable } of resource.files) {
    if (executable) await chmod(join(staging, path), 0o755);
    receipt.push({ path, sha256, size, mtimeMs: (await stat(join(staging, path))).mtimeMs });
  }
  await writeWhole(join(staging, RECEIPT), new TextEncoder().encode(JSON.stringify(receipt)));
  await makeFolder(dirname(folder));
  if (!(await statOf(folder))) return rename(staging, folder);

  // The folder holds other files too. Each of ours appears whole, and the receipt says when all have.
  await assertNothingInTheWay(resource, folder);
  for (const path of [...receipt.map((file) => file.path), RECEIPT]) {
    await makeFolder(dirname(join(folder, path)));
    await rename(join(staging, path), join(folder, path));
  }
  await removeAll(staging);
}

/** Removes `folder` and its parents up to `top`, as far as they are empty. */
export async function prune(folder: string, top: string): Promise<void> {
  for (let path = folder; path.length >= top.length; path = dirname(path)) await rmdir(path).catch(() => {});
}

/** Removes the files that are still as we installed them. Resolves to the bytes freed. */
export async function uninstall(folder: string): Promise<number> {
  const receipt = await readReceipt(folder);
  if (!receipt) return 0;
  let freed = 0;
  for (const file of receipt) {
    if (!(await isAsInstalled(folder, file))) continue;
    await removeAll(join(folder, file.path));
    await prune(dirname(join(folder, file.path)), folder);
    freed += file.size;
  }
  await removeAll(join(folder, RECEIPT));
  await prune(folder, folder);
  return freed;
}
