import { createReadStream } from "node:fs";
import { parse } from "node:path";
import { clip, defineJob, LIMITS, type Store } from "@greenroom/core";
import {
  AUDIO_FORMATS,
  type Converter,
  conversionSettings,
  convertAudio,
  inJobFolder,
  JOB_ATTEMPTS,
  type Separator,
} from "@greenroom/media";
import * as z from "zod";
import { filesAt, placeSchema } from "../voice/room-audio.ts";
import { noSeparator } from "../voice/studio-tools.ts";

/** @limit One attempt at a voice conversion */
export const RVC_TIMEOUT_MS = 1_800_000;

export interface ConversionOptions {
  /** The character's store. */
  readonly store: Store;
  /** `applio({ … })` or `rvcServer({ … })`. */
  readonly converter: Converter;
  /** Needed for songs. */
  readonly separator?: Separator;
  /** Holds work in progress, which a restart goes on from. Default: the system's temporary folder. */
  readonly directory?: string;
  readonly ffmpeg?: string;
}

export const conversionInput = z.strictObject({
  attachmentId: z.string(),
  ...conversionSettings.shape,
  separate: z.boolean().describe("True for a song, or any voice over music"),
  remix: z.boolean().optional().describe("False for the voice alone, without its music"),
  startSeconds: z.number().min(0).optional(),
  endSeconds: z.number().positive().optional(),
  format: z.enum(["mp3", "wav", "flac", "ogg", "m4a"]).optional(),
});

/** Each attempt gets the worker's half hour, and goes on from the last finished stage or piece. */
export const conversionJob = ({ store, directory, separator, ...engines }: ConversionOptions) =>
  defineJob({
    name: "rvc-conversion",
    input: conversionInput.extend({ place: placeSchema }),
    attempts: JOB_ATTEMPTS,
    timeoutMs: RVC_TIMEOUT_MS,
    run: ({ attachmentId, separate, place, format = "mp3", ...input }, job) =>
      inJobFolder(directory, job, async (folder) => {
        const { signal, progress } = job;
        const files = filesAt(store, place, attachmentId);
        const source = await files.get(attachmentId);
        if (separate && !separator) throw noSeparator();
        const result = await convertAudio(() => files.read(attachmentId), {
          ...engines,
          ...input,
          settings: conversionSettings.parse(input),
          separator: separate ? separator : undefined,
          format,
          mostBytes: LIMITS.attachmentBytes,
          folder,
          signal,
          progress,
        });
        const name = `${clip(parse(source.name).name, 100)} (${clip(input.model, 60)}).${format}`;
        const bytes = createReadStream(result, { signal });
        const file = await files.save({ name, mediaType: AUDIO_FORMATS[format].mediaType, bytes });
        return { summary: `Converted to the voice "${input.model}".`, artifacts: [file] };
      }),
  });
