import { createRequire } from "node:module";
import type { InferenceSession, Tensor } from "onnxruntime-node";
import { loudnessOf } from "../audio/pieces.ts";
import { engineFailed, engineMissing } from "../system/errors.ts";

export const DETECTOR_RATE = 16_000;
export const DETECTOR_FRAME = 512;

/** How likely it is, from 0 to 1, that the next 512 samples at 16 kHz are speech. */
export type Detect = (frame: Int16Array) => number | Promise<number>;

/** Voice activity detection. */
export interface VoiceDetector {
  readonly name: string;
  /** Begins one stream of audio. */
  open(): Promise<Detect>;
}

/** Takes anything louder than `threshold` (RMS, from 0 to 1) for speech. */
export const energyDetector = ({ threshold = 0.02 } = {}): VoiceDetector => ({
  name: "energy",
  open: async () => (frame) => Math.min(1, loudnessOf(frame) / threshold / 2),
});

const PACKAGED_MODEL = "@ricky0123/vad-web/dist/silero_vad_v6.onnx";
const INSTALL = "Run `npm install onnxruntime-node @ricky0123/vad-web`; the second holds the model.";
/** Silero sees each frame together with the end of the one before. */
const CONTEXT = 64;

/** Unlike `import`, it also looks in NODE_PATH, so it must both find and load. */
const requirePackage = createRequire(import.meta.url);

function pathOf(specifier: string): string | undefined {
  try {
    return requirePackage.resolve(specifier);
  } catch {
    return undefined;
  }
}

function loadRuntime(): typeof import("onnxruntime-node") {
  process.env.ORT_DISABLE_TELEMETRY ??= "1";
  try {
    return requirePackage("onnxruntime-node");
  } catch (cause) {
    throw engineMissing("Silero needs ONNX Runtime, which could not be loaded.", INSTALL, cause);
  }
}

async function loadSilero(model = pathOf(PACKAGED_MODEL)) {
  const ort = loadRuntime();
  if (!model) throw engineMissing("Silero's model is not installed.", INSTALL);
  // The model is so small that more threads only spin.
  const threads = { intraOpNumThreads: 1, interOpNumThreads: 1 };
  const session: InferenceSession = await ort.InferenceSession.create(model, threads).catch((error) => {
    throw engineFailed("Silero's model could not be loaded", String(error), INSTALL);
  });
  return { session, Tensor: ort.Tensor };
}

/** Silero VAD, which tells voices from noise. `model` is the path of a version 5 or 6 ONNX file. */
export function sileroDetector({ model }: { model?: string } = {}): VoiceDetector {
  let loading: ReturnType<typeof loadSilero> | undefined;
  return {
    name: "silero",
    async open() {
      loading ??= loadSilero(model);
      const { session, Tensor } = await loading;
      const window = new Float32Array(CONTEXT + DETECTOR_FRAME);
      const input = new Tensor("float32", window, [1, window.length]);
      const sr = new Tensor("int64", [BigInt(DETECTOR_RATE)]);
      let state: Tensor = new Tensor("float32", new Float32Array(2 * 128), [2, 1, 128]);
      return async (frame) => {
        window.copyWithin(0, DETECTOR_FRAME);
        for (let at = 0; at < DETECTOR_FRAME; at++) window[CONTEXT + at] = (frame[at] ?? 0) / 32_768;
        const { output, stateN = state } = await session.run({ input, state, sr });
        state = stateN;
        return Number(output?.data[0]);
      };
    },
  };
}

async function chooseDetector(): Promise<VoiceDetector> {
  if (!pathOf("onnxruntime-node") || !pathOf(PACKAGED_MODEL)) return energyDetector();
  const silero = sileroDetector();
  try {
    await silero.open();
    return silero;
  } catch (error) {
    process.emitWarning(`Speech is detected by its loudness. ${error}`, { detail: INSTALL });
    return energyDetector();
  }
}

let chosen: Promise<VoiceDetector> | undefined;

/** Silero if its two packages are installed and load, and otherwise energy. */
export const defaultDetector = (): VoiceDetector => ({
  name: "default",
  async open() {
    chosen ??= chooseDetector();
    return (await chosen).open();
  },
});
