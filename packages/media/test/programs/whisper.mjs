import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";

export default function whisper(args, { prints }) {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }];
  const options = { model: text, language: text, file: text, "no-timestamps": flag, "no-prints": flag };
  const { values } = parseArgs({ args, options });
  assert.equal(readFileSync(values.file).readUInt32LE(24), 16_000, "WAV file must be 16 kHz");
  console.log(values["no-timestamps"] ? prints : `[00:00:00.000 --> 00:00:01.000] ${prints}`);
}
