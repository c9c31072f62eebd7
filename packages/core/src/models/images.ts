import type { RoomFile } from "../storage/room-files.ts";

/**
 * For all the pictures of a request. As base64 they stay under the 20 MB that Gemini takes.
 * @limit Size of all the pictures in one model request
 */
export const IMAGE_BUDGET_BYTES = 12 * 2 ** 20;

/** About what the common services count for a photograph. */
export const IMAGE_TOKENS = 1_200;

/** The formats that every service with vision takes. */
export const VIEWABLE_TYPE = /^image\/(png|jpe?g|webp|gif)$/i;

export const isViewableImage = (file: RoomFile): boolean =>
  typeof file?.id === "string" && VIEWABLE_TYPE.test(file.mediaType) && file.size <= IMAGE_BUDGET_BYTES;
