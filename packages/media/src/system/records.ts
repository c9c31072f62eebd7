import type { Collection, Store } from "@greenroom/core";

/** Changes a record, again if another writer came between. */
export async function amend<Value>(
  store: Store,
  collection: Collection<Value>,
  id: string,
  change: (value: Value | undefined) => Value,
): Promise<Value> {
  while (true) {
    const found = await collection.get(store, id);
    const value = change(found?.value);
    if ((await store.commit([collection.put(id, value, found?.version ?? 0)])).ok) return value;
  }
}
