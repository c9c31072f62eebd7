import * as fc from "fast-check";
import { distance } from "fastest-levenshtein";
import { expect, test } from "vitest";
import { createRepeatCheck } from "./index.ts";

const FOG = "The fog is rolling in over the harbour again.";

test("a repeat is nine tenths the same, whatever its case and spacing", () => {
  const { isRepeat } = createRepeatCheck(["", FOG, "0123456789"]);
  expect(["the fog is  rolling in over the harbor again", "012345678x"].map(isRepeat)).toEqual([true, true]);
  expect(["The fog is rolling in.", "01234567xx", ""].map(isRepeat)).toEqual([false, false, false]);
});

test("a different reply is let go within its first words", () => {
  const { couldRepeat } = createRepeatCheck([FOG]);
  expect(["", "The fog is", "Oh, the fog", FOG].map(couldRepeat)).toEqual([true, true, true, true]);
  expect(["Welcome b", "The fog is gone at last", `${FOG} And so on.`].map(couldRepeat)).toEqual([
    false,
    false,
    false,
  ]);
  expect(createRepeatCheck([]).couldRepeat("")).toBe(false);
});

test("long replies are compared to their end", () => {
  const long = Array.from({ length: 2000 }, (_, index) => index).join(" ");
  const { couldRepeat, isRepeat } = createRepeatCheck([long]);
  expect(isRepeat(`Well, ${long}`)).toBe(true);
  expect(isRepeat(long.slice(0, 4000).padEnd(long.length, "x"))).toBe(false);
  expect(couldRepeat("x".repeat(120))).toBe(false);
});

test("couldRepeat is true exactly when some continuation is a repeat", async () => {
  const similar = (a, b) => distance(a, b) * 10 <= Math.max(a.length, b.length);
  const letters = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom(..."abc"), minLength, maxLength, size: "max" });
  const property = fc.property(
    letters(1, 60),
    fc.nat(60),
    fc.nat(5),
    letters(0, 8),
    (earlier, at, gap, typo) => {
      const start = earlier.slice(0, at) + typo + earlier.slice(at + gap, at + gap + 6);
      const endings = Array.from({ length: earlier.length + 1 }, (_, index) => earlier.slice(index));
      const check = createRepeatCheck([earlier]);
      expect(check.couldRepeat(start)).toBe(endings.some((ending) => similar(start + ending, earlier)));
      expect(check.isRepeat(start)).toBe(similar(start, earlier));
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 1000 });
});
