import type { Store } from "@greenroom/core";
import { commitCases } from "./commits.ts";
import { testFileStore } from "./files.ts";
import { lifecycleCases, sharingCases } from "./lifecycle.ts";
import { logCases } from "./logs.ts";
import { recordCases } from "./records.ts";
import { register, type SuiteOptions } from "./suite.ts";
import { textCases } from "./text.ts";
import { testVectorStore } from "./vectors.ts";
import { watcherCases } from "./watcher.ts";

/** Options of {@link testStore}: your test function, and how to open the store under test. */
export interface StoreSuiteOptions<Subject extends Store> extends SuiteOptions<Subject> {
  /** Opens the same data again, as another process would. Without it, the tests of sharing are left out. */
  reconnect?(store: Subject): Store | Promise<Store>;
}

/**
 * Registers the tests that a store must pass, those of its vectors and files included. Each store is let go after its
 * test, so run them one at a time.
 *
 * Beyond what `Store` states, they require that any string works as an id, key, name or term, including NUL and lone
 * surrogates; that a deleted record starts again at version 1; and that an index order which is not finite rejects
 * with `invalid_input`.
 */
export function testStore<Subject extends Store>(options: StoreSuiteOptions<Subject>): void {
  const opened: Store[] = [];
  async function open<Opened extends Store>(opening: Opened | Promise<Opened>): Promise<Opened> {
    opened.push(await opening);
    return opening;
  }
  const create = () => open(options.create());
  const test = (name: string, run: () => Promise<void>) =>
    options.test(name, () =>
      run().finally(() => Promise.all(opened.splice(0).map((store) => store.retain()()))),
    );

  register("records", recordCases, { test, create });
  register("logs", logCases, { test, create });
  register("text", textCases, { test, create });
  register("commits", commitCases, { test, create });
  register("store", lifecycleCases, { test, create });
  testVectorStore({ test, create: async () => (await create()).vectors });
  testFileStore({ test, create: async () => (await create()).files });

  const { reconnect } = options;
  if (!reconnect) return;
  const createPair = async () => {
    const store = await create();
    return [store, await open(reconnect(store))] as const;
  };
  register("sharing", sharingCases, { test, create: createPair });
  register("watcher", watcherCases, { test, create: createPair });
}
