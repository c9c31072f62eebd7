import {
  type Clock,
  clip,
  createSampleReader,
  GreenroomError,
  isSilent,
  LIMITS,
  systemClock,
  type Transcriber,
} from "@greenroom/core";
import { createResampler } from "../audio/resample.ts";
import { withTimeout } from "../system/waiting.ts";
import {
  DETECTOR_FRAME,
  DETECTOR_RATE,
  type Detect,
  defaultDetector,
  type VoiceDetector,
} from "./detectors.ts";
import { createFramer, Endpointer, type Endpointing } from "./endpointer.ts";
import { type Emit, errorEvent } from "./events.ts";

export interface VoiceInput extends Endpointing {
  readonly transcriber: Transcriber;
  /** Default: Silero if it is installed, and otherwise energy. */
  readonly detector?: VoiceDetector;
  /** The rate of the audio that is pushed. Default: 16,000. */
  readonly inputRate?: number;
  /** Also transcribes while the person speaks, at the cost of a request every 1.2 seconds. */
  readonly partials?: boolean;
  readonly clock?: Clock;
}

export interface Hearer {
  readonly emit: Emit;
  onSpeech(): void;
  /** The person has finished. The words are `""` if it was only noise. */
  onWords(words: string): void;
}

const FIRST_PARTIAL_MS = 700;
const PARTIAL_EVERY_MS = 1_200;
/** A muted microphone sends nothing, not silence. */
const STALL_MS = 1_500;
const TRANSCRIBE_TIMEOUT_MS = 60_000;
/** @limit Speech that awaits transcription */
const MOST_BACKLOG_SECONDS = 90;

const overrun = () =>
  new GreenroomError("too_large", {
    message: `More than ${MOST_BACKLOG_SECONDS} seconds of audio are waiting, so this audio was dropped.`,
    hint: "Send audio at the pace of speech.",
  });

/** From a microphone's samples to what was said. Speech that resumes before its transcript is in joins it. */
export class Listener {
  readonly #input: VoiceInput;
  readonly #hearer: Hearer;
  readonly #closed = new AbortController();
  readonly #endpointer: Endpointer;
  readonly #read = createSampleReader();
  readonly #frame = createFramer(DETECTOR_FRAME);
  readonly #resample: (samples: Int16Array) => Int16Array;
  #detect: Detect | undefined;
  #detecting: Promise<void>;
  #transcribing = Promise.resolve();
  #backlogSeconds = 0;
  #untranscribed = 0;
  #words = "";
  #partial: { dueMs: number; stop: AbortController } | undefined;
  #cancelStall: (() => void) | undefined;

  constructor(input: VoiceInput, hearer: Hearer) {
    const { detector = defaultDetector(), inputRate = DETECTOR_RATE } = input;
    this.#input = input;
    this.#hearer = hearer;
    this.#endpointer = new Endpointer(input);
    this.#resample = createResampler(inputRate, DETECTOR_RATE);
    this.#detecting = detector.open().then((detect) => {
      this.#detect = detect;
    }, this.#report);
  }

  push(audio: Int16Array | Uint8Array): Promise<void> {
    const samples = audio instanceof Int16Array ? audio : this.#read(audio);
    const seconds = samples.length / (this.#input.inputRate ?? DETECTOR_RATE);
    if (this.#backlogSeconds + seconds > MOST_BACKLOG_SECONDS)
      return this.#next(() => this.#report(overrun()));
    const frames = this.#frame(this.#resample(samples));
    this.#backlogSeconds += seconds;
    return this.#next(() => this.#take(frames).finally(() => (this.#backlogSeconds -= seconds)));
  }

  finish(): Promise<void> {
    return this.#next(() => this.#onUtterance(this.#endpointer.finish()));
  }

  close(): void {
    this.#closed.abort();
    this.#partial?.stop.abort();
    this.#cancelStall?.();
  }

  readonly #report = (error: unknown): void => {
    if (!this.#closed.signal.aborted) this.#hearer.emit(errorEvent(error));
  };

  #next(step: () => Promise<void> | void): Promise<void> {
    this.#detecting = this.#detecting.then(step).catch(this.#report);
    return this.#detecting;
  }

  async #take(frames: readonly Int16Array[]): Promise<void> {
    const endpointer = this.#endpointer;
    for (const frame of frames) {
      const probability = (await this.#detect?.(frame)) ?? 0;
      if (this.#closed.signal.aborted) return;
      const wasSpeaking = endpointer.isSpeaking;
      this.#onUtterance(endpointer.push(frame, probability));
      if (endpointer.isSpeaking && !wasSpeaking) this.#hearer.onSpeech();
    }
    this.#cancelStall?.();
    if (!endpointer.isSpeaking || this.#closed.signal.aborted) return;
    this.#cancelStall = (this.#input.clock ?? systemClock).after(STALL_MS, () => this.finish());
    if (this.#input.partials) this.#offerPartial();
  }

  #transcribe(samples: Int16Array, signal: AbortSignal): Promise<string> {
    const options = { signal: withTimeout(signal, TRANSCRIBE_TIMEOUT_MS) };
    return this.#input.transcriber.transcribe({ sampleRate: DETECTOR_RATE, samples }, options);
  }

  /** One at a time. A failure is left for the final transcript to report. */
  async #offerPartial(): Promise<void> {
    this.#partial ??= { dueMs: FIRST_PARTIAL_MS, stop: new AbortController() };
    const partial = this.#partial;
    const { durationMs } = this.#endpointer;
    if (durationMs < partial.dueMs) return;
    partial.dueMs = Number.POSITIVE_INFINITY;
    const heard = await this.#transcribe(this.#endpointer.audio, partial.stop.signal).catch(() => "");
    partial.dueMs = durationMs + PARTIAL_EVERY_MS;
    if (!heard || partial.stop.signal.aborted) return;
    this.#hearer.emit({ type: "transcript", text: `${this.#words} ${heard}`.trim(), final: false });
  }

  #onUtterance(samples: Int16Array | undefined): void {
    const { signal } = this.#closed;
    if (!samples || signal.aborted) return;
    this.#partial?.stop.abort();
    this.#partial = undefined;
    if (!this.#endpointer.isSpeaking) this.#hearer.emit({ type: "speech.ended" });
    const seconds = samples.length / DETECTOR_RATE;
    this.#untranscribed++;
    this.#backlogSeconds += seconds;
    this.#transcribing = this.#transcribing.then(async () => {
      try {
        const heard = isSilent(samples) ? "" : await this.#transcribe(samples, signal);
        this.#words = clip(`${this.#words} ${heard}`.trim(), LIMITS.messageLength);
      } catch (error) {
        this.#report(error);
      }
      this.#backlogSeconds -= seconds;
      if (--this.#untranscribed > 0 || this.#endpointer.isSpeaking || signal.aborted) return;
      const words = this.#words;
      this.#words = "";
      this.#hearer.onWords(words);
    });
  }
}
