import * as fc from "fast-check";
import { expect, test } from "vitest";
import { audible, joinSamples } from "./pcm.ts";
import { decodeWav, encodeWav } from "./wav.ts";

async function* inPieces(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}
const samplesOf = async (audio) => [...joinSamples((await Array.fromAsync(audio)).map((pcm) => pcm.samples))];

function wavOf({
  tag = 1,
  channels = 1,
  bits = 16,
  data,
  before = Buffer.alloc(0),
  after = Buffer.alloc(0),
}) {
  const header = Buffer.from(encodeWav({ sampleRate: 24_000, samples: new Int16Array() }));
  header.writeUInt16LE(tag, 20);
  header.writeUInt16LE(channels, 22);
  header.writeUInt16LE(bits, 34);
  header.writeUInt32LE(data.byteLength, 40);
  return Buffer.concat([
    header.subarray(0, 36),
    before,
    header.subarray(36),
    Buffer.from(data.buffer),
    after,
  ]);
}

test("a WAV reads back the same however it is cut", async () => {
  const property = fc.asyncProperty(
    fc.int16Array(),
    fc.integer({ min: 1, max: 60 }),
    async (samples, size) => {
      const wav = encodeWav({ sampleRate: 32_000, samples });
      expect(await samplesOf(decodeWav(inPieces(wav, size)))).toEqual([...samples]);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test.each([0, 0x7ffff000, 0xffffffff])(
  "a streamed header that declares %i bytes is open-ended",
  async (length) => {
    const wav = wavOf({ data: Int16Array.of(1, 2, 3) });
    wav.writeUInt32LE(length, 40);
    expect(await Array.fromAsync(decodeWav(wav))).toEqual([
      { sampleRate: 24_000, samples: Int16Array.of(1, 2, 3) },
    ]);
  },
);

test("tags before and after the samples are not played", async () => {
  const tag = Buffer.from("LIST\x03\0\0\0abc\0", "latin1");
  const wav = wavOf({ data: Int16Array.of(5, 6), before: tag, after: tag });
  expect(await samplesOf(decodeWav(inPieces(wav, 5)))).toEqual([5, 6]);
});

test.each([
  [{ channels: 2, data: Int16Array.of(100, 300, -100, -300) }, [200, -200]],
  [{ tag: 3, bits: 32, data: Float32Array.of(0.5, -2) }, [16_384, -32_768]],
  [{ bits: 24, data: Uint8Array.of(0xff, 0x34, 0x12) }, [0x1234]],
  [{ bits: 8, channels: 2, data: Uint8Array.of(129, 131) }, [512]],
])("other encodings become mono 16-bit: %#", async (format, expected) => {
  expect(await samplesOf(decodeWav(inPieces(wavOf(format), 7)))).toEqual(expected);
});

test.each([
  [Buffer.from("ID3 and then an MP3 stream"), /is not WAV/],
  [wavOf({ tag: 7, bits: 8, data: Uint8Array.of(1) }), /unknown encoding/],
])("other audio is refused: %#", async (bytes, message) => {
  await expect(samplesOf(decodeWav(bytes))).rejects.toThrow(message);
});

test("silence, and no audio at all, are failures", async () => {
  for (const wav of [wavOf({ data: new Int16Array(99) }), new Uint8Array()]) {
    await expect(samplesOf(audible("x", decodeWav(wav)))).rejects.toMatchObject({ code: "engine_failed" });
  }
  expect(await samplesOf(audible("x", decodeWav(wavOf({ data: Int16Array.of(0, 900) }))))).toEqual([0, 900]);
});

test("a damaged WAV ends in playable samples or a coded error", async () => {
  const edits = fc.array(fc.tuple(fc.nat(59), fc.constantFrom(0, 1, 3, 8, 24, 32, 0xfe, 0xff)), {
    maxLength: 6,
  });
  const tags = fc.constantFrom(1, 3, 0xfffe);
  const property = fc.asyncProperty(
    tags,
    edits,
    fc.oneof(fc.constant(60), fc.nat(60)),
    fc.integer({ min: 1, max: 60 }),
    async (tag, changes, length, size) => {
      const wav = wavOf({ tag, data: new Int16Array(8).fill(900) });
      for (const [at, byte] of changes) wav[at] = byte;
      const pieces = inPieces(wav.subarray(0, length), size);
      const result = await Array.fromAsync(decodeWav(pieces)).catch((error) => error);
      if (!Array.isArray(result)) return void expect(result).toMatchObject({ code: "engine_failed" });
      expect(joinSamples(result.map(({ samples }) => samples)).length).toBeLessThanOrEqual(16);
      expect(result.filter(({ sampleRate }) => sampleRate < 4_000 || sampleRate > 384_000)).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 4_000 });
});
