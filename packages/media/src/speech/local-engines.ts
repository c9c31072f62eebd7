import { checkOptions, type Synthesizer, type Transcriber } from "@greenroom/core";
import * as z from "zod";
import { type CommandOptions, commandSpeech, commandTranscriber } from "./commands.ts";

/** `command` replaces the program's usual name on PATH. */
export type LocalEngineOptions = Partial<Pick<CommandOptions, "command" | "timeoutMs">>;

const flag = (name: string, value: string | number | undefined) =>
  value === undefined ? [] : [name, `${value}`];

const required = (factory: string, model: string) =>
  checkOptions(factory, z.object({ model: z.string().min(1) }), { model });

// Given a name that it does not know, flite speaks in another voice and exits with 0.
const fliteVoice = z
  .string()
  .regex(
    /^(kal|kal16|awb|awb_time|rms|slt)$|\.flitevox$/,
    "must be slt, rms, awb, kal, kal16 or a .flitevox file",
  );

/** CMU Flite: English only, and fast. `voice` defaults to `slt`. */
export function flite({
  voice = "slt",
  ...options
}: LocalEngineOptions & { voice?: string } = {}): Synthesizer {
  checkOptions("flite", z.object({ voice: fliteVoice }), { voice });
  return commandSpeech({
    command: "flite",
    install: "Install it with `apt install flite` or `brew install flite`.",
    args: (wav) => ["-voice", voice, "-o", wav],
    ...options,
  });
}

/** eSpeak NG: robotic, in over a hundred languages. `voice` is one of `espeak-ng --voices`, such as `cmn`. */
export function espeak({
  voice,
  wordsPerMinute,
  ...options
}: LocalEngineOptions & { voice?: string; wordsPerMinute?: number } = {}): Synthesizer {
  return commandSpeech({
    command: "espeak-ng",
    install: "Install it with `apt install espeak-ng` or `brew install espeak-ng`.",
    args: (wav) => ["--stdin", "-b", "1", ...flag("-v", voice), ...flag("-s", wordsPerMinute), "-w", wav],
    ...options,
  });
}

/** Piper. `model` is the path of a voice's `.onnx` file. */
export function piper({
  model,
  speaker,
  ...options
}: LocalEngineOptions & { model: string; speaker?: number }): Synthesizer {
  required("piper", model);
  return commandSpeech({
    command: "piper",
    install: "Install it with `pip install piper-tts`, and a voice with `python -m piper.download_voices`.",
    args: (wav) => ["--model", model, ...flag("--speaker", speaker), "--output_file", wav],
    ...options,
  });
}

/** whisper.cpp. `model` is the path of a ggml file, and `language` defaults to detection. */
export function whisperCpp({
  model,
  language = "auto",
  ...options
}: LocalEngineOptions & { model: string; language?: string }): Transcriber {
  required("whisperCpp", model);
  return commandTranscriber({
    command: "whisper-cli",
    install: "Install it with `brew install whisper-cpp`, or build github.com/ggml-org/whisper.cpp.",
    args: (wav) => [
      "--model",
      model,
      "--language",
      language,
      "--no-timestamps",
      "--no-prints",
      "--file",
      wav,
    ],
    ...options,
  });
}

/** CMU PocketSphinx as Debian packages it: US English, small, and accurate only on clear speech. */
export function pocketsphinx(options: LocalEngineOptions = {}): Transcriber {
  return commandTranscriber({
    command: "pocketsphinx_continuous",
    install: "Install it with `apt install pocketsphinx pocketsphinx-en-us`.",
    args: (wav) => ["-infile", wav],
    ...options,
  });
}
