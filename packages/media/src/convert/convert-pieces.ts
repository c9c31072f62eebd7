import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { bytesOfSamples, encodeWav, GreenroomError, isSilent, type Pcm } from "@greenroom/core";
import { decodeAudio, decodeFile, type FfmpegOptions } from "../audio/ffmpeg.ts";
import { cutAtPauses, loudnessOf } from "../audio/pieces.ts";
import { WORKING_RATE } from "../audio/prepare.ts";
import { engineFailed, invalidInput } from "../system/errors.ts";
import type { ConversionSettings, Converter } from "./converter.ts";

/** RVC drops a few frames at the end. More than this is missing audio. */
const MOST_DRIFT_SECONDS = 0.5;
/** What a separator leaves of the band in an instrumental break, which RVC would turn into humming. */
const BLEED = 0.001;
/** RVC's filters need more than this to work on. */
const SHORTEST_SECONDS = 0.1;

interface PieceOptions extends FfmpegOptions {
  readonly converter: Converter;
  readonly settings: ConversionSettings;
  onPosition(seconds: number): void;
}

const needsConverting = ({ samples }: Pcm) =>
  samples.length >= SHORTEST_SECONDS * WORKING_RATE && !isSilent(samples) && loudnessOf(samples) > BLEED;

/** Overwrites the piece with its conversion, at exactly its length, so that the voice stays in time. */
async function convertInPlace(
  piece: Pcm,
  { converter, settings, signal, ffmpeg }: PieceOptions,
): Promise<void> {
  const { samples } = piece;
  const wav = await converter.convert(encodeWav(piece), settings, { signal });
  const hint = "Check the engine's log, and try another model.";
  let length = 0;
  samples.fill(0);
  try {
    for await (const chunk of decodeAudio(wav, { sampleRate: WORKING_RATE, signal, ffmpeg })) {
      if (length < samples.length) samples.set(chunk.samples.subarray(0, samples.length - length), length);
      length += chunk.samples.length;
    }
  } catch (error) {
    const isUnreadable = error instanceof GreenroomError && error.code === "invalid_input";
    throw isUnreadable ? engineFailed(`${converter.name} gave something other than audio`, "", hint) : error;
  }
  if (isSilent(samples))
    throw engineFailed(`${converter.name} reported success, but gave no sound`, "", hint);
  if (Math.abs(length - samples.length) > MOST_DRIFT_SECONDS * WORKING_RATE) {
    throw engineFailed(`${converter.name} gave audio of the wrong length`, "", hint);
  }
}

/**
 * Converts the file `vocals` into raw mono samples at `output`, a piece at a time. Pieces that `output`
 * already holds are skipped, and memory holds only one.
 */
export async function convertPieces(vocals: string, output: string, options: PieceOptions): Promise<void> {
  const { converter, onPosition, signal, ffmpeg } = options;
  const file = await open(output, constants.O_RDWR | constants.O_CREAT);
  try {
    const { size: written } = await file.stat();
    const audio = decodeFile(vocals, { sampleRate: WORKING_RATE, signal, ffmpeg });
    let position = 0;
    let hasVoice = false;
    for await (const piece of cutAtPauses(audio, converter.pieceMs)) {
      const bytes = bytesOfSamples(piece.samples);
      const isVoiced = needsConverting(piece);
      hasVoice ||= isVoiced;
      if (position + bytes.length > written) {
        if (isVoiced) await convertInPlace(piece, options);
        else piece.samples.fill(0);
        for (let done = 0; done < bytes.length; ) {
          done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
        }
        await file.sync();
      }
      position += bytes.length;
      onPosition(position / 2 / WORKING_RATE);
    }
    if (!hasVoice)
      throw invalidInput("There is no voice to convert in that audio.", "Send audio with a voice in it.");
  } finally {
    await file.close();
  }
}
