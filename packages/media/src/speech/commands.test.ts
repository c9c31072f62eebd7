import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, install, tone } from "../../test/kit.mjs";
import { collect } from "../audio/pieces.ts";
import { demucs } from "../convert/demucs.ts";
import { commandSpeech, commandTranscriber } from "./commands.ts";
import { espeak, flite, piper, pocketsphinx, whisperCpp } from "./local-engines.ts";

const running = (script) => ({ command: process.execPath, args: (wav) => ["-e", script, wav] });

test("piper gets its text on standard input, as one line", async () => {
  const { command, calls } = install("piper");
  const audio = await collect(piper({ command, model: "amy.onnx", speaker: 0 }).speak("--help\nme"));
  expect([audio.sampleRate, audio.samples.length]).toEqual([22_050, 9 * 441]);
  expect(calls()[0].args).toEqual([
    "--model",
    "amy.onnx",
    "--speaker",
    "0",
    "--output_file",
    expect.any(String),
  ]);
});

test("an engine that exits with 0 and writes nothing, or silence, has failed", async () => {
  await expect(
    collect(commandSpeech(running("console.error('no voice')")).speak("Hi")),
  ).rejects.toMatchObject({
    code: "engine_failed",
    message: expect.stringMatching(/wrote no audio: no voice$/),
  });
  const { command, behave } = install("piper");
  behave({ hz: 0 });
  await expect(collect(piper({ command, model: "amy.onnx" }).speak("Hi"))).rejects.toThrow(/gave no sound/);
});

test("whisper.cpp gets 16 kHz, and its marks for noise are dropped", async () => {
  const { command, behave } = install("whisper");
  const whisper = whisperCpp({ command, model: "base.bin" });
  behave({ prints: "\n Hello there.\n (music)\n How (and why)? [BLANK_AUDIO]\n" });
  expect(await whisper.transcribe(tone(200, { sampleRate: 44_100 }))).toBe("Hello there. How (and why)?");
  behave({ prints: " [BLANK_AUDIO]" });
  expect(await whisper.transcribe(tone(200))).toBe("");
});

test("a recogniser that complains, prints nothing and exits with 0 has failed", async () => {
  const broken = commandTranscriber(running("console.error('error: failed to read audio file')"));
  await expect(broken.transcribe(tone(200))).rejects.toMatchObject({ code: "engine_failed" });
});

test.each([
  [(command) => collect(flite({ command }).speak("Hi")), "apt install flite"],
  [(command) => collect(espeak({ command }).speak("Hi")), "apt install espeak-ng"],
  [(command) => collect(piper({ command, model: "a" }).speak("Hi")), "pip install piper-tts"],
  [(command) => whisperCpp({ command, model: "a" }).transcribe(tone(9)), "whisper.cpp"],
  [(command) => pocketsphinx({ command }).transcribe(tone(9)), "apt install pocketsphinx"],
])("a missing engine says how to install it: %#", async (use, hint) => {
  const error = { code: "engine_missing", hint: expect.stringContaining(hint) };
  await expect(use(join(folderWith(), "absent"))).rejects.toMatchObject(error);
});

test("mistakes in options are refused at once", () => {
  expect(() => flite({ voice: "stl" })).toThrow(/must be slt/);
  expect(() => piper({})).toThrow(/model/);
  expect(() => espeak({ voise: "en" })).toThrow(/voise/);
  // A timer that long would fire at once.
  expect(() => espeak({ timeoutMs: 2 ** 31 })).toThrow(/timeoutMs/);
  expect(() => demucs({ devise: "cpu" })).toThrow(/devise/);
});
