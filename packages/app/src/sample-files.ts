import { type Character, GreenroomError } from "greenroom";
import { stickersOf } from "./stickers.ts";

const ROOMS_SAMPLED = 100;
const FILES_SAMPLED = 3;

/** Rethrows any other failure, which says nothing of the file. */
const isLost = (reading: Promise<unknown>): Promise<boolean> =>
  reading.then(
    () => false,
    (error) => (error instanceof GreenroomError && error.code === "not_found") || Promise.reject(error),
  );

/** Looks for a few of the files of each character's newest rooms and of its stickers, however many there are. */
export async function sampleFiles(characters: readonly Character[]) {
  const results: boolean[] = [];
  for (const character of characters) {
    for (const room of await character.rooms.list({ limit: ROOMS_SAMPLED })) {
      const files = character.files(room.id);
      for (const { id } of await files.list({ limit: FILES_SAMPLED }))
        results.push(await isLost(files.read(id)));
    }
    const stickers = stickersOf(character);
    if (!stickers) continue;
    for (const { id } of (await stickers.list()).slice(-FILES_SAMPLED))
      results.push(await isLost(stickers.read(id)));
  }
  return { sampled: results.length, lost: results.filter(Boolean).length };
}
