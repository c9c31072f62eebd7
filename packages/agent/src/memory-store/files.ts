import type { FileStore } from "@greenroom/core";
import type { Shelf } from "./shelf.ts";

/** Small enough to pass as the arguments of one call. */
const CHUNK_BYTES = 32_768;

export interface StoredFile {
  chunks: readonly Uint8Array[];
}

/** A snapshot holds each chunk in base64. */
export const restoreFile = (saved: readonly string[] = []): StoredFile => ({
  chunks: saved.map((chunk) => Uint8Array.from(atob(chunk), (byte) => byte.charCodeAt(0))),
});

export const saveFile = ({ chunks }: StoredFile): string[] =>
  chunks.map((chunk) => btoa(String.fromCharCode(...chunk)));

async function* copies(chunks: readonly Uint8Array[]): AsyncIterable<Uint8Array> {
  for (const chunk of chunks) yield chunk.slice();
}

export const fileStore = (shelf: Shelf<StoredFile, unknown>): FileStore => ({
  async write(id, bytes) {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const part of bytes instanceof Uint8Array ? [bytes] : bytes) {
      for (let at = 0; at < part.length; at += CHUNK_BYTES) {
        chunks.push(new Uint8Array(part.subarray(at, at + CHUNK_BYTES)));
      }
      size += part.length;
    }
    shelf.open(id).chunks = chunks;
    return size;
  },
  async read(id) {
    const file = shelf.find(id);
    return file && copies(file.chunks);
  },
  remove: async (id) => shelf.delete(id),
});
