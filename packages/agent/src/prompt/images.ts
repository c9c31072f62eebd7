import {
  IMAGE_BUDGET_BYTES,
  type Line,
  type LineAttachment,
  type ModelImage,
  type RoomFiles,
  readAll,
  VIEWABLE_TYPE,
} from "@greenroom/core";

/** Pictures are sent again for a few lines, so that they can be asked about, and then only their names stay. */
const RECENT_LINES = 6;
/** @limit Pictures in one model request */
export const MOST_IMAGES = 4;

/** Leaves out the files that have been erased since they were named. */
export async function readImages(
  pictures: readonly LineAttachment[],
  files: () => RoomFiles,
): Promise<ModelImage[]> {
  if (pictures.length === 0) return [];
  const images = pictures.map(async ({ mediaType, ...file }): Promise<ModelImage[]> => {
    if ("url" in file) return [{ mediaType, source: new URL(file.url) }];
    const bytes = await files()
      .read(file.id)
      .catch(() => undefined);
    return bytes ? [{ mediaType, source: await readAll(bytes) }] : [];
  });
  return (await Promise.all(images)).flat();
}

/** The last of these that one request can hold. */
export function newestImages(images: readonly ModelImage[]): ModelImage[] {
  let spare = IMAGE_BUDGET_BYTES;
  const tooOld = images.findLastIndex(({ source }) => {
    spare -= source instanceof URL ? 0 : source.byteLength;
    return spare < 0;
  });
  return images.slice(tooOld + 1).slice(-MOST_IMAGES);
}

export interface RecentImages {
  readonly images: readonly ModelImage[];
  /** The names of recent pictures that are too large or too many to send. The model is told that it cannot see them. */
  readonly leftOut: readonly string[];
}

/** The newest pictures that people sent or tools showed, each once, as far as the budget goes. */
export function recentImages(
  history: readonly Line[],
  batchSize: number,
  files: () => RoomFiles,
): Promise<RecentImages> {
  const pictures = history
    .slice(-Math.max(RECENT_LINES, batchSize))
    // Many services refuse an animation, and a sticker's name says enough.
    .filter(({ sticker, attachments }) => !sticker || attachments?.[0]?.mediaType !== "image/gif")
    .flatMap((line) => line.images ?? ((line.kind === "message" && !line.turn && line.attachments) || []))
    .filter((file) => VIEWABLE_TYPE.test(file.mediaType));
  const newestFirst = new Map(
    pictures.toReversed().map((file) => ["url" in file ? file.url : file.id, file]),
  );
  const chosen: typeof pictures = [];
  const leftOut: string[] = [];
  let spare = IMAGE_BUDGET_BYTES;
  for (const file of newestFirst.values()) {
    const size = "url" in file ? 0 : file.size;
    if (chosen.length < MOST_IMAGES && size <= spare) {
      chosen.unshift(file);
      spare -= size;
    } else leftOut.unshift(file.name);
  }
  return readImages(chosen, files).then((images) => ({ images, leftOut }));
}
