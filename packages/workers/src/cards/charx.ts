import { GreenroomError } from "@greenroom/core";
import { unzipSync, zipSync } from "fflate";
import {
  decoding,
  encodeJson,
  fromBase64,
  MOST_FILE_BYTES,
  notACard,
  parseJson,
  toBase64,
  tooLarge,
} from "./bytes.ts";
import type { Contents } from "./container.ts";

const CARD = "card.json";
const MOST_FILES = 10_000;
/** The record that ends a ZIP, with the longest comment. */
const LONGEST_END = 22 + 65_535;

/** A path that would leave the folder of whoever unpacks it. */
const escapes = (path: string) => /^[/\\]|^[a-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)/i.test(path);

export function refuseEscape(path: string): void {
  if (!escapes(path)) return;
  throw new GreenroomError("corrupt_document", {
    message: `The card has a file whose path leads out of it: ${JSON.stringify(path)}.`,
    hint: "Do not use this card.",
  });
}

/** The ZIP within these bytes, if there is one. Some exporters put a JPEG before it. */
export function findArchive(bytes: Uint8Array): Uint8Array | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes[0] === 0x50 && bytes[1] === 0x4b) return bytes;
  if (bytes[0] !== 0xff || bytes[1] !== 0xd8) return undefined;
  for (let end = bytes.length - 22; end >= Math.max(0, bytes.length - LONGEST_END); end--) {
    if (view.getUint32(end) !== 0x504b0506) continue;
    // The directory ends here, and its recorded place counts from the start of the archive.
    return bytes.subarray(Math.max(0, end - view.getUint32(end + 12, true) - view.getUint32(end + 16, true)));
  }
  return undefined;
}

export function readCharx(archive: Uint8Array): Contents {
  let unpacked = 0;
  let count = 0;
  const { [CARD]: card, ...others } = decoding("This archive", () =>
    unzipSync(archive, {
      // No file is inflated past the size that it declares.
      filter({ name, size, originalSize }) {
        refuseEscape(name);
        unpacked += Math.max(size, originalSize);
        if (unpacked > MOST_FILE_BYTES) throw tooLarge("Unpacked, this archive");
        if (++count <= MOST_FILES) return !name.endsWith("/");
        const message = `This archive has more than ${MOST_FILES} files.`;
        throw new GreenroomError("too_large", { message, hint: "Export the card with fewer assets." });
      },
    }),
  );
  if (!card) throw notACard(`This ZIP archive has no ${CARD} at its root, so it is not a character card.`);
  return {
    json: decoding(`The ${CARD} in this archive`, () => parseJson(card)),
    files: Object.fromEntries(Object.entries(others).map(([path, bytes]) => [path, toBase64(bytes)])),
  };
}

export function writeCharx(json: unknown, files: Readonly<Record<string, string>>): Uint8Array {
  const entries = Object.entries(files).map(([path, base64]) => {
    refuseEscape(path);
    return [path, decoding(`The file "${path}"`, () => fromBase64(base64))] as const;
  });
  return zipSync({ ...Object.fromEntries(entries), [CARD]: encodeJson(json, 2) });
}
