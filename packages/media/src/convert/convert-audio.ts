import { join } from "node:path";
import { type Bytes, GreenroomError } from "@greenroom/core";
import { AUDIO_FORMATS, type AudioFormat, render } from "../audio/ffmpeg.ts";
import { type PrepareOptions, prepareTracks, WORKING_RATE } from "../audio/prepare.ts";
import { convertPieces } from "./convert-pieces.ts";
import type { ConversionSettings, Converter } from "./converter.ts";

export interface ConvertOptions extends PrepareOptions {
  readonly converter: Converter;
  readonly settings: ConversionSettings;
  /** After separating, whether the accompaniment is mixed back in. Default: true. */
  readonly remix?: boolean;
  /** Default: `mp3`. */
  readonly format?: AudioFormat;
  /** A WAV result that would be larger is refused before it is converted. */
  readonly mostBytes?: number;
}

/** Both tracks keep their level, and a limiter catches the peaks where they meet. */
const MIX = "[0]pan=stereo|c0=c0|c1=c0[voice];[voice][1]amix=normalize=0,alimiter=level=0";

/** Prepares, separates, converts and remixes. Resolves to the path of the result, which is in `folder`. */
export async function convertAudio(source: () => Promise<Bytes>, options: ConvertOptions): Promise<string> {
  const { folder, progress, remix = true, format = "mp3", mostBytes = Number.POSITIVE_INFINITY } = options;
  const { vocals, accompaniment, seconds: total } = await prepareTracks(source, options);
  const wavBytes = total * WORKING_RATE * (remix && accompaniment ? 4 : 2);
  if (format === "wav" && wavBytes > mostBytes) {
    const message = `As WAV the result would take ${Math.round(wavBytes / 2 ** 20)} MiB, which is too much.`;
    throw new GreenroomError("too_large", { message, hint: "Ask for MP3, or for a shorter part." });
  }
  const report = (phase: string, seconds: number) =>
    progress?.({ phase, done: Math.min(total, Math.round(seconds)), total });

  const converted = join(folder, "converted.pcm");
  report("converting", 0);
  await convertPieces(vocals, converted, {
    ...options,
    onPosition: (seconds) => report("converting", seconds),
  });

  const voice = ["-f", "s16le", "-ar", `${WORKING_RATE}`, "-i", `file:${converted}`];
  const mix = remix && accompaniment ? ["-i", `file:${accompaniment}`, "-filter_complex", MIX] : [];
  const phase = mix.length > 0 ? "remixing" : "encoding";
  const result = join(folder, `result.${format}`);
  const onPosition = (ms: number) => report(phase, ms / 1000);
  await render([...voice, ...mix, ...AUDIO_FORMATS[format].args], result, { ...options, onPosition });
  return result;
}
