import { type Presence, type Store, storeKey } from "@greenroom/core";
import { commit } from "./commit.ts";
import { fileStore } from "./files.ts";
import { logReader } from "./logs.ts";
import { findRecords } from "./records.ts";
import { createShelf } from "./shelf.ts";
import { checkSnapshot, SNAPSHOT_FORMAT, type StoreSnapshot } from "./snapshot.ts";
import { textIndex } from "./text.ts";
import { vectorStore } from "./vectors.ts";
import { restoreWorkspace, saveWorkspace } from "./workspace.ts";

export type { StoreSnapshot };

/** A store kept in memory, from {@link memoryStore}. `snapshot()` gives its contents as JSON. */
export interface MemoryStore extends Store {
  /** Every scope as it is now, with its files and vectors. */
  snapshot(): StoreSnapshot;
}

const nothingToDo = async () => {};

function presenceOf(lineage: string, generation: number): Presence {
  const prefix = `${lineage}:`;
  return {
    process: prefix + generation,
    hasEnded: async (process) =>
      process.startsWith(prefix) && Number(process.slice(prefix.length)) < generation,
  };
}

/**
 * A store that lasts as long as the process. Given a snapshot, it goes on from there independently, as if the
 * source's process had ended.
 *
 * @example
 * ```ts
 * import { memoryStore } from "greenroom";
 *
 * const store = memoryStore();
 * const copy = memoryStore(store.snapshot());
 * ```
 */
export function memoryStore(snapshot?: StoreSnapshot): MemoryStore {
  if (snapshot !== undefined) checkSnapshot(snapshot);
  const lineage = snapshot?.lineage ?? Math.random().toString(36).slice(2);
  const generation = (snapshot?.generation ?? 0) + 1;
  const presence = presenceOf(lineage, generation);
  const scopes = createShelf(snapshot?.scopes, restoreWorkspace, saveWorkspace);

  function open(tenant: string): Store {
    const workspace = scopes.open(tenant);
    return {
      tenant,
      records: {
        async get(collection, ids) {
          const records = workspace.records.find(collection);
          return ids.map((id) => records?.byId.get(id)?.record);
        },
        async find(collection, query) {
          const records = workspace.records.find(collection);
          return records ? findRecords(records, query) : [];
        },
      },
      logs: logReader(workspace.logs),
      text: textIndex(workspace.texts),
      vectors: vectorStore(workspace.vectors),
      files: fileStore(workspace.files),
      presence,
      commit: async (writes) => commit(workspace, writes),
      scope: (name) => open(`${tenant}/${storeKey(name)}`),
      purge: nothingToDo,
      retain: () => nothingToDo,
    };
  }

  return Object.assign(open(""), {
    snapshot: () => ({ format: SNAPSHOT_FORMAT, lineage, generation, scopes: scopes.save() }),
  });
}
