import { expect, test } from "vitest";
import { memoryStore } from "../../memory-store/index.ts";
import { testStore } from "./index.ts";

/** The names of the tests that fail when the memory store is changed in this way. */
async function failuresOf(spoil) {
  const tests = [];
  const create = () => {
    const store = memoryStore();
    return { ...store, ...spoil(store) };
  };
  testStore({ test: (name, run) => tests.push({ name, run }), create });
  const failures = [];
  for (const { name, run } of tests) await run().catch(() => failures.push(name));
  return failures;
}

test.each([
  [
    "commits: a failed commit",
    (store) => ({
      async commit(writes) {
        for (const [failed, write] of writes.entries())
          if (!(await store.commit([write])).ok) return { ok: false, failed };
        return { ok: true };
      },
    }),
  ],
  ["store: scopes share nothing", (store) => ({ scope: () => store })],
  [
    "text: the audience applies",
    ({ text }) => ({
      text: { search: (index, query) => text.search(index, { ...query, audience: undefined }) },
    }),
  ],
  [
    "records: odd collections",
    ({ records }) => ({
      records: {
        ...records,
        get: (name, ids) =>
          records.get(
            name,
            ids.map((id) => id.split("\0")[0]),
          ),
      },
    }),
  ],
  ["vectors: a dropped index", ({ vectors }) => ({ vectors: { ...vectors, drop: async () => {} } })],
  ["files: a file is replaced", ({ files }) => ({ files: { ...files, remove: async () => {} } })],
])("a faulty store fails %s", async (name, spoil) => {
  expect(await failuresOf(spoil)).toContainEqual(expect.stringContaining(name));
});
