import { joinSamples, type Pcm, toSample } from "@greenroom/core";

const ZERO_CROSSINGS = 8;
const PHASES = 256;
/** Leaves the filter room to fall off below the new Nyquist frequency. */
const PASSBAND = 0.92;

/** A windowed sinc for each fraction of a sample, laid end to end. */
function kernelsFor(cutoff: number, reach: number): Float32Array {
  return Float32Array.from({ length: PHASES * 2 * reach }, (_, index) => {
    const distance = (index % (2 * reach)) - reach + 1 - Math.floor(index / (2 * reach)) / PHASES;
    const sinc = distance === 0 ? cutoff : Math.sin(Math.PI * cutoff * distance) / (Math.PI * distance);
    return sinc * (0.5 + 0.5 * Math.cos((Math.PI * distance) / reach));
  });
}

/**
 * Changes the rate of live audio, where starting ffmpeg would cost more than the whole budget. The output is
 * the same however the input is cut, and lags it by about a millisecond.
 */
export function createResampler(from: number, to: number): (samples: Int16Array) => Int16Array {
  if (from === to) return (samples) => samples;
  const cutoff = PASSBAND * Math.min(1, to / from);
  const reach = Math.ceil(ZERO_CROSSINGS / cutoff);
  const kernels = kernelsFor(cutoff, reach);
  let held: Int16Array = new Int16Array(2 * reach - 1);
  /** Where the next window starts in `held`, in `to`-ths of a sample, so that it never drifts. */
  let position = 0;
  return (samples) => {
    const input = joinSamples([held, samples]);
    const output = new Int16Array(
      Math.max(0, Math.ceil(((input.length - 2 * reach + 1) * to - position) / from)),
    );
    for (let at = 0; at < output.length; at++, position += from) {
      const first = Math.floor(position / to);
      const kernel = Math.floor(((position % to) * PHASES) / to) * 2 * reach;
      let sum = 0;
      for (let tap = 0; tap < 2 * reach; tap++)
        sum += (input[first + tap] ?? 0) * (kernels[kernel + tap] ?? 0);
      output[at] = toSample(sum);
    }
    held = input.slice(samples.length);
    position -= samples.length * to;
    return output;
  };
}

export const resample = ({ samples, sampleRate }: Pcm, to: number): Pcm => ({
  sampleRate: to,
  samples: createResampler(sampleRate, to)(samples),
});
