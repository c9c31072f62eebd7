import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { encodeWav } from "@greenroom/core";
import { converted } from "../tone.mjs";
import { hang } from "./main.mjs";

const FLAGS = "input_path output_path pth_path index_path pitch index_rate protect f0_method".split(" ");

export default async function applio([script, mode, ...args], { hyphens, fault, hangAtCall }) {
  assert(existsSync(script) && mode === "infer", "run core.py infer from Applio's root");
  const spelled = (flag) => (hyphens ? flag.replace("_", "-") : flag);
  if (args.includes("--help"))
    return console.log(FLAGS.map((flag) => `  --${spelled(flag)} VALUE`).join("\n"));

  const options = Object.fromEntries(FLAGS.map((flag) => [spelled(flag), { type: "string" }]));
  const { values } = parseArgs({
    args: args
      .join("\0")
      .replace(/\0(-\d)/g, "=$1")
      .split("\0"),
    options,
  });
  const given = (flag) => values[spelled(flag)];
  for (const flag of FLAGS.slice(0, 4)) assert(given(flag) !== undefined, `--${flag} is required`);
  for (const flag of ["index_rate", "protect"])
    assert.match(given(flag) ?? "0", /^\d(\.\d\d?)?$/, "invalid choice");
  assert(given("output_path").endsWith(".wav") && existsSync(given("pth_path")), "bad paths");

  console.log(`Converting audio '${given("input_path")}'...`);
  if (readFileSync("calls.jsonl", "utf8").trim().split("\n").length === hangAtCall) await hang();
  if (fault === "exception") {
    return console.log(`An error occurred during execution: cannot load '${given("pth_path")}'`);
  }
  const audio = converted(readFileSync(given("input_path")));
  if (fault === "silence") audio.samples.fill(0);
  if (fault === "short") audio.samples = audio.samples.subarray(0, 4_000);
  writeFileSync(given("output_path"), fault === "garbage" ? "not audio" : encodeWav(audio));
  console.log("Conversion completed at 'output.wav' in 0.1 seconds.");
}
