import { decodeWav, GreenroomError, joinSamples, type Transcriber } from "@greenroom/core";
import * as z from "zod";
import type { ChatFile } from "../chat/platform.ts";
import type { Link } from "./link.ts";

const LONGEST_PIECE_SECONDS = 30;
const recordSchema = z.object({ base64: z.string() });

/** QQ records in SILK, so the OneBot side is asked for WAV. The path in its answer is not on our disk. */
export async function fetchVoice(
  link: Link,
  file: string | undefined,
  { maxMediaBytes, signal }: { maxMediaBytes: number; signal: AbortSignal },
): Promise<ChatFile | undefined> {
  const record = recordSchema.safeParse(await link.call("get_record", { file, out_format: "wav" }, signal));
  if (!record.success) {
    throw new GreenroomError("download_failed", {
      message: "The OneBot side did not hand over a voice message.",
      hint: "Use one whose get_record returns base64, as NapCat's does.",
    });
  }
  const { base64 } = record.data;
  if (Buffer.byteLength(base64, "base64") > maxMediaBytes) return undefined;
  return { name: "voice.wav", mediaType: "audio/wav", bytes: Buffer.from(base64, "base64") };
}

/** A voice message may last a minute, which is more than a transcriber takes at once. */
export async function transcribe(
  transcriber: Transcriber,
  wav: Uint8Array,
  signal: AbortSignal,
): Promise<string> {
  const parts: Int16Array[] = [];
  let sampleRate = 0;
  for await (const pcm of decodeWav(wav)) {
    parts.push(pcm.samples);
    sampleRate = pcm.sampleRate;
  }
  const all = joinSamples(parts);
  const step = Math.ceil(all.length / Math.ceil(all.length / (sampleRate * LONGEST_PIECE_SECONDS)));
  const words: string[] = [];
  for (let start = 0; start < all.length; start += step)
    words.push(
      await transcriber.transcribe({ sampleRate, samples: all.subarray(start, start + step) }, { signal }),
    );
  return words.join(" ").trim();
}
