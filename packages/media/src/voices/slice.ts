import { durationMsOf, type Pcm } from "@greenroom/core";
import { decodeFile, type FfmpegOptions } from "../audio/ffmpeg.ts";
import { cutAtPauses, loudnessOf } from "../audio/pieces.ts";
import { createResampler } from "../audio/resample.ts";
import { DETECTOR_FRAME, DETECTOR_RATE, defaultDetector, type VoiceDetector } from "../live/detectors.ts";
import { createFramer, Endpointer } from "../live/endpointer.ts";

/** What GPT-SoVITS trains on. */
export const CLIP_RATE = 32_000;
/**
 * The most that a reference may last, so that any clip can serve as one.
 * @limit A voice clip or reference
 */
export const LONGEST_CLIP_MS = 10_000;
const SHORTEST_CLIP_MS = 1_000;
/** @limit Clips kept from one recording */
const MOST_KEPT_MS = 600_000;
const BRIDGED_MS = 1_500;
const TARGET_LOUDNESS = 0.15;
const MOST_GAIN = 10;
/** Takes out rumble and steady hiss. */
const CLEAN = "highpass=f=60,afftdn=nr=10:nf=-50";

export interface SliceOptions extends FfmpegOptions {
  readonly detector?: VoiceDetector;
  onPosition?(seconds: number): void;
}

async function* utterancesOf(path: string, options: SliceOptions): AsyncIterable<Int16Array> {
  const detect = await (options.detector ?? defaultDetector()).open();
  const endpointer = new Endpointer({ silenceMs: BRIDGED_MS });
  const frame = createFramer((DETECTOR_FRAME * CLIP_RATE) / DETECTOR_RATE);
  const downsample = createResampler(CLIP_RATE, DETECTOR_RATE);
  let position = 0;
  for await (const { samples } of decodeFile(path, { ...options, sampleRate: CLIP_RATE, filter: CLEAN })) {
    for (const part of frame(samples)) {
      const utterance = endpointer.push(part, await detect(downsample(part)));
      if (utterance) yield utterance;
    }
    position += samples.length;
    options.onPosition?.(position / CLIP_RATE);
  }
  const last = endpointer.finish();
  if (last) yield last;
}

/** Louder or softer to a common level, but never so far that it clips. */
function levelled(samples: Int16Array, loudness: number): Int16Array {
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1);
  const gain = Math.min(MOST_GAIN, TARGET_LOUDNESS / loudness, 32_000 / peak);
  return samples.map((sample) => Math.round(sample * gain));
}

/** Cleans a recording and cuts its speech into clips of 1 to 10 seconds. Past ten minutes, the loudest stay. */
export async function sliceRecording(path: string, options: SliceOptions): Promise<Pcm[]> {
  const clips: (Pcm & { loudness: number })[] = [];
  for await (const utterance of utterancesOf(path, options)) {
    for await (const piece of cutAtPauses([{ sampleRate: CLIP_RATE, samples: utterance }], LONGEST_CLIP_MS)) {
      if (durationMsOf(piece) < SHORTEST_CLIP_MS) continue;
      const loudness = loudnessOf(piece.samples);
      clips.push({ sampleRate: CLIP_RATE, samples: levelled(piece.samples, loudness), loudness });
      while (clips.reduce((ms, clip) => ms + durationMsOf(clip), 0) > MOST_KEPT_MS) {
        const levels = clips.map((clip) => clip.loudness);
        clips.splice(levels.lastIndexOf(Math.min(...levels)), 1);
      }
    }
  }
  return clips;
}
