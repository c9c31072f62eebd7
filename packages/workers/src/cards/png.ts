import { Unzlib, zlibSync } from "fflate";
import {
  decoding,
  encodeJson,
  fromBase64,
  fromLatin1,
  join,
  MOST_FILE_BYTES,
  notACard,
  parseJson,
  toBase64,
  toLatin1,
  tooLarge,
} from "./bytes.ts";
import type { Contents } from "./container.ts";

const SIGNATURE = "\x89PNG\r\n\x1a\n";
const TEXT_TYPES = ["tEXt", "zTXt", "iTXt"];
const ASSET = "chara-ext-asset_:";
const MOST_CHUNKS = 100_000;
/** Deflate expands at most 1,032 times, so a step cannot run far past the limit. */
const INFLATE_STEP = 8_192;

interface Chunk {
  readonly type: string;
  readonly data: Uint8Array;
  readonly whole: Uint8Array;
  /** Set on a text chunk that belongs to the card. */
  readonly keyword?: string;
}

export const isPng = (bytes: Uint8Array): boolean => toLatin1(bytes.subarray(0, 8)) === SIGNATURE;

function cardKeyword(data: Uint8Array): string | undefined {
  const [keyword = ""] = toLatin1(data.subarray(0, 256)).split("\0", 1);
  if (keyword.startsWith(ASSET)) return keyword;
  return ["chara", "ccv3"].find((known) => known === keyword.toLowerCase());
}

/** It reads past `IEND`, where some tools put the card, and stops at a chunk that is cut off. */
function readChunks(png: Uint8Array): Chunk[] {
  const view = new DataView(png.buffer, png.byteOffset, png.length);
  const chunks: Chunk[] = [];
  for (let at = SIGNATURE.length; at + 12 <= png.length && chunks.length < MOST_CHUNKS; ) {
    const end = at + 12 + view.getUint32(at);
    if (end > png.length) break;
    const type = toLatin1(png.subarray(at + 4, at + 8));
    const data = png.subarray(at + 8, end - 4);
    const keyword = TEXT_TYPES.includes(type) ? cardKeyword(data) : undefined;
    chunks.push({ type, data, keyword, whole: png.subarray(at, end) });
    at = end;
  }
  return chunks;
}

/** Reads text chunks, under one limit for all that they inflate to. */
function createTextReader(): (chunk: Chunk) => Uint8Array {
  let inflated = 0;
  function inflate(data: Uint8Array): Uint8Array {
    const parts: Uint8Array[] = [];
    const stream = new Unzlib((part) => {
      inflated += part.length;
      if (inflated > MOST_FILE_BYTES) throw tooLarge("The text in this PNG");
      parts.push(part);
    });
    for (let at = 0; at < data.length; at += INFLATE_STEP)
      stream.push(data.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= data.length);
    return join(parts);
  }
  return ({ type, data }) => {
    const rest = data.subarray(data.indexOf(0) + 1);
    if (type === "tEXt") return rest;
    if (type === "zTXt") return inflate(rest.subarray(1));
    // A compression flag and method come first, then a language and a translated keyword.
    const text = rest.subarray(rest.indexOf(0, rest.indexOf(0, 2) + 1) + 1);
    return rest[0] ? inflate(text) : text;
  };
}

/** The chunks of the picture alone, with `added` before its end. */
function assemble(chunks: readonly Chunk[], added: readonly Uint8Array[]): Uint8Array {
  const end = chunks.findIndex(({ type }) => type === "IEND");
  const picture = chunks.slice(0, end < 0 ? undefined : end).filter(({ keyword }) => !keyword);
  const parts = [...picture.map(({ whole }) => whole), ...added, chunk("IEND", new Uint8Array())];
  return join([fromLatin1(SIGNATURE), ...parts]);
}

export function readPng(png: Uint8Array): Contents {
  const chunks = readChunks(png);
  const textOf = createTextReader();
  const [newest, older] = ["ccv3", "chara"].flatMap(
    (wanted) => chunks.findLast(({ keyword }) => keyword === wanted) ?? [],
  );
  if (!newest) {
    const cutOff = !chunks.some(({ type }) => type === "IEND");
    throw notACard(
      cutOff
        ? "This PNG is cut off, and holds no whole character card."
        : "This PNG holds no character card.",
      "Download the original file. Chat apps and image editors strip the card out of a picture.",
    );
  }
  const parse = (found: Chunk) =>
    decoding("The card in this PNG", () => {
      const text = textOf(found);
      return parseJson(text[0] === "{".charCodeAt(0) ? text : fromBase64(toLatin1(text)));
    });
  const files = decoding("An asset in this PNG", () =>
    chunks.flatMap((found) =>
      found.keyword?.startsWith(ASSET)
        ? [[found.keyword.slice(ASSET.length), btoa(atob(toLatin1(textOf(found))))] as const]
        : [],
    ),
  );
  const around = { image: toBase64(assemble(chunks, [])), files: Object.fromEntries(files) };
  try {
    return { ...around, json: parse(newest) };
  } catch (error) {
    if (!older) throw error;
    return { ...around, json: parse(older), warnings: ["Its V3 data is damaged, so the V2 copy was read."] };
  }
}

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

function chunk(type: string, data: Uint8Array): Uint8Array {
  const whole = join([new Uint8Array(4), fromLatin1(type), data, new Uint8Array(4)]);
  let crc = -1;
  for (const byte of whole.subarray(4, -4)) crc = (CRC_TABLE[(crc ^ byte) & 255] ?? 0) ^ (crc >>> 8);
  const view = new DataView(whole.buffer);
  view.setUint32(0, data.length);
  view.setInt32(whole.length - 4, ~crc);
  return whole;
}

/** One grey pixel. */
const blankPicture = () =>
  join([
    fromLatin1(SIGNATURE),
    chunk("IHDR", Uint8Array.of(0, 0, 0, 1, 0, 0, 0, 1, 8, 0, 0, 0, 0)),
    chunk("IDAT", zlibSync(Uint8Array.of(0, 128))),
  ]);

/** Any card that the picture held is removed, or its stale V3 copy would mask the new one. */
export function writePng(cards: { chara: unknown; ccv3: unknown }, picture = blankPicture()): Uint8Array {
  const added = Object.entries(cards).map(([keyword, json]) =>
    chunk("tEXt", fromLatin1(`${keyword}\0${toBase64(encodeJson(json))}`)),
  );
  return assemble(readChunks(picture), added);
}
