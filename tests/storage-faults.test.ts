import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { promisify } from "node:util";
import { createCharacter } from "greenroom";
import { sqliteStore } from "greenroom/sqlite";
import { reply, scriptedModel } from "greenroom/testing";
import { expect, test } from "vitest";
import { scratchFolder } from "./support/filled-store.ts";

const room = { id: "dm", kind: "direct" } as const;
const failure = (message) => ({
  status: "failed",
  error: { code: "storage_error", message: expect.stringMatching(message), hint: expect.any(String) },
});

function open(path) {
  const model = scriptedModel(() => reply("Noted."));
  const store = sqliteStore(path, { lockTimeoutMs: 50 });
  const mira = createCharacter({ persona: { name: "Mira" }, model, store });
  mira.on("background.failed", () => {});
  const say = (id) => mira.hear({ id, room, from: { id: "ann", name: "Ann" }, text: `Line ${id}.` }).outcome;
  const heard = async () =>
    (await mira.history.list({ room, limit: 1_000 }))
      .filter(({ from }) => from.id === "ann")
      .map(({ id }) => id);
  return { mira, model, say, heard };
}

async function usedStore() {
  const path = join(scratchFolder(), "mira.db");
  const { mira, say } = open(path);
  await say("first");
  await mira.close();
  return path;
}

function expectSound(path) {
  const db = new DatabaseSync(path);
  expect(db.prepare("PRAGMA integrity_check").get().integrity_check).toBe("ok");
  db.close();
}

test("when the store cannot grow, turns fail clearly, and all that was accepted is there afterwards", async () => {
  const path = await usedStore();
  const child = [
    process.execPath,
    "--conditions=greenroom-source",
    join(import.meta.dirname, "support/full-disk-child.ts"),
    path,
  ];
  const { stdout } = await promisify(execFile)("sh", ["-c", 'ulimit -f 1024; exec "$@"', "sh", ...child]);
  const turns = JSON.parse(stdout);
  expect(turns[0].outcome.status).toBe("replied");
  expect(turns.at(-1).outcome).toMatchObject(failure(/mira\.db.*could not be written/));
  expectSound(path);

  const { mira, say, heard } = open(path);
  expect((await say("last")).status).toBe("replied");
  expect(await heard()).toEqual([
    "first",
    ...turns.filter(({ accepted }) => accepted).map(({ id }) => id),
    "last",
  ]);
  await mira.close();
});

test("a locked database fails the turn before any model call, and the same message works once it is free", async () => {
  const path = await usedStore();
  const other = new DatabaseSync(path);
  other.exec("BEGIN IMMEDIATE");
  const { mira, model, say, heard } = open(path);
  expect(await say("second")).toMatchObject(failure(/mira\.db.*locked/));
  expect(model.requests).toEqual([]);
  other.close();

  expect((await say("second")).status).toBe("replied");
  expect(await heard()).toEqual(["first", "second"]);
  await mira.close();
  expectSound(path);
});

test.each([
  ["its header overwritten", (bytes) => bytes.fill("x", 0, 100), /not a Greenroom database/],
  ["its pages overwritten", (bytes) => bytes.fill("x", 4_096), /corrupt/],
  ["its end cut off", (bytes) => bytes.subarray(0, bytes.length / 2), /corrupt/],
])("a database with %s is named as the cause, and left as it is", async (_, damage, message) => {
  const path = await usedStore();
  const damaged = damage(readFileSync(path));
  writeFileSync(path, damaged);
  const { mira, model, say, heard } = open(path);
  expect(await say("second")).toMatchObject(failure(message));
  await expect(heard()).rejects.toMatchObject(failure(message).error);
  await mira.close();
  expect(model.requests).toEqual([]);
  expect(readFileSync(path).equals(damaged)).toBe(true);
});
