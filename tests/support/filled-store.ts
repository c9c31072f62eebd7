// A SQLite store with something of every kind in every scope, for the tests of moving and copying.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createCharacter, defineTool, type Store } from "greenroom";
import { readAll } from "greenroom/core";
import { callTool, scriptedModel } from "greenroom/testing";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { relaying } from "./work-scripts.ts";

const ODD = "a\0🐱\ud83d/%";
const VECTOR = { vector: Float32Array.of(0, 2), audience: [ODD] };

const scopesOf = (store: Store) => [store, store.scope("a/b 🐱"), store.scope("a").scope("")];

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "greenroom-copy-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export async function fill(root: Store): Promise<void> {
  for (const [at, store] of scopesOf(root).entries()) {
    const put = {
      op: "put",
      collection: ODD,
      id: ODD,
      value: [ODD, at],
      indexes: [{ key: ODD, order: 1.5 }],
    } as const;
    await store.commit([
      ...[put, put],
      ...Array.from(
        { length: 600 },
        (_, n) => ({ op: "append", log: ODD, seq: n + 1, id: ODD + n, value: at }) as const,
      ),
      { op: "index", index: ODD, id: ODD, terms: [ODD, "cat"], audience: [ODD] },
      { op: "index", index: ODD, id: "gone", terms: [ODD], audience: [ODD] },
      { op: "unindex", index: ODD, id: "gone" },
    ]);
    await store.vectors.upsert(ODD, [{ id: ODD + at, ...VECTOR }]);
    await store.files.write(
      ODD,
      new Uint8Array(at * 400_000).map((_, n) => n),
    );
  }
}

/** All that `fill` wrote, read back. */
export const contents = (root: Store) =>
  Promise.all(
    scopesOf(root).map(async (store) => {
      const file = await store.files.read(ODD);
      return [
        await store.records.find(ODD, { keys: [ODD], limit: 9 }),
        await store.logs.range(ODD, { limit: 1_000 }),
        await store.text.search(ODD, { terms: [ODD], audience: [ODD], limit: 9 }),
        await store.vectors.search(ODD, { ...VECTOR, limit: 9 }),
        file && Buffer.from(await readAll(file)).toString("base64"),
      ];
    }),
  );

/** A character that answers every message by refunding, with approval. */
export function refunder(store: Store, run: () => unknown) {
  const refund = defineTool({
    name: "refund",
    description: "Refunds.",
    input: z.object({}),
    mutatesData: true,
    run,
  });
  const mira = createCharacter({
    persona: { name: "Mira" },
    model: scriptedModel(relaying(callTool("refund"))),
    store,
    owners: ["ann"],
    tools: [refund],
    learning: false,
  });
  onTestFinished(() => mira.close());
  return mira;
}
