import { readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  check,
  durationMsOf,
  encodeWav,
  type JobContext,
  meteredTranscriber,
  type RoomFiles,
  readAll,
  type Transcriber,
} from "@greenroom/core";
import * as z from "zod";
import type { Separator } from "../audio/prepare.ts";
import { prepareTracks } from "../audio/prepare.ts";
import type { VoiceDetector } from "../live/detectors.ts";
import { invalidInput } from "../system/errors.ts";
import { statOf, writeWhole } from "../system/files.ts";
import { sliceRecording } from "./slice.ts";

const clipsSchema = z.array(z.object({ fileId: z.string(), durationMs: z.number(), text: z.string() }));
const savedSchema = z.array(z.object({ fileId: z.string() }));

/** A clip of a recording, with what the transcriber heard in it. */
export type RecordedClip = z.infer<typeof clipsSchema>[number];

export interface StudioOptions {
  readonly attachmentId: string;
  readonly files: RoomFiles;
  readonly folder: string;
  readonly separator?: Separator;
  readonly transcriber?: Transcriber;
  readonly detector?: VoiceDetector;
  readonly ffmpeg?: string;
}

const MEDIA_TYPE = "application/vnd.greenroom.recording+json";

/**
 * Cleans, slices and transcribes an attachment. The clips and their list are files of the room, so they stay
 * in it and are erased with it. The list's id is the recording's.
 */
export async function makeRecording(options: StudioOptions, job: JobContext) {
  const { attachmentId, files, detector, ffmpeg } = options;
  const transcriber = options.transcriber && meteredTranscriber(options.transcriber, job.recordUsage);
  const { signal, progress } = job;
  const tracks = await prepareTracks(() => files.read(attachmentId), { ...options, signal, progress });
  const onPosition = (seconds: number) =>
    progress({ phase: "slicing", done: Math.floor(seconds), total: tracks.seconds });
  const audio = await sliceRecording(tracks.vocals, { detector, ffmpeg, signal, onPosition });
  if (audio.length === 0) {
    throw invalidInput(
      "No speech was found in the recording.",
      "Send one with whole sentences, spoken clearly.",
      "no_speech_found",
    );
  }
  // The cursor outlives the recording, so it holds only the clips' ids. Their words wait in the job's folder.
  const saved = savedSchema.parse(job.cursor ?? []);
  const clips: RecordedClip[] = [];
  for (const [at, clip] of audio.entries()) {
    progress({ phase: "transcribing", done: at, total: audio.length });
    const transcript = join(options.folder, `clip-${at + 1}.txt`);
    if (!(await statOf(transcript)))
      await writeWhole(transcript, Buffer.from((await transcriber?.transcribe(clip, { signal })) ?? ""));
    signal.throwIfAborted();
    let fileId = saved[at]?.fileId;
    if (!fileId) {
      fileId = (
        await files.save({ name: `clip-${at + 1}.wav`, mediaType: "audio/wav", bytes: encodeWav(clip) })
      ).id;
      saved.push({ fileId });
      await job.checkpoint(saved);
    }
    clips.push({
      fileId,
      durationMs: Math.round(durationMsOf(clip)),
      text: await readFile(transcript, "utf8"),
    });
  }
  const bytes = new TextEncoder().encode(JSON.stringify(clips));
  const list = await files.save({ name: "recording.json", mediaType: MEDIA_TYPE, bytes });
  return { recordingId: list.id, clips };
}

/** The room's recordings, newest first. */
export const listRecordings = async (files: RoomFiles): Promise<string[]> =>
  (await files.list({ limit: 2_000 })).filter((file) => file.mediaType === MEDIA_TYPE).map(({ id }) => id);

/** The clips that slicing made of a recording. */
export async function readRecording(files: RoomFiles, recordingId: string): Promise<RecordedClip[]> {
  const hint = "Use the id that slicing a recording gave.";
  if ((await files.get(recordingId)).mediaType !== MEDIA_TYPE)
    throw invalidInput("That is not a recording.", hint);
  const text = new TextDecoder().decode(await readAll(await files.read(recordingId)));
  return check(clipsSchema, JSON.parse(text), { what: "recording", hint });
}
