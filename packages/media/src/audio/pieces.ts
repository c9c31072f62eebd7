import { joinSamples, type Pcm } from "@greenroom/core";

const PAUSE_MS = 100;

/** Root mean square, from 0 to 1. */
export function loudnessOf(samples: Int16Array): number {
  let sum = 0;
  for (let at = 0; at < samples.length; at++) sum += (samples[at] ?? 0) ** 2;
  return samples.length === 0 ? 0 : Math.sqrt(sum / samples.length) / 32_768;
}

/** The middle of the quietest moment in the last third, and the latest of equals. */
function quietestPoint({ samples, sampleRate }: Pcm): number {
  const width = Math.round((sampleRate * PAUSE_MS) / 1000);
  let best = { at: samples.length, loudness: Number.POSITIVE_INFINITY };
  for (let end = samples.length; end - width >= (samples.length * 2) / 3; end -= width) {
    const loudness = loudnessOf(samples.subarray(end - width, end));
    if (loudness < best.loudness) best = { at: end - (width >> 1), loudness };
  }
  return best.at;
}

/**
 * Pieces of at most `longestMs` that add up to the input, cut at pauses, and the same however the input
 * arrives. They share one buffer, so each is valid only until the next is asked for.
 */
export async function* cutAtPauses(
  audio: AsyncIterable<Pcm> | Iterable<Pcm>,
  longestMs: number,
): AsyncIterable<Pcm> {
  let held: Pcm | undefined;
  let length = 0;
  for await (const { sampleRate, samples } of audio) {
    held ??= { sampleRate, samples: new Int16Array(Math.floor((sampleRate * longestMs) / 1000)) };
    for (let taken = 0; taken < samples.length; ) {
      if (length === held.samples.length) {
        const cut = quietestPoint(held);
        yield { sampleRate, samples: held.samples.subarray(0, cut) };
        held.samples.copyWithin(0, cut);
        length -= cut;
      }
      const part = samples.subarray(taken, taken + held.samples.length - length);
      held.samples.set(part, length);
      length += part.length;
      taken += part.length;
    }
  }
  if (held && length > 0) yield { ...held, samples: held.samples.subarray(0, length) };
}

/** Short audio, all in memory. */
export async function collect(audio: AsyncIterable<Pcm>): Promise<Pcm> {
  const parts: Int16Array[] = [];
  let sampleRate = 16_000;
  for await (const chunk of audio) {
    parts.push(chunk.samples);
    sampleRate = chunk.sampleRate;
  }
  return { sampleRate, samples: joinSamples(parts) };
}
