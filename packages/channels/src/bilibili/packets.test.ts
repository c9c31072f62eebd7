import { brotliCompressSync, deflateSync } from "node:zlib";
import { GreenroomError } from "@greenroom/core";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeFrame, encodePacket } from "./packets.ts";

const RUNS = { seed: 5, numRuns: 500 };

function compress(version, bytes) {
  const body = version === 2 ? deflateSync(bytes) : brotliCompressSync(bytes);
  const packet = Buffer.concat([encodePacket(5, ""), body]);
  packet.writeUInt32BE(packet.length, 0);
  packet.writeUInt16BE(version, 6);
  return packet;
}

const frames = fc
  .tuple(
    fc.array(fc.string({ unit: "grapheme" }), { minLength: 1, maxLength: 5 }),
    fc.array(fc.constantFrom(2, 3), { maxLength: 2 }),
  )
  .map(([bodies, layers]) => ({
    bodies,
    frame: layers.reduce(
      (bytes, version) => compress(version, bytes),
      Buffer.concat(bodies.map((body) => encodePacket(5, body))),
    ),
  }));

test("packets come back in order, however they were compressed", async () => {
  const property = fc.property(frames, ({ bodies, frame }) => {
    expect([...decodeFrame(frame)].map(({ body }) => body)).toEqual(bodies);
  });
  await fc.assert(property, RUNS);
});

test("a damaged frame ends in packets or a coded error", async () => {
  const damage = fc.array(fc.tuple(fc.nat(40), fc.nat(255)), { maxLength: 4 });
  const property = fc.property(frames, damage, fc.nat(20), ({ frame }, changes, cut) => {
    const damaged = Buffer.from(frame.subarray(0, Math.max(1, frame.length - cut)));
    for (const [index, byte] of changes) damaged[index % damaged.length] = byte;
    try {
      Array.from(decodeFrame(damaged));
    } catch (error) {
      expect(error).toBeInstanceOf(GreenroomError);
    }
  });
  await fc.assert(property, { ...RUNS, numRuns: 2_000 });
});

test("a damaged length is refused, and no packet is made of it", async () => {
  const lengths = fc.tuple(fc.nat(48), fc.nat(48));
  const property = fc.property(fc.string({ maxLength: 20 }), lengths, (body, [length, headerLength]) => {
    const frame = encodePacket(5, body);
    frame.writeUInt32BE(length, 0);
    frame.writeUInt16BE(headerLength, 4);
    const first = () => decodeFrame(frame).next().value;
    if (16 <= headerLength && headerLength <= length && length <= frame.length)
      expect(first().body).toBe(body.slice(headerLength - 16, length - 16));
    else expect(first).toThrow("impossible lengths");
  });
  await fc.assert(property, RUNS);
});

test("a frame cannot unpack without end", () => {
  const large = compress(2, encodePacket(5, "0".repeat(5 * 2 ** 20)));
  expect(() => [...decodeFrame(Buffer.concat([large, large]))]).toThrow("more than 8 MiB");
  const nested = [2, 2, 2, 2, 2].reduce((bytes, version) => compress(version, bytes), encodePacket(5, "{}"));
  expect(() => [...decodeFrame(nested)]).toThrow("many times over");
  expect(() => [...decodeFrame(Buffer.alloc(16))]).toThrow("impossible lengths");
});
