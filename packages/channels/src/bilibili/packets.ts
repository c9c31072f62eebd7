import { brotliDecompressSync, inflateSync } from "node:zlib";
import { GreenroomError } from "@greenroom/core";

export const OPERATION = { heartbeat: 2, heartbeatReply: 3, notification: 5, auth: 7, authReply: 8 } as const;
export const LARGEST_FRAME_BYTES = 8 * 2 ** 20;

const HEADER_BYTES = 16;
const INFLATE: Record<number, typeof inflateSync | undefined> = { 2: inflateSync, 3: brotliDecompressSync };

export interface Packet {
  readonly operation: number;
  readonly body: string;
}

export function encodePacket(operation: number, body: string): Buffer {
  const packet = Buffer.concat([Buffer.alloc(HEADER_BYTES), Buffer.from(body)]);
  packet.writeUInt32BE(packet.length, 0);
  packet.writeUInt16BE(HEADER_BYTES, 4);
  packet.writeUInt16BE(1, 6);
  packet.writeUInt32BE(operation, 8);
  packet.writeUInt32BE(1, 12);
  return packet;
}

const malformed = (why: string) =>
  new GreenroomError("invalid_input", {
    message: `Bilibili sent a frame that ${why}.`,
    hint: "The rest of that frame was skipped.",
  });

/** A frame's packets, with compressed ones opened. Throws at the first bad one, after those before it. */
export function* decodeFrame(
  frame: Buffer,
  budget = { bytes: LARGEST_FRAME_BYTES, depth: 0 },
): Generator<Packet> {
  for (let rest = frame; rest.length > 0; ) {
    if (rest.length < HEADER_BYTES) throw malformed("ends inside a header");
    const [length, headerLength] = [rest.readUInt32BE(0), rest.readUInt16BE(4)];
    const operation = rest.readUInt32BE(8);
    // Its length leaves out the bytes that trail it.
    if (operation === OPERATION.heartbeatReply) return;
    if (headerLength < HEADER_BYTES || length < headerLength || length > rest.length)
      throw malformed("has impossible lengths");
    const body = rest.subarray(headerLength, length);
    const inflate = operation === OPERATION.notification && INFLATE[rest.readUInt16BE(6)];
    rest = rest.subarray(length);
    if (!inflate) {
      yield { operation, body: body.toString() };
      continue;
    }
    if (++budget.depth > 4) throw malformed("is compressed many times over");
    let inner: Buffer;
    try {
      inner = inflate(body, { maxOutputLength: budget.bytes });
    } catch {
      throw malformed("is corrupt or unpacks to more than 8 MiB");
    }
    budget.bytes -= inner.length;
    yield* decodeFrame(inner, budget);
    budget.depth--;
  }
}
