import { createHash } from "node:crypto";
import { readdir, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { GreenroomError, type JobContext } from "@greenroom/core";
import { hidingPaths } from "./errors.ts";
import { makeFolder, removeAll } from "./files.ts";

/** Jobs that use a folder declare this many attempts. */
export const JOB_ATTEMPTS = 3;

const PREFIX = "greenroom-job-";
const ABANDONED_MS = 7 * 24 * 3_600_000;

/** A job that is cancelled between two attempts never runs again to remove its folder. */
async function sweep(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    if (!name.startsWith(PREFIX)) continue;
    const { mtimeMs } = await stat(join(parent, name)).catch(() => ({ mtimeMs: Date.now() }));
    // In a shared temporary directory, it may be another user's.
    if (Date.now() - mtimeMs > ABANDONED_MS) await removeAll(join(parent, name)).catch(() => {});
  }
}

/**
 * Gives a job the same folder on every attempt, so that it goes on where it stopped. The folder is removed
 * once no attempt will follow: on success, on cancellation and after the last failure.
 */
export function inJobFolder<Result>(
  parent: string | undefined,
  { jobId, attempt, signal }: Pick<JobContext, "jobId" | "attempt" | "signal">,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const name = `${PREFIX}${createHash("sha256").update(jobId).digest("hex").slice(0, 24)}`;
  const folder = join(resolve(parent ?? tmpdir()), name);
  const stoppedBy = () => (signal.reason instanceof GreenroomError ? signal.reason.code : undefined);
  return hidingPaths(async () => {
    await makeFolder(folder);
    let willResume = false;
    try {
      return await work(folder);
    } catch (error) {
      willResume = stoppedBy() === "closed" || (stoppedBy() !== "lease_lost" && attempt < JOB_ATTEMPTS);
      throw error;
    } finally {
      if (!willResume) await removeAll(folder);
      await sweep(dirname(folder)).catch(() => {});
    }
  });
}
