import { expect, onTestFinished, test, vi } from "vitest";
import { createWriteQueue } from "./write-queue.ts";

test("a write that comes during a long batch of an ingestion is not joined to the next batch", async () => {
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const transactions = [];
  const queue = createWriteQueue({
    lockTimeoutMs: 1_000,
    async transact(work) {
      transactions.push([]);
      work({ transaction: (_, inner) => inner() });
    },
    sync: async () => {},
  });
  const write = (name) => () => transactions.at(-1).push(name);

  await queue.write(() => {
    write("passages")();
    now += 50;
    void queue.write(write("message"), true);
  }, false);
  await queue.write(write("more passages"), false);

  expect(transactions).toEqual([["passages"], ["message"], ["more passages"]]);
});
