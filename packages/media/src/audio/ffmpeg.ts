import { rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { type Bytes, createSampleReader, GreenroomError, type Pcm } from "@greenroom/core";
import { hidingPaths } from "../system/errors.ts";
import { makeScratch, writeWhole } from "../system/files.ts";
import { type Program, type RunOptions, readProgram, runProgram } from "../system/program.ts";

export interface FfmpegOptions {
  /** The program. Default: `ffmpeg` on PATH. */
  readonly ffmpeg?: string;
  readonly signal?: AbortSignal;
}

export interface DecodeOptions extends FfmpegOptions {
  /** Default: 24,000. */
  readonly sampleRate?: number;
}

/** What can be written: its media type, and ffmpeg's arguments for it. */
export const AUDIO_FORMATS = {
  wav: { mediaType: "audio/wav", args: ["-c:a", "pcm_s16le"] },
  flac: { mediaType: "audio/flac", args: ["-sample_fmt", "s16"] },
  mp3: { mediaType: "audio/mpeg", args: ["-c:a", "libmp3lame", "-q:a", "2"] },
  ogg: { mediaType: "audio/ogg", args: ["-c:a", "libopus", "-b:a", "128k"] },
  m4a: { mediaType: "audio/mp4", args: ["-c:a", "aac", "-b:a", "192k"] },
} as const;

export type AudioFormat = keyof typeof AUDIO_FORMATS;

/** Playlists are left out, since they would have ffmpeg open other files and addresses. */
const CONTAINERS = "wav,w64,mp3,ogg,flac,aac,amr,aiff,caf,matroska,mov,asf,avi,flv,mpeg,mpegts";
const QUIET = ["-nostdin", "-hide_banner", "-v", "error"];
const UNREADABLE = /Invalid data found|not on whitelist|Invalid argument|End of file|moov atom/;
const NO_SOUND_TRACK = /matches no streams|does not contain any stream/;

const programOf = (command = "ffmpeg"): Program => ({
  name: "ffmpeg",
  command,
  install: "Install it with `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`.",
});

/** The arguments that open a file which anyone may have sent, and pick its first sound track. */
export const untrusted = (path: string): string[] => [
  "-protocol_whitelist",
  "file",
  "-format_whitelist",
  CONTAINERS,
  "-i",
  `file:${path}`,
  "-map",
  "0:a:0",
];

function explain(error: unknown): never {
  const log = error instanceof GreenroomError && error.code === "engine_failed" ? String(error.cause) : "";
  if (!UNREADABLE.test(log) && !NO_SOUND_TRACK.test(log)) throw error;
  throw new GreenroomError("invalid_input", {
    message: NO_SOUND_TRACK.test(log)
      ? "The file has no sound track."
      : "The file is not audio, or is damaged.",
    hint: "Send WAV, MP3, Ogg, FLAC, WebM, M4A or a video with sound.",
    cause: log,
  });
}

type RunningOptions = FfmpegOptions & { onPosition?(positionMs: number): void };

async function run(args: readonly string[], { ffmpeg, signal, onPosition }: RunningOptions): Promise<void> {
  const onLine: RunOptions["onLine"] = (line) => {
    const microseconds = /^out_time_us=(\d+)/.exec(line)?.[1];
    if (microseconds) onPosition?.(Number(microseconds) / 1000);
  };
  const all = [...QUIET, ...(onPosition ? ["-progress", "pipe:1"] : []), ...args];
  await runProgram(programOf(ffmpeg), all, { signal, onLine }).catch(explain);
}

/** How long the sound that `args` pick lasts, by its timestamps. Nothing is decoded. */
export async function measureMs(args: readonly string[], options: FfmpegOptions): Promise<number> {
  let lastMs = 0;
  await run([...args, "-c", "copy", "-f", "null", "-"], { ...options, onPosition: (ms) => (lastMs = ms) });
  return lastMs;
}

/** Runs ffmpeg with `args` up to the output, which appears whole or not at all. */
export async function render(
  args: readonly string[],
  output: string,
  options: RunningOptions,
): Promise<void> {
  const partial = join(dirname(output), `part-${basename(output)}`);
  await run([...args, "-map_metadata", "-1", "-y", `file:${partial}`], options);
  await rename(partial, output);
}

/** A file's sound as mono, read only as fast as it is taken. */
export async function* decodeFile(
  path: string,
  { ffmpeg, signal, sampleRate = 24_000, filter }: DecodeOptions & { filter?: string },
): AsyncIterable<Pcm> {
  const output = [
    ...(filter ? ["-af", filter] : []),
    "-ac",
    "1",
    "-ar",
    String(sampleRate),
    "-f",
    "s16le",
    "-",
  ];
  const read = createSampleReader();
  try {
    for await (const bytes of readProgram(programOf(ffmpeg), [...QUIET, ...untrusted(path), ...output], {
      signal,
    })) {
      yield { sampleRate, samples: read(bytes) };
    }
  } catch (error) {
    explain(error);
  }
}

/** The sound of any ordinary audio or video file, as mono. Memory does not grow with its length. */
export async function* decodeAudio(bytes: Bytes, options: DecodeOptions = {}): AsyncIterable<Pcm> {
  const { folder, remove } = await hidingPaths(makeScratch);
  try {
    // MP4 keeps its index at the end, so ffmpeg needs a file that it can seek in.
    await hidingPaths(() => writeWhole(join(folder, "input"), bytes, options.signal));
    yield* decodeFile(join(folder, "input"), options);
  } finally {
    await hidingPaths(remove);
  }
}
