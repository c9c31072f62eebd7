import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { encodeWav } from "@greenroom/core";
import { tone } from "../tone.mjs";

/** Says the last line of its input, as the older piper does, at 20 ms a character. */
export default function piper(args, { hz }) {
  const text = { type: "string" };
  const { values } = parseArgs({ args, options: { model: text, speaker: text, output_file: text } });
  const line = readFileSync(0, "utf8").trim().split("\n").at(-1);
  writeFileSync(values.output_file, encodeWav(tone(20 * line.length, { sampleRate: 22_050, hz })));
}
