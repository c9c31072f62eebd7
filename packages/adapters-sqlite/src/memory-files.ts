import type { FileStore } from "@greenroom/core";

/** Files for a database in memory, which has no folder to put them in. */
export function memoryFiles(files: Map<string, Blob>, tenant: string): FileStore {
  const key = (id: string) => `${tenant} ${id}`;
  return {
    async write(id, bytes) {
      const parts: Blob[] = [];
      for await (const part of bytes instanceof Uint8Array ? [bytes] : bytes) {
        parts.push(new Blob([part as Uint8Array<ArrayBuffer>]));
      }
      const file = new Blob(parts);
      files.set(key(id), file);
      return file.size;
    },
    read: async (id) => files.get(key(id))?.stream(),
    async remove(id) {
      files.delete(key(id));
    },
  };
}
