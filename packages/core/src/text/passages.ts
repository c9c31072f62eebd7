import { clip } from "./clip.ts";
import { splitSentences } from "./sentences.ts";

/**
 * One passage, as UTF-8: about as many tokens in any language.
 * @limit A passage
 */
const PASSAGE_BYTES = 1_200;
/** A cut may fall this early, as a share of the cap, to land on a better boundary. */
const EARLIEST = 0.4;
/** Enough of what follows a cut to tell whether a sentence ends there. */
const LOOKAHEAD = 40;
const SENTENCE_END = /\p{Sentence_Terminal}[\p{Pe}\p{Pf}"'*_]*$/u;
const PAUSES = [/\p{Terminal_Punctuation}\s+|[，、；：。]/gu, /\s+/g];

const encoder = new TextEncoder();
const room = new Uint8Array(PASSAGE_BYTES);

/** A paragraph's end is the best place for a cut, then a sentence's. Wrapped text has lines that end neither. */
function strength(piece: string): number {
  const words = piece.trimEnd();
  const gap = piece.slice(words.length);
  if (gap.indexOf("\n") < gap.lastIndexOf("\n")) return 3;
  return SENTENCE_END.test(words.slice(-8)) ? 2 : 1;
}

/** Where to end a passage that may have `most` of the code units of `text`. */
function bestCut(text: string, most: number): number {
  const least = most * EARLIEST;
  let best = { at: 0, strength: 0 };
  let at = 0;
  for (const piece of splitSentences(text).slice(0, -1)) {
    const end = at + piece.trimEnd().length;
    at += piece.length;
    if (end > most) break;
    const rank = at < least ? 0 : strength(piece);
    if (rank >= best.strength) best = { at, strength: rank };
  }
  if (best.strength) return best.at;
  for (const pause of PAUSES) {
    const last = [...text.slice(0, most).matchAll(pause)].at(-1);
    if (last && last.index >= least) return last.index + last[0].length;
  }
  // One grapheme can be longer than a passage, and is then cut between code points.
  return clip(text, most).length - 1 || most;
}

/** Cuts text into passages under the cap, at the best boundary near each one's end. Only whitespace is lost. */
export function* splitPassages(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const ahead = text.slice(start, start + room.length + LOOKAHEAD);
    const fits = encoder.encodeInto(ahead, room).read;
    const left = text.length - start;
    // The last two passages share what is left, so that the last is no scrap.
    const most = Math.min(fits, Math.ceil(left * 0.75));
    const end =
      fits === left ? left : bestCut(ahead, /[\udc00-\udfff]/.test(ahead.charAt(most)) ? most - 1 : most);
    const passage = ahead.slice(0, end).trim();
    if (passage) yield passage.toWellFormed();
    start += end;
  }
}
