import { posix } from "node:path";
import { GreenroomError } from "@greenroom/core";
import type { UnzipFileInfo } from "fflate";
import { invalidInput } from "../system/errors.ts";
import { PICTURE } from "./model-files.ts";

/** All that a renderer loads. Nothing else is kept from an upload, or served from a model's folder. */
const ASSET_TYPES: Readonly<Record<string, string>> = {
  ".json": "application/json",
  ".moc3": "application/octet-stream",
  ".vrm": "model/gltf-binary",
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".webp": "image/webp",
  ".gif": "image/gif",
  ".avif": "image/avif",
  ".wav": "audio/wav",
  ".mp3": "audio/mpeg",
};

export const typeOf = (file: string): string | undefined => ASSET_TYPES[posix.extname(file).toLowerCase()];

/** @limit An avatar's archive, unpacked */
const MOST_UNPACKED_BYTES = 512 * 2 ** 20;
/** @limit Files in an avatar's archive */
const MOST_FILES = 2_000;
export const UPLOAD_HINT =
  "Give a .vrm file, a picture, or a .zip of a Live2D model or of expression sprites.";

type Files = (readonly [path: string, bytes: Uint8Array])[];

/** Hidden files, macOS's copies of each file, and paths that lead out of the folder. */
const isStray = (path: string) => /(?:^|[/\\])(?:\.|__MACOSX)|^[/\\]|[:\0]/.test(path);

/** A ZIP need not say how its names are encoded. The right reading is the one that the model's settings use. */
function respelled(files: Files): Files {
  const settings = files
    .flatMap(([path, bytes]) => (/\.model3\.json$/i.test(path) ? new TextDecoder().decode(bytes) : []))
    .join();
  const readings = ["utf-8", "gbk", "shift_jis"].flatMap((encoding) => {
    const decoder = new TextDecoder(encoding, { fatal: true });
    const decode = (path: string) =>
      /[^\0-\xff]/.test(path) ? path : decoder.decode(Buffer.from(path, "latin1"));
    try {
      return [files.map(([path, bytes]) => [decode(path), bytes] as const)];
    } catch {
      return [];
    }
  });
  const named = (reading: Files) =>
    reading.filter(([path]) => settings.includes(posix.basename(path))).length;
  return [...readings, files].reduce((best, reading) => (named(reading) > named(best) ? reading : best));
}

async function unzip(archive: Uint8Array): Promise<Files> {
  const { unzipSync } = await import("fflate");
  let [bytes, count] = [0, 0];
  // No file is inflated past the size that it declares, but one stored as it is comes out at its packed size.
  function filter({ name, size, originalSize }: UnzipFileInfo): boolean {
    if (!typeOf(name)) return false;
    bytes += Math.max(size, originalSize);
    if (bytes <= MOST_UNPACKED_BYTES && ++count <= MOST_FILES) return true;
    const message = `Unpacked, the archive has more than 512 MiB or ${MOST_FILES} files.`;
    throw new GreenroomError("too_large", { message, hint: "Pack one model at a time." });
  }
  try {
    return respelled(Object.entries(unzipSync(archive, { filter })))
      .filter(([path]) => !isStray(path))
      .map(([path, content]) => [path.replaceAll("\\", "/"), content]);
  } catch (thrown) {
    throw thrown instanceof GreenroomError
      ? thrown
      : invalidInput("The archive cannot be read.", "Pack it again as a .zip, with no password.");
  }
}

/** The files of an upload, by their paths in the folder that it will become. */
export async function unpack(name: string, bytes: Uint8Array): Promise<Files> {
  const extension = posix.extname(name).toLowerCase();
  if (extension === ".zip") return unzip(bytes);
  if (PICTURE.test(name)) return [[`neutral${extension}`, bytes]];
  if (extension === ".vrm") return [[`${folderNameOf(name)}.vrm`, bytes]];
  throw invalidInput(`"${name}" is no kind of avatar.`, UPLOAD_HINT);
}

/** Close to the upload's name, and legal on any system. */
export const folderNameOf = (name: string): string =>
  [...(posix.parse(name).name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["avatar"]).join("-")].slice(0, 40).join("");
