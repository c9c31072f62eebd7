import type {
  SpeechModelV2,
  SpeechModelV3,
  SpeechModelV4,
  TranscriptionModelV2,
  TranscriptionModelV3,
  TranscriptionModelV4,
} from "@ai-sdk/provider";
import {
  audible,
  checkOptions,
  decodeWav,
  encodeWav,
  type Pcm,
  type Synthesizer,
  type Transcriber,
} from "@greenroom/core";
import * as z from "zod";
import { callService, type RetryOptions, retryShape } from "../service/retry.ts";
import { type AiSdkCallOptions, callShape, serviceOf } from "./service.ts";

type Decode = (bytes: Uint8Array, options: { signal?: AbortSignal }) => AsyncIterable<Pcm>;

/** Options of {@link aiSdkTranscriber}: retries, and what to pass on to the provider. */
export interface AiSdkTranscriberOptions extends RetryOptions, AiSdkCallOptions {}

/** Options of {@link aiSdkSpeech}: the voice, its manner and the audio format. */
export interface AiSdkSpeechOptions extends RetryOptions, AiSdkCallOptions {
  readonly voice?: string | undefined;
  readonly speed?: number | undefined;
  readonly instructions?: string | undefined;
  readonly language?: string | undefined;
  /** Default: `"wav"`. Any other format needs `decode`. */
  readonly outputFormat?: string | undefined;
  /** For a provider that writes no WAV: `decodeAudio` from `greenroom/media`. */
  readonly decode?: Decode | undefined;
}

const speechShape = {
  ...retryShape,
  ...callShape,
  voice: z.string().optional(),
  speed: z.number().positive().optional(),
  instructions: z.string().optional(),
  language: z.string().optional(),
  outputFormat: z.string().default("wav"),
  decode: z.custom<Decode>((value) => typeof value === "function", "expected a function").optional(),
};

const bytesOf = (audio: string | Uint8Array) =>
  typeof audio === "string" ? Uint8Array.from(atob(audio), (char) => char.charCodeAt(0)) : audio;

/**
 * Any AI SDK speech model of specification V2, V3 or V4. It is asked for WAV. For a provider that has none, pass its
 * `outputFormat` and `decode: decodeAudio`.
 */
export function aiSdkSpeech(
  model: SpeechModelV2 | SpeechModelV3 | SpeechModelV4,
  options: AiSdkSpeechOptions = {},
): Synthesizer {
  const service = serviceOf("aiSdkSpeech", model, "doGenerate");
  const {
    retries,
    decode = decodeWav,
    ...call
  } = checkOptions("aiSdkSpeech", z.strictObject(speechShape), options);
  return {
    async *speak(text, { signal, onUsage } = {}) {
      const { audio } = await callService(service, { sent: [text], retries, signal }, async () =>
        (model as SpeechModelV4).doGenerate({ ...call, text, abortSignal: signal }),
      );
      onUsage?.({ kind: "speech", provider: model.provider, model: model.modelId, characters: text.length });
      yield* audible(service.label, decode(bytesOf(audio), { signal }));
    },
  };
}

/** Any AI SDK transcription model of specification V2, V3 or V4. */
export function aiSdkTranscriber(
  model: TranscriptionModelV2 | TranscriptionModelV3 | TranscriptionModelV4,
  options: AiSdkTranscriberOptions = {},
): Transcriber {
  const service = serviceOf("aiSdkTranscriber", model, "doGenerate");
  const { retries, ...call } = checkOptions(
    "aiSdkTranscriber",
    z.strictObject({ ...retryShape, ...callShape }),
    options,
  );
  return {
    transcribe: (pcm, { signal, onUsage } = {}) =>
      callService(service, { sent: [], retries, signal }, async () => {
        const request = { ...call, audio: encodeWav(pcm), mediaType: "audio/wav", abortSignal: signal };
        const { text } = await (model as TranscriptionModelV4).doGenerate(request);
        const seconds = pcm.samples.length / pcm.sampleRate;
        onUsage?.({ kind: "transcription", provider: model.provider, model: model.modelId, seconds });
        return text.trim();
      }),
  };
}
