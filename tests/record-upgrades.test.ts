import { memoryStore } from "greenroom";
import { defineCollection } from "greenroom/core";
import { expect, test } from "vitest";

const listed = () => [{ key: "all", order: 0 }];
const steps = [({ body }) => ({ text: body }), ({ text }) => ({ lines: [text] })];
const [first, second, third] = [0, 1, 2].map((count) =>
  defineCollection("notes", listed, steps.slice(0, count)),
);

test("each record passes through the upgrades that it lacks, and no others", async () => {
  const store = memoryStore();
  await store.commit([
    first.put("a", { body: "A" }),
    second.put("b", { text: "B" }),
    third.put("c", { lines: ["C"] }),
  ]);
  const upgraded = ["A", "B", "C"].map((text) => ({ version: 1, value: { lines: [text] } }));
  expect(await third.getMany(store, ["a", "b", "c", "d"])).toMatchObject([...upgraded, undefined]);
  expect(await third.find(store, { keys: ["all"], limit: 9 })).toMatchObject(upgraded);
  expect((await first.get(store, "a")).value).toEqual({ body: "A" });
});

test("a record from a later version is refused, not misread", async () => {
  const store = memoryStore();
  await store.commit([second.put("b", { text: "B" })]);
  await expect(first.get(store, "b")).rejects.toMatchObject({ code: "store_too_new" });
});

test.each([null, 0, "text", { $format: 9, value: "mine" }])(
  "%j comes back as it was written",
  async (value) => {
    const store = memoryStore();
    await store.commit([first.put("a", value)]);
    expect((await first.get(store, "a")).value).toEqual(value);
  },
);
