import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { settleCopy } from "greenroom/agent";
import { backupSqliteStore, sqliteStore } from "greenroom/sqlite";
import { expect, onTestFinished, test, vi } from "vitest";
import { contents, fill, refunder, scratchFolder } from "./support/filled-store.ts";
import { ask } from "./support/work-scripts.ts";

function site() {
  const folder = scratchFolder();
  const [from, to] = [join(folder, "live.db"), join(folder, "backups", "copy.db")];
  const [live, copy] = [sqliteStore(from), sqliteStore(to)];
  onTestFinished(() => Promise.all([live.close(), copy.close()]));
  return { folder, from, to, live, copy, backUp: () => backupSqliteStore(from, to, { settle: settleCopy }) };
}

const approve = (mira, { id }) => mira.resume(id, { by: "ann", approve: true }).outcome;

test("a copy made while the store is written has every scope, index and file, and is private", async () => {
  const { to, live, copy, backUp } = site();
  await fill(live);
  let copying = true;
  const writing = (async () => {
    for (let seq = 1; copying; seq++) {
      await live.commit([
        { op: "append", log: "l", seq, id: `${seq}`, value: null },
        { op: "put", collection: "c", id: "last", value: seq },
      ]);
    }
  })();
  await vi.waitFor(async () => expect(await live.logs.bySeq("l", [1])).toHaveLength(1));
  await backUp().finally(() => (copying = false));
  await writing;
  expect(readdirSync(join(to, ".."))).toEqual(["copy.db", "copy.db-files"]);
  if (process.platform !== "win32")
    expect([to, `${to}-files`].map((path) => statSync(path).mode & 0o77)).toEqual([0, 0]);
  expect(await contents(copy)).toEqual(await contents(live));
  const [last] = await copy.logs.range("l", { limit: 1, newest: true });
  expect((await copy.records.get("c", ["last"]))[0].value).toBe(last.seq);
});

test("in the copy an open approval is expired and a running effect unknown, and the original goes on", async () => {
  const { live, copy, backUp } = site();
  const { promise: finished, resolve: finish } = Promise.withResolvers();
  const run = vi.fn(() => finished);
  const mira = refunder(live.scope("shop"), run);
  const askIn = async (id) =>
    (await mira.hear(ask("Refund.", { room: { id, kind: "group" } })).outcome).request;
  const [open, approved] = [await askIn("open"), await askIn("running")];
  const running = approve(mira, approved);
  await vi.waitFor(() => expect(run).toHaveBeenCalled());
  await backUp();
  finish("ok");
  expect([(await running).status, (await approve(mira, open)).status]).toEqual(["replied", "replied"]);

  const runAgain = vi.fn();
  const restored = refunder(copy.scope("shop"), runAgain);
  await restored.runDue();
  expect(await restored.requests.list()).toEqual([]);
  expect((await approve(restored, open)).error.code).toBe("request_expired");
  const [{ effects }] = await restored.runs.list({ room: "running" });
  expect(effects).toEqual([{ tool: "refund", status: "outcome_unknown" }]);
  expect((await restored.history.list({ room: "running" })).at(-1).text).toContain("Outcome unknown");
  expect(runAgain).not.toHaveBeenCalled();
});

test("a missing source, another kind of file and a taken name are refused, and leave nothing behind", async () => {
  const { folder, from, to, live, backUp } = site();
  await expect(backUp()).rejects.toMatchObject({ code: "not_found" });
  writeFileSync(join(folder, "notes.txt"), "Not a database. ".repeat(100));
  const options = { settle: settleCopy };
  await expect(backupSqliteStore(join(folder, "notes.txt"), to, options)).rejects.toThrow(
    "not a Greenroom database",
  );
  await fill(live);
  await expect(backupSqliteStore(from, from, options)).rejects.toMatchObject({ code: "conflict" });
  await expect(
    backupSqliteStore(from, to, { settle: () => Promise.reject(new Error("No.")) }),
  ).rejects.toThrow("No.");
  expect(readdirSync(join(to, ".."))).toEqual([]);
});
