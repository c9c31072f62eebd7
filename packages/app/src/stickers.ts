import type { Character, Stickers } from "greenroom";

/** A project may have put a feature of its own in their place. */
export function stickersOf(character: Character): Stickers | undefined {
  try {
    return character.feature<Stickers>("stickers");
  } catch {
    return undefined;
  }
}
