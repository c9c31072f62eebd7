import { joinSamples } from "@greenroom/core";
import { DETECTOR_FRAME, DETECTOR_RATE } from "./detectors.ts";

export interface Endpointing {
  /** Sound shorter than this is not speech. Default: 128. */
  readonly onsetMs?: number;
  /** A pause this long ends an utterance. Default: 600. */
  readonly silenceMs?: number;
}

const FRAME_MS = (1000 * DETECTOR_FRAME) / DETECTOR_RATE;
const STARTS_AT = 0.5;
const GOES_ON_AT = 0.35;
const framesIn = (ms: number) => Math.ceil(ms / FRAME_MS);
/** Kept on both sides, for soft consonants. */
const MARGIN = framesIn(200);
const LONGEST = Math.floor(30_000 / FRAME_MS);

/** Regroups audio into frames of one size. */
export function createFramer(size: number): (samples: Int16Array) => Int16Array[] {
  let rest: Int16Array = new Int16Array();
  return (samples) => {
    const all = joinSamples([rest, samples]);
    const count = Math.floor(all.length / size);
    rest = all.subarray(count * size);
    return Array.from({ length: count }, (_, index) => all.subarray(index * size, (index + 1) * size));
  };
}

/** Finds utterances of up to 30 seconds in 32 ms frames, given how likely each is to be speech. */
export class Endpointer {
  isSpeaking = false;
  readonly #onset: number;
  readonly #silence: number;
  #frames: Int16Array[] = [];
  /** Frames in a row that speak against the present state. */
  #contrary = 0;

  constructor({ onsetMs = 128, silenceMs = 600 }: Endpointing) {
    this.#onset = framesIn(onsetMs);
    this.#silence = framesIn(silenceMs);
  }

  get durationMs(): number {
    return this.#frames.length * FRAME_MS;
  }

  get audio(): Int16Array {
    return joinSamples(this.#frames);
  }

  /** Returns the utterance that this frame ends, or fills while its speaker goes on. */
  push(frame: Int16Array, probability: number): Int16Array | undefined {
    this.#frames.push(frame);
    if (this.isSpeaking) {
      this.#contrary = probability < GOES_ON_AT ? this.#contrary + 1 : 0;
      if (this.#contrary >= this.#silence) return this.finish();
      return this.#frames.length >= LONGEST ? joinSamples(this.#frames.splice(0)) : undefined;
    }
    this.#contrary = probability >= STARTS_AT ? this.#contrary + 1 : 0;
    if (this.#frames.length > MARGIN + this.#contrary)
      this.#frames = this.#frames.slice(-MARGIN - this.#contrary);
    this.isSpeaking = this.#contrary >= this.#onset;
    if (this.isSpeaking) this.#contrary = 0;
    return undefined;
  }

  /** Ends the utterance under way, if there is one. */
  finish(): Int16Array | undefined {
    if (!this.isSpeaking) return undefined;
    const kept = this.#frames.length - Math.max(0, this.#contrary - MARGIN);
    this.isSpeaking = false;
    this.#contrary = 0;
    return joinSamples(this.#frames.splice(0, kept));
  }
}
