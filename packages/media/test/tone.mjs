import { encodeWav, joinSamples } from "@greenroom/core";

/** A sine wave, loud enough to pass for a voice. At 0 Hz it is silence. */
export const tone = (ms, { sampleRate = 16_000, hz = 220, level = 8_000 } = {}) => ({
  sampleRate,
  samples: Int16Array.from(
    { length: Math.round((sampleRate * ms) / 1000) },
    (_, at) => level * Math.sin((2 * Math.PI * hz * at) / sampleRate),
  ),
});

/** What the RVC stand-ins make of audio: 440 Hz wherever it has sound, at 40 kHz and a little short. */
export function converted(wav) {
  const rate = wav.readUInt32LE(24);
  const count = (wav.length - 44) / 2;
  const audio = tone((count * 1000) / rate - 15, { sampleRate: 40_000, hz: 440 });
  const sampleAt = (at) =>
    Math.abs(wav.readInt16LE(44 + 2 * Math.min(count - 1, Math.floor((at * rate) / 40_000))));
  for (let at = 0; at < audio.samples.length; at += 400) {
    if ([0, 37, 111, 250].every((offset) => sampleAt(at + offset) < 50)) audio.samples.fill(0, at, at + 400);
  }
  return audio;
}

export const wavOf = (...parts) =>
  encodeWav({ sampleRate: 16_000, samples: joinSamples(parts.map(({ samples }) => samples)) });
export const quiet = (ms) => tone(ms, { hz: 0 });
