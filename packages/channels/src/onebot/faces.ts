import { REACTIONS, type ReactionName } from "@greenroom/core";
import { EMOJI } from "../chat/platform.ts";

/** QQ's own faces, by number. */
export const FACES: Record<ReactionName, string> = {
  approval: "76",
  laughter: "182",
  resignation: "174",
  love: "66",
  surprise: "180",
  spectating: "271",
};

/** Small numbers are QQ's own faces, and large ones are code points. */
export function readFace(id = ""): string {
  const known = REACTIONS.find((name) => FACES[name] === id);
  if (known) return EMOJI[known];
  return /^\d{4,6}$/.test(id) && Number(id) >= 0x2000 ? String.fromCodePoint(Number(id)) : "[face]";
}
