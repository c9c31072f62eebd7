import { joinSamples } from "@greenroom/core";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { tone } from "../../test/tone.mjs";
import { cutAtPauses, loudnessOf } from "./pieces.ts";
import { createResampler, resample } from "./resample.ts";

const cut = (samples, size) =>
  Array.from({ length: Math.ceil(samples.length / size) }, (_, at) =>
    samples.subarray(at * size, (at + 1) * size),
  );
const crossings = (samples) => samples.filter((sample, at) => sample >= 0 && samples[at - 1] < 0).length;

test.each([
  [48_000, 16_000],
  [44_100, 16_000],
  [8_000, 16_000],
  [22_050, 48_000],
])("%i Hz to %i Hz keeps length, pitch and level", (from, to) => {
  const input = tone(1_000, { sampleRate: from, hz: 1_000 });
  const { samples } = resample(input, to);
  expect(samples).toHaveLength(to);
  expect(Math.abs(crossings(samples) - 1_000)).toBeLessThan(10);
  expect(loudnessOf(samples) / loudnessOf(input.samples)).toBeCloseTo(1, 1);
});

test("what the new rate cannot hold is filtered out, not folded down", () => {
  const input = tone(500, { sampleRate: 48_000, hz: 12_000 });
  expect(loudnessOf(resample(input, 16_000).samples)).toBeLessThan(loudnessOf(input.samples) / 100);
});

test("resampling is the same however the input is cut", async () => {
  const rate = fc.constantFrom(8_000, 16_000, 22_050, 44_100, 48_000);
  const property = fc.property(rate, rate, fc.integer({ min: 1, max: 500 }), (from, to, size) => {
    const input = tone(30, { sampleRate: from });
    expect(joinSamples(cut(input.samples, size).map(createResampler(from, to)))).toEqual(
      resample(input, to).samples,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([333, 16_000, 99_999])("pieces end in pauses and add up, from chunks of %i", async (size) => {
  const parts = [tone(2_400), tone(200, { hz: 0 }), tone(2_200), tone(200, { hz: 0 }), tone(1_000)];
  const whole = joinSamples(parts.map(({ samples }) => samples));
  const chunks = cut(whole, size).map((samples) => ({ sampleRate: 16_000, samples }));
  const pieces = await Array.fromAsync(cutAtPauses(chunks, 3_000), ({ samples }) => samples.slice());
  expect(pieces.map(({ length }) => length / 16)).toEqual([2_550, 2_350, 1_100]);
  expect(Buffer.from(joinSamples(pieces).buffer).equals(Buffer.from(whole.buffer))).toBe(true);
});
