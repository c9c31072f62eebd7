import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { text as readText } from "node:stream/consumers";
import {
  audible,
  checkOptions,
  decodeWav,
  durationSchema,
  encodeWav,
  type Synthesizer,
  type Transcriber,
} from "@greenroom/core";
import * as z from "zod";
import { collect } from "../audio/pieces.ts";
import { resample } from "../audio/resample.ts";
import { engineFailed } from "../system/errors.ts";
import { hasContent, inScratch } from "../system/files.ts";
import { type Program, PYTHON_ENV, readProgram, runProgram } from "../system/program.ts";

export interface CommandOptions {
  /** The program, started with no shell. */
  readonly command: string;
  /** Its arguments, given the path of a WAV file: the one to write for speech, or to read for recognition. */
  args(wavPath: string): readonly string[];
  /** How to install it, for the error that says it is missing. */
  readonly install?: string;
  /** Added to the host's variables, from which keys, tokens and passwords are left out. */
  readonly env?: Readonly<Record<string, string>>;
  /** For each call. Default: 60 seconds. */
  readonly timeoutMs?: number;
}

const commandSchema = z.strictObject({
  command: z.string().min(1),
  args: z.custom<CommandOptions["args"]>((value) => typeof value === "function", "expected a function"),
  install: z.string().default("Install it and put it on PATH, or pass its full path as `command`."),
  env: z.record(z.string(), z.string()).optional(),
  timeoutMs: durationSchema.default(60_000),
});

function readCommand(factory: string, options: CommandOptions) {
  const { command, install, args, env, timeoutMs } = checkOptions(factory, commandSchema, options);
  const program: Program = { name: basename(command), command, install, env: { ...PYTHON_ENV, ...env } };
  return { program, args, timeoutMs };
}

/**
 * A program that reads text on standard input and writes a WAV file. The text is never an argument. Cancelling ends
 * its whole process tree, as does the host's death. If it writes nothing or only silence, the call fails with
 * `engine_failed`, whose `cause` has the program's log.
 */
export function commandSpeech(options: CommandOptions): Synthesizer {
  const { program, args, timeoutMs } = readCommand("commandSpeech", options);
  return {
    async *speak(text, { signal } = {}) {
      yield await inScratch(async (folder) => {
        const output = join(folder, "speech.wav");
        const input = `${text.replace(/\s+/g, " ")}\n`;
        const log = await runProgram(program, args(output), { input, signal, timeoutMs });
        if (await hasContent(output))
          return collect(audible(program.name, decodeWav(createReadStream(output))));
        throw engineFailed(
          `${program.name} wrote no audio`,
          log.at(-1) ?? "",
          "Check its voice and arguments.",
        );
      });
    },
  };
}

/** What recognisers print for sounds that are not words, such as `[BLANK_AUDIO]` and `(music)`. */
const NON_SPEECH = /\[[^\]\n]*\]|^\s*\([^)\n]*\)\s*$/gm;

/** A program that reads a 16 kHz WAV file and prints its words. */
export function commandTranscriber(options: CommandOptions): Transcriber {
  const { program, args, timeoutMs } = readCommand("commandTranscriber", options);
  return {
    transcribe: (audio, { signal } = {}) =>
      inScratch(async (folder) => {
        const input = join(folder, "speech.wav");
        await writeFile(input, encodeWav(resample(audio, 16_000)));
        let complaint: string | undefined;
        const onLine = (line: string) => {
          if (/^(error|fatal)\b/i.test(line)) complaint ??= line;
        };
        const printed = await readText(readProgram(program, args(input), { signal, timeoutMs, onLine }));
        // Silence also prints nothing, so only a complaint tells a failure from it.
        if (complaint && !printed.trim()) {
          throw engineFailed(
            `${program.name} gave no transcript`,
            complaint,
            "Check its model and arguments.",
          );
        }
        return printed.replace(NON_SPEECH, "").replace(/\s+/g, " ").trim();
      }),
  };
}
