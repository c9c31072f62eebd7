import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { parseArgs } from "node:util";
import { encodeWav } from "@greenroom/core";
import { tone } from "../tone.mjs";

/** Takes the whole track for the voice, and makes up an accompaniment at 110 Hz. */
export default function demucs(args) {
  const text = (short) => ({ type: "string", ...(short && { short }) });
  const options = { "two-stems": text(), name: text("n"), out: text("o"), device: text("d") };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [track] = positionals;
  assert.equal(values["two-stems"], "vocals");
  // The real one also exits with 0 here.
  if (!existsSync(track)) return console.error(`File ${track} does not exist.`);

  for (const percent of [0, 50, 100])
    process.stderr.write(`\r${String(percent).padStart(3)}%|███| 1/2 [00:01<00:01]`);
  const stems = join(values.out, values.name, parse(track).name);
  mkdirSync(stems, { recursive: true });
  copyFileSync(track, join(stems, "vocals.wav"));
  const band = tone(statSync(track).size / 176.4, { sampleRate: 44_100, hz: 110, level: 4_000 });
  writeFileSync(join(stems, "no_vocals.wav"), encodeWav(band));
}
