import * as fc from "fast-check";
import { expect, test } from "vitest";
import { clip } from "./index.ts";

test("C15 an emoji is kept whole or left out, under every limit", () => {
  const clipped = Array.from({ length: 11 }, (_, limit) => clip("abc🐢👩‍🚀", limit));
  expect(clipped).toEqual(["", "…", "a…", "ab…", "abc…", "abc…", ...Array(4).fill("abc🐢…"), "abc🐢👩‍🚀"]);
});

test("half a pair is replaced even when the text fits", () => {
  expect(clip("a\ud83d", 5)).toBe("a\ufffd");
});

test("keeps as many whole graphemes as fit", async () => {
  const segmenter = new Intl.Segmenter();
  const unit = fc.constantFrom(..."a好 \r\n\u0301\u200d©🐢👍🏽🇯🇵각ำ");
  const property = fc.property(
    fc.string({ unit, maxLength: 20 }),
    fc.integer({ min: 1, max: 20 }),
    (text, limit) => {
      const start = [...segmenter.segment(text)].findLast(({ index }) => index < limit)?.index;
      expect(clip(text, limit)).toBe(text.length <= limit ? text : `${text.slice(0, start)}…`);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 1000 });
});
