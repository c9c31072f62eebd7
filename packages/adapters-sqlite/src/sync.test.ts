import { fdatasync, fdatasyncSync } from "node:fs";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { openStore, put, scratchPath } from "../test/scratch.mjs";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, fdatasync: vi.fn(fs.fdatasync), fdatasyncSync: vi.fn(fs.fdatasyncSync) };
});
beforeEach(() => vi.clearAllMocks());

const syncs = () => fdatasync.mock.calls.length + fdatasyncSync.mock.calls.length;

test("concurrent commits share one sync", async () => {
  const store = openStore(scratchPath());
  await Promise.all(Array.from({ length: 100 }, (_, at) => store.commit([put(`${at}`)])));
  expect(syncs()).toBe(1);
});

test("sync: false skips it, and the next synced commit makes up for that even if it is empty", async () => {
  const store = openStore(scratchPath());
  await store.commit([put("a")], { sync: false });
  expect(syncs()).toBe(0);
  await store.commit([]);
  expect(syncs()).toBe(1);
});

test("a commit whose sync fails is not acknowledged", async () => {
  fdatasyncSync.mockImplementationOnce(() => {
    throw Object.assign(new Error("no space"), { code: "ENOSPC" });
  });
  await expect(openStore(scratchPath()).commit([put("a")])).rejects.toThrow(/disk is full/);
});

test("a value that is not JSON fails its own commit and no other", async () => {
  const store = openStore(scratchPath());
  const results = await Promise.allSettled(
    [[put("a")], [put("b"), put("c", 1n)], [put("d")]].map((writes) => store.commit(writes)),
  );
  expect(results.map(({ value, reason }) => value?.ok ?? reason.code)).toEqual([true, "storage_error", true]);
  expect((await store.records.get("c", ["a", "b", "d"])).map(Boolean)).toEqual([true, false, true]);
});

test("a slow disk is synced off the event loop", async () => {
  let time = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (time += 10));
  onTestFinished(() => clock.mockRestore());
  const store = openStore(scratchPath());
  for (let at = 0; at < 10; at++) await store.commit([put(`${at}`)]);
  expect([fdatasyncSync.mock.calls.length, fdatasync.mock.calls.length]).toEqual([4, 6]);
});
