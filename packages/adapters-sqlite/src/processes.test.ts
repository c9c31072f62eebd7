import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { inChild, openStore, put, scratchPath } from "../test/scratch.mjs";

const HOLD_LOCK = `const db = new DatabaseSync(path); db.exec("BEGIN IMMEDIATE"); say(1); await told(); db.close();`;
const JOIN = `await store.commit([put("a")]); say(store.presence.process); await told();`;

function expectSound(path) {
  const db = new DatabaseSync(path);
  expect(db.prepare("PRAGMA integrity_check").get().integrity_check).toBe("ok");
  db.close();
}

test("processes that start together create the store once, and lose no update", async () => {
  const path = scratchPath("new/store.db");
  const race = `say("ready"); await told();
    for (let won = 0; won < 50; ) {
      const version = (await store.records.get("c", ["count"]))[0]?.version ?? 0;
      const entry = { op: "append", log: "l", seq: version + 1, id: process.pid + "-" + won, value: 0 };
      if ((await store.commit([entry, put("count", version + 1, version)])).ok) won++;
    }
    await store.close();`;
  const children = [1, 2, 3, 4].map(() => inChild(path, race));
  await Promise.all(children.map((child) => child.next()));
  for (const child of children) child.tell();
  expect(await Promise.all(children.map((child) => child.exited))).toEqual([0, 0, 0, 0]);
  const store = openStore(path);
  expect(await store.records.get("c", ["count"])).toMatchObject([{ value: 200 }]);
  expect(await store.logs.range("l", { limit: 999 })).toHaveLength(200);
});

test("after SIGKILL, every acknowledged commit is there, and none is there in part", async () => {
  const path = scratchPath();
  const write = `for (let seq = ((await store.records.get("c", ["count"]))[0]?.value ?? 0) + 1; ; seq++) {
      const id = String(seq);
      const text = { op: "index", index: "i", id, terms: ["cat"] };
      await store.commit([{ op: "append", log: "l", seq, id, value: "x".repeat(9000) }, text, put("count", seq)]);
      say(seq);
    }`;
  for (const commits of [1, 40, 250]) {
    const child = inChild(path, write);
    let acknowledged = 0;
    for (let heard = 0; heard < commits; heard++) acknowledged = await child.next();
    await child.kill();
    for (let seq = acknowledged; seq; seq = await child.next()) acknowledged = seq;
    const store = openStore(path);
    const [{ value: count }] = await store.records.get("c", ["count"]);
    expect(count).toBeGreaterThanOrEqual(acknowledged);
    expect(await store.logs.range("l", { limit: 1, newest: true })).toMatchObject([{ seq: count }]);
    expect(await store.text.search("i", { terms: ["cat"], limit: count + 1 })).toHaveLength(count);
    await store.close();
  }
  expectSound(path);
});

test("timers and reads go on while a commit waits for a lock", async () => {
  const path = scratchPath();
  const store = openStore(path);
  await store.commit([put("a")]);
  const holder = inChild(path, HOLD_LOCK);
  await holder.next();
  const waiting = store.commit([put("b")]);
  expect(await Promise.race([waiting, sleep(100, "still waiting")])).toBe("still waiting");
  expect(await openStore(path).records.get("c", ["a", "b"])).toMatchObject([{ value: "a" }, undefined]);
  holder.tell();
  expect(await waiting).toEqual({ ok: true });
});

test("a lock that is never freed gives a clear error, and the commit never happens", async () => {
  const path = scratchPath();
  const store = openStore(path, { lockTimeoutMs: 50 });
  await store.commit([put("a")]);
  const holder = inChild(path, HOLD_LOCK);
  await holder.next();
  const locked = { code: "storage_error", message: expect.stringMatching(/locked by another process/) };
  await expect(store.commit([put("b")])).rejects.toMatchObject(locked);
  await expect(store.purge()).rejects.toMatchObject(locked);
  await holder.kill();
  expect(await store.commit([put("b", 1, 0)])).toEqual({ ok: true });
});

test("a killed process has ended at once, and a paused one has not", async () => {
  const path = scratchPath();
  const child = inChild(path, JOIN);
  const name = await child.next();
  const { presence } = openStore(path);
  child.signal("SIGSTOP");
  expect(await presence.hasEnded(name)).toBe(false);
  await child.kill();
  expect(await presence.hasEnded(name)).toBe(true);
});

test("a process stays ended when another takes its place", async () => {
  const path = scratchPath();
  const first = inChild(path, JOIN);
  const firstName = await first.next();
  await first.kill();
  const secondName = await inChild(path, JOIN).next();
  const store = openStore(path);
  await store.commit([put("b")]);
  expect([await store.presence.hasEnded(firstName), await store.presence.hasEnded(secondName)]).toEqual([
    true,
    false,
  ]);
});

test("a process that closed the store has not ended", async () => {
  const path = scratchPath();
  const name = await inChild(
    path,
    `await store.commit([put("b")]); await store.close(); say(store.presence.process); await told();`,
  ).next();
  const store = openStore(path);
  await store.commit([put("a")]);
  expect(await store.presence.hasEnded(name)).toBe(false);
});

test("an open, retained store does not keep its process alive", async () => {
  const child = inChild(
    scratchPath(),
    `store.retain(); await store.commit([put("a")]); await store.purge();`,
  );
  expect(await child.exited).toBe(0);
});

test("a write that does not fit fails clearly, and damages nothing", async () => {
  const path = scratchPath();
  const body = `await store.commit([put("before")]);
    const huge = "x".repeat(8e6);
    const batch = await Promise.allSettled([store.commit([put("beside")]), store.commit([put("huge", huge)])]);
    const file = await store.files.write("huge", Buffer.from(huge)).catch((error) => error.code);
    say([batch[0].status === "fulfilled", batch[1].reason.code, file, await store.commit([put("after")])]);`;
  const [beside, ...results] = await inChild(path, body, { shell: "ulimit -f 2048" }).next();
  expect(results).toEqual(["storage_error", "storage_error", { ok: true }]);
  const store = openStore(path);
  const found = await store.records.get("c", ["before", "beside", "huge", "after"]);
  expect(found.map(Boolean)).toEqual([true, beside, false, true]);
  expect(await store.files.read("huge")).toBeUndefined();
  expectSound(path);
});

test("a process that closed a locked store has not ended either", async () => {
  const path = scratchPath();
  const store = openStore(path);
  await store.commit([put("a")]);
  await inChild(path, HOLD_LOCK).next();
  await store.close();
  expect(await openStore(path).presence.hasEnded(store.presence.process)).toBe(false);
});
