import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { durationMsOf } from "@greenroom/core";
import { expect, test } from "vitest";
import { folderWith } from "../../test/kit.mjs";
import { quiet, tone, wavOf } from "../../test/tone.mjs";
import { loudnessOf } from "../audio/pieces.ts";
import { energyDetector } from "../live/detectors.ts";
import { sliceRecording } from "./slice.ts";

function slice(...parts) {
  const path = join(folderWith(), "talk.wav");
  writeFileSync(path, wavOf(...parts));
  return sliceRecording(path, { detector: energyDetector() });
}

test("short gaps are bridged, long speech is cut in a pause, blips go, and levels meet", async () => {
  const soft = tone(2_000, { level: 2_000 });
  const clips = await slice(
    soft,
    quiet(1_000),
    soft,
    quiet(3_000),
    tone(300),
    quiet(3_000),
    tone(8_000),
    quiet(300),
    tone(6_000),
  );
  expect(clips.map((clip) => Math.round(durationMsOf(clip) / 1000))).toEqual([5, 8, 6]);
  for (const { samples } of clips) expect(loudnessOf(samples)).toBeCloseTo(0.15, 2);
});

test("past ten minutes, the softest clips go", async () => {
  const loud = Array(67)
    .fill([tone(8_600), quiet(2_000)])
    .flat();
  const clips = await slice(tone(5_000, { level: 2_000 }), quiet(2_000), ...loud);
  expect(new Set(clips.map((clip) => Math.round(durationMsOf(clip) / 1000)))).toEqual(new Set([9]));
  expect(clips.reduce((ms, clip) => ms + durationMsOf(clip), 0)).toBeLessThanOrEqual(600_000);
});
