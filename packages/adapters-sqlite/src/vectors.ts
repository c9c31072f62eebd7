import { checkVector, createVectorIndex, type VectorIndex, type VectorStore } from "@greenroom/core";
import type { Name } from "./connection.ts";
import type { Database } from "./database.ts";
import type { IndexKind, Mirrors } from "./mirrors.ts";
import { dropEntries, putEntry, readBodySize, removeEntry } from "./search-entries.ts";

const FLOAT_BYTES = Float32Array.BYTES_PER_ELEMENT;

export const VECTORS: IndexKind<VectorIndex, Uint8Array> = {
  create: createVectorIndex,
  add(index, id, { buffer, byteOffset, length }, audience) {
    index.set({ id, vector: new Float32Array(buffer, byteOffset, length / FLOAT_BYTES), audience });
  },
};

export function vectorStore(database: Database, mirrors: Mirrors<VectorIndex>, tenant: string): VectorStore {
  const named = (name: string): Name => ({ tenant, kind: "vectors", name });
  return {
    upsert: (name, entries) =>
      database.write((sql) => {
        const owner = sql.intern(named(name));
        const size = readBodySize(sql, owner);
        const dimensions = size ? size / FLOAT_BYTES : entries[0]?.vector.length;
        for (const entry of entries) {
          checkVector(entry.vector, dimensions);
          putEntry(sql, owner, entry, new Uint8Array(new Float32Array(entry.vector).buffer));
        }
      }, true),
    remove: (name, ids) =>
      database.write((sql) => {
        for (const id of ids) removeEntry(sql, sql.lookUp(named(name)), id);
      }, true),
    search: async (name, query) => (await mirrors.current(named(name))).search(query),
    drop: (name) => database.write((sql) => dropEntries(sql, sql.lookUp(named(name))), true),
  };
}
