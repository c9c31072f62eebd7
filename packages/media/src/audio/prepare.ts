import { rename, stat } from "node:fs/promises";
import { join } from "node:path";
import { type Bytes, GreenroomError, type Progress } from "@greenroom/core";
import { invalidInput } from "../system/errors.ts";
import { hasContent, removeAll, writeWhole } from "../system/files.ts";
import { type FfmpegOptions, measureMs, render, untrusted } from "./ffmpeg.ts";

export const WORKING_RATE = 44_100;
const BYTES_PER_SECOND = WORKING_RATE * 4;
/**
 * A small file can unpack to days of audio, and fill the disk.
 * @limit Audio to convert or slice
 */
const LONGEST_HOURS = 3;
/** How far past that is read: further than one packet lasts. */
const OVERRUN_SECONDS = 10;

/** Splits a song into vocals and accompaniment, so that only the vocals are converted. */
export interface Separator {
  /** Splits the WAV file `input` into two files that it writes under `folder`. */
  separate(
    input: string,
    folder: string,
    options: { signal?: AbortSignal; onProgress?(done: number, total: number): void },
  ): Promise<{ vocals: string; accompaniment: string }>;
}

export interface PrepareOptions extends FfmpegOptions {
  /** Holds the work in progress. Given the same folder again, finished stages are skipped. */
  readonly folder: string;
  /** Given one, the voice is first taken out of the music. */
  readonly separator?: Separator;
  readonly startSeconds?: number;
  readonly endSeconds?: number;
  progress?(progress: Progress): void;
}

/** Paths of WAV files in the folder. */
export interface Tracks {
  readonly vocals: string;
  readonly accompaniment?: string;
  readonly seconds: number;
}

function assertNotTooLong(seconds: number): void {
  if (seconds <= LONGEST_HOURS * 3_600) return;
  const message = `The audio is longer than ${LONGEST_HOURS} hours.`;
  throw new GreenroomError("too_large", { message, hint: "Give a start and an end." });
}

async function decode(source: () => Promise<Bytes>, output: string, options: PrepareOptions): Promise<void> {
  const { folder, startSeconds = 0, endSeconds = Number.POSITIVE_INFINITY, progress, signal } = options;
  const input = join(folder, "source");
  const seconds = Math.min(endSeconds - startSeconds, LONGEST_HOURS * 3_600 + OVERRUN_SECONDS);
  if (!(seconds > 0)) throw invalidInput("The end is not after the start.", "Give a later end.");
  progress?.({ phase: "preparing" });
  await writeWhole(input, await source(), signal);
  const range = ["-ss", startSeconds.toFixed(3), "-t", seconds.toFixed(3)];
  assertNotTooLong((await measureMs([...untrusted(input), ...range], options)) / 1000);
  await render([...untrusted(input), ...range, "-ac", "2", "-ar", `${WORKING_RATE}`], output, {
    ...options,
    onPosition: (ms) => progress?.({ phase: "preparing", done: Math.floor(ms / 1000) }),
  });
  await removeAll(input);
}

/** Turns any audio or video into 44.1 kHz stereo and, if asked, into a voice and its accompaniment. */
export async function prepareTracks(source: () => Promise<Bytes>, options: PrepareOptions): Promise<Tracks> {
  const { folder, separator, progress, signal } = options;
  const whole = join(folder, "prepared.wav");
  if (!(await hasContent(whole))) await decode(source, whole, options);
  const seconds = Math.round((await stat(whole)).size / BYTES_PER_SECOND);
  // Timestamps can lie.
  assertNotTooLong(seconds);
  if (!separator) return { vocals: whole, seconds };

  const tracks = {
    vocals: join(folder, "vocals.wav"),
    accompaniment: join(folder, "accompaniment.wav"),
    seconds,
  };
  if (await hasContent(tracks.vocals)) return tracks;
  const stems = join(folder, "stems");
  await removeAll(stems);
  progress?.({ phase: "separating" });
  const onProgress = (done: number, total: number) => progress?.({ phase: "separating", done, total });
  const made = await separator.separate(whole, stems, { signal, onProgress });
  await rename(made.accompaniment, tracks.accompaniment);
  await rename(made.vocals, tracks.vocals);
  return tracks;
}
