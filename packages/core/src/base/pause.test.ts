import { expect, onTestFinished, test, vi } from "vitest";
import { createPause } from "./pause.ts";

test("calls made together run in order, with a rest after each slice of time", async () => {
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const order = [];
  const pause = createPause(10, async () => void order.push("rest"));
  function work(number) {
    now += 6;
    order.push(number);
    return number;
  }
  expect(await Promise.all([1, 2, 3, 4, 5].map((number) => pause(() => work(number))))).toEqual([
    1, 2, 3, 4, 5,
  ]);
  expect(order).toEqual([1, 2, "rest", 3, 4, "rest", 5]);
});
