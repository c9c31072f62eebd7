import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseCq } from "./segments.ts";

const RUNS = { seed: 11, numRuns: 2_000 };
const awkward = fc.string({
  unit: fc.constantFrom("[", "]", "[CQ:", ",", "=", "&", "&amp;", "&#91;", "&#44;", "at", "字", "\n"),
});
const escapeText = (text) => text.replaceAll("&", "&amp;").replaceAll("[", "&#91;").replaceAll("]", "&#93;");

test("C29 a parameter is split at its first = and unescaped once", () => {
  expect(parseCq("[CQ:image,file=https://example.com/p?a=1&amp;b=2&#44;3]&amp;#91;")).toEqual([
    { type: "image", data: { file: "https://example.com/p?a=1&b=2,3" } },
    { type: "text", data: { text: "&#91;" } },
  ]);
});

test("whatever was escaped comes back exactly, and never as a code", async () => {
  const property = fc.property(awkward, awkward, (text, file) => {
    const code = `[CQ:image,file=${escapeText(file).replaceAll(",", "&#44;")}]`;
    const words = text ? [{ type: "text", data: { text } }] : [];
    expect(parseCq(escapeText(text) + code + escapeText(text))).toEqual([
      ...words,
      { type: "image", data: { file } },
      ...words,
    ]);
  });
  await fc.assert(property, RUNS);
});

test("any string is read, and one without a whole code stays text", async () => {
  const property = fc.property(awkward, (raw) => {
    const codes = parseCq(raw).filter(({ type }) => type !== "text");
    expect(codes.length).toBeLessThan(Math.min(raw.split("[CQ:").length, raw.split("]").length));
  });
  await fc.assert(property, RUNS);
  expect(parseCq("[CQ:a,".repeat(200_000))).toHaveLength(1);
});
