import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, truncate } from "node:fs/promises";
import { dirname, posix } from "node:path";
import { GreenroomError } from "@greenroom/core";
import { makeFolder, removeAll, statOf } from "../system/files.ts";
import type { ResourceFile } from "./catalogue.ts";

export interface DownloadOptions {
  readonly fetch: typeof fetch;
  readonly signal?: AbortSignal;
  onBytes(phase: "downloading" | "verifying", bytes: number): void;
}

/** The address stays out, since it may be signed. */
const failed = ({ path }: ResourceFile, problem: string, hint: string, cause?: unknown) =>
  new GreenroomError("download_failed", { message: `${posix.basename(path)} ${problem}.`, hint, cause });

const AGAIN = "Install it again. The download goes on where it stopped.";
const CHECK_ENTRY = "Check its `url`, `size` and `sha256` in the catalogue.";

export async function hashOf(path: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path, { signal })) hash.update(chunk);
  return hash.digest("hex");
}

interface Answer {
  readonly start: number;
  readonly body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** Asks for the bytes from `offset` on, and says where those that come begin. */
async function ask(file: ResourceFile, offset: number, options: DownloadOptions): Promise<Answer> {
  // Ranges count encoded bytes, so none may be compressed on the way.
  const headers = { "accept-encoding": "identity", ...(offset > 0 && { range: `bytes=${offset}-` }) };
  const response = await options.fetch(file.url, { headers, signal: options.signal });
  const { status, body } = response;
  const start =
    status === 206 ? Number(/^bytes (\d+)-/.exec(response.headers.get("content-range") ?? "")?.[1]) : 0;
  if (response.ok && start <= offset) return { start, body: body ?? [] };
  await body?.cancel();
  if (offset > 0 && (status === 416 || status === 206)) return ask(file, 0, options);
  throw failed(file, `was refused by its server (${status})`, status < 500 ? CHECK_ENTRY : AGAIN);
}

async function receive(
  file: ResourceFile,
  path: string,
  offset: number,
  options: DownloadOptions,
): Promise<number> {
  const handle = await open(path, "a");
  try {
    const { start, body } = await ask(file, offset, options);
    let size = start;
    await truncate(path, start);
    for await (const chunk of body) {
      size += chunk.length;
      if (size > file.size) break;
      await handle.appendFile(chunk);
      options.onBytes("downloading", size);
    }
    await handle.sync();
    return size;
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof GreenroomError || "syscall" in Object(error)) throw error;
    throw failed(file, "could not be downloaded: the connection failed", AGAIN, error);
  } finally {
    await handle.close();
  }
}

/** Completes the file at `path`, and checks it. Bytes that are wrong are removed, and bytes that are few stay. */
export async function download(file: ResourceFile, path: string, options: DownloadOptions): Promise<void> {
  await makeFolder(dirname(path));
  const found = (await statOf(path))?.size;
  const offset = found !== undefined && found <= file.size ? found : 0;
  const size = found === file.size ? found : await receive(file, path, offset, options);
  if (size < file.size)
    throw failed(file, `ended after ${size} of ${file.size} bytes`, `${AGAIN} ${CHECK_ENTRY}`);
  options.onBytes("verifying", file.size);
  if (size === file.size && (await hashOf(path, options.signal)) === file.sha256) return;
  await removeAll(path);
  // What an earlier download left may have been the wrong part.
  if (offset > 0) return download(file, path, options);
  throw failed(
    file,
    size > file.size ? "is larger than the catalogue says" : "does not match its hash",
    CHECK_ENTRY,
  );
}
