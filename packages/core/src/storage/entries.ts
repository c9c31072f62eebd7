import type { Bytes, IndexEntry, VectorEntry, Versioned, Write } from "./store.ts";

/** One thing that a store holds, on its way to another store. `tenant` is that of its scope. */
export type StoreEntry = { readonly tenant: string } & (
  | ({
      readonly op: "record";
      readonly collection: string;
      readonly indexes: readonly IndexEntry[];
    } & Versioned)
  | Extract<Write, { op: "append" | "index" }>
  | ({ readonly op: "vector"; readonly index: string } & VectorEntry)
  | { readonly op: "file"; readonly id: string; readonly bytes: Bytes }
);

/** A store that can take over the whole of another. */
export interface MoveTarget {
  /** Tells this store from every other, by whatever address it is reached. */
  identity(): Promise<string>;
  /**
   * Stores all entries or none, and commits only after reading the last. Rejects with `conflict` unless the
   * store is empty. If the move named `moveId` was already made, it reads nothing and resolves.
   */
  receive(moveId: string, entries: AsyncIterable<StoreEntry>): Promise<void>;
}
