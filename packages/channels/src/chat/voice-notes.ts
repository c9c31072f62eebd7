import { execFile } from "node:child_process";
import {
  audioCharacters,
  type ChannelHost,
  decodeWav,
  encodeWav,
  GreenroomError,
  joinSamples,
  meteredTranscriber,
  type Pcm,
  type Synthesizer,
  type Transcriber,
} from "@greenroom/core";
import type { ChatFile, ChatMessage } from "./platform.ts";

const LONGEST_PIECE_SECONDS = 30;
/** @limit Audio transcribed of a voice note */
const LONGEST_NOTE_SECONDS = 600;
const TRANSCRIBE_TIMEOUT_MS = 60_000;
const SAMPLE_RATE = 16_000;

/** Pipes only, so that a file which poses as audio cannot have ffmpeg open anything else. */
function ffmpeg(bytes: Uint8Array, output: string, signal: AbortSignal): Promise<Buffer> {
  const args = `-v error -protocol_whitelist pipe -i pipe:0 -t ${LONGEST_NOTE_SECONDS} ${output} pipe:1`;
  return new Promise((resolve, reject) => {
    const options = { encoding: "buffer", maxBuffer: 2 ** 25, signal } as const;
    const child = execFile("ffmpeg", args.split(" "), options, (cause, converted) => {
      if (!cause) return resolve(converted);
      const message = "A voice note could not be converted.";
      reject(new GreenroomError("invalid_input", { message, hint: "Check that ffmpeg is on PATH.", cause }));
    });
    // ffmpeg may stop reading early, and its exit code tells why.
    child.stdin?.on("error", () => {}).end(bytes);
  });
}

async function gather(audio: AsyncIterable<Pcm>): Promise<Pcm> {
  const parts: Pcm[] = [];
  for await (const part of audio) parts.push(part);
  const samples = joinSamples(parts.map((part) => part.samples));
  return { sampleRate: parts[0]?.sampleRate ?? SAMPLE_RATE, samples };
}

async function decode({ mediaType, bytes }: ChatFile, signal: AbortSignal): Promise<Pcm> {
  if (mediaType === "audio/wav") return gather(decodeWav(bytes));
  const raw = await ffmpeg(bytes, `-ac 1 -ar ${SAMPLE_RATE} -f s16le`, signal);
  return { sampleRate: SAMPLE_RATE, samples: new Int16Array(Uint8Array.from(raw).buffer) };
}

/** Adds the words of a message's voice note to its text. If that fails, the message is heard as it is. */
export async function transcribed(
  host: ChannelHost,
  message: ChatMessage,
  transcriber: Transcriber,
  closing: AbortSignal,
): Promise<ChatMessage> {
  const file = message.attachments?.find(({ mediaType }) => mediaType.startsWith("audio/"));
  if (!file || !(await host.admits(message.room, message.from.id))) return message;
  const signal = AbortSignal.any([closing, AbortSignal.timeout(TRANSCRIBE_TIMEOUT_MS)]);
  try {
    const { sampleRate, samples } = await decode(file, signal);
    if (!(await host.charge(message.from.id, { characters: audioCharacters(samples.byteLength) })))
      return message;
    // A note may last minutes, which is more than a transcriber takes at once.
    const step = Math.ceil(samples.length / Math.ceil(samples.length / (sampleRate * LONGEST_PIECE_SECONDS)));
    const owner = { room: message.room.id, person: message.from.id };
    const metered = meteredTranscriber(transcriber, (usage) => host.recordUsage({ ...usage, ...owner }));
    const parts: string[] = [];
    for (let start = 0; start < samples.length; start += step) {
      const piece = { sampleRate, samples: samples.subarray(start, start + step) };
      parts.push(await metered.transcribe(piece, { signal }));
    }
    const words = parts.join(" ").trim();
    return words ? { ...message, text: `${message.text} ${words}`.trim(), voice: true } : message;
  } catch (error) {
    if (!closing.aborted) host.report(error);
    return message;
  }
}

export async function record(synthesizer: Synthesizer, text: string, signal: AbortSignal): Promise<ChatFile> {
  const bytes = encodeWav(await gather(synthesizer.speak(text, { signal })));
  return { name: "voice.wav", mediaType: "audio/wav", bytes };
}

export const toOpus = ({ bytes }: ChatFile, signal: AbortSignal): Promise<Buffer> =>
  ffmpeg(bytes, "-c:a libopus -b:a 32k -f ogg", signal);
