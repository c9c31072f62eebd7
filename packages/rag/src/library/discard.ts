import { setImmediate as nextTurn } from "node:timers/promises";
import type { RecordQuery, Versioned, Write } from "@greenroom/core";
import { type Base, textIndexOf, vectorIndexOf } from "./base.ts";
import {
  documents,
  type Filing,
  fileId,
  keys,
  loose,
  passageBatches,
  passages,
  type Revision,
  uploads,
} from "./records.ts";

/** How long a revision may lie untouched before anyone may take it for the remains of a crash. */
const ABANDONED_AFTER_MS = 1_800_000;

type Holder = Filing & { readonly revision: Revision };

/** Lists a revision as held by no document, so that it is found again after a crash. */
export function loosen(
  { clock }: Base,
  { base, id, audience, sources, revision }: Holder,
  ifVersion?: number,
): Write {
  const abandonedAt = clock.now() + ABANDONED_AFTER_MS;
  return loose.put(revision.id, { base, id, audience, sources, revision, abandonedAt }, ifVersion);
}

export async function removeVectors(base: Base, revision: Revision): Promise<void> {
  for (const space of revision.spaces) {
    for (const ids of passageBatches(revision)) {
      await base.vectors.remove(vectorIndexOf(base, space), ids);
      await nextTurn();
    }
  }
}

/** Removes the parts of a loose revision, and last its record. Safe to repeat. */
export async function discard(base: Base, revision: Revision): Promise<void> {
  const { store } = base;
  const index = textIndexOf(base);
  for (const ids of passageBatches(revision)) {
    const writes = ids.flatMap((id): Write[] => [passages.delete(id), { op: "unindex", index, id }]);
    await store.commit(writes, { sync: false });
    await nextTurn();
  }
  await removeVectors(base, revision);
  for (let number = 0; number < revision.files; number++) await store.files.remove(fileId(revision, number));
  await store.commit([loose.delete(revision.id)], { sync: false });
}

/** Discards the loose revisions that match. Whoever is still writing one fails at their next commit. */
export async function discardLoose(base: Base, query: Omit<RecordQuery, "limit">): Promise<boolean> {
  for (let found = false; ; found = true) {
    const [next] = await loose.find(base.store, { ...query, limit: 1 });
    if (!next) return found;
    const claim = await base.store.commit([
      loose.put(next.id, { ...next.value, abandonedAt: 0 }, next.version),
    ]);
    if (claim.ok) await discard(base, next.value.revision);
  }
}

/** Takes the document or upload that `record` is out of sight, in the caller's commit. */
export const retire = (
  base: Base,
  from: typeof documents | typeof uploads,
  record: Versioned<Holder>,
): Write[] => [from.delete(record.id, record.version), loosen(base, record.value)];

/** Removes a document, with any upload of it and any version being written. False if there was none. */
export async function removeDocument(base: Base, id: string): Promise<boolean> {
  const key = keys.record({ base: base.name, id });
  let found = false;
  for (; ; found = true) {
    const writes: Write[] = [];
    for (const from of [documents, uploads]) {
      const record = await from.get(base.store, key);
      if (record) writes.push(...retire(base, from, record));
    }
    if (writes.length > 0) await base.store.commit(writes);
    else if (!(await discardLoose(base, { keys: [keys.document(base.name, id)] }))) break;
  }
  if (found) await base.store.purge();
  return found;
}

/** Removes everything that was made from these messages, given by their `sourceKey`. */
export async function eraseSources(base: Base, sources: readonly string[]): Promise<void> {
  const query = { keys: sources.map((source) => keys.source(base.name, source)) };
  let found = false;
  // Until a whole pass finds nothing, since a document may move from one of these to another meanwhile.
  for (let isClear = false; !isClear; found ||= !isClear) {
    isClear = !(await discardLoose(base, query));
    for (const from of [uploads, documents]) {
      for await (const record of from.scan(base.store, query)) {
        await base.store.commit(retire(base, from, record));
        isClear = false;
      }
    }
  }
  if (found) await base.store.purge();
}
