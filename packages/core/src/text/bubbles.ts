import { GreenroomError } from "../base/errors.ts";
import { isWide } from "../locale/splitting.ts";
import { findBoundaries, STRENGTH } from "./boundaries.ts";

/** One chat message of a longer reply, with the pause to leave before sending it. */
export interface Bubble {
  readonly text: string;
  /**
   * How long to seem to type before sending it: nothing for the first, and by length up to 8 seconds for the rest.
   */
  readonly delayMs: number;
}

const STRENGTHS = Object.values(STRENGTH);
const TYPING = { startMs: 400, wideMs: 280, narrowMs: 120, maxMs: 8000 };
/** A bubble that takes no longer to type is left whole: 18 Chinese characters, or 42 Latin ones. */
const SHORT_MS = 18 * TYPING.wideMs;
/** Enough of a text to reach the longest delay. */
const SAMPLE_LENGTH = 64;

function typingMs(text: string): number {
  let total = 0;
  for (let at = Math.min(text.length, SAMPLE_LENGTH) - 1; at >= 0; at--)
    total += isWide(text.charCodeAt(at)) ? TYPING.wideMs : TYPING.narrowMs;
  return total;
}

/** The `count` places that divide `start` to `end` most evenly. */
function spread(places: readonly number[], count: number, start: number, end: number): number[] {
  const chosen: number[] = [];
  let index = 0;
  for (let left = count; left > 0; left--) {
    const from = chosen.at(-1) ?? start;
    const miss = (at: number) => Math.abs((places[at] ?? end) - from - (end - from) / (left + 1));
    while (index + left < places.length && miss(index + 1) < miss(index)) index++;
    chosen.push(places[index++] ?? end);
  }
  return chosen;
}

/** Divides the pieces that are longer than `target` at some of `places`. A piece is given by its end. */
function divide(ends: readonly number[], places: readonly number[], target: number, max: number): number[] {
  const divided: number[] = [];
  let spare = max - ends.length;
  let next = 0;
  for (const end of ends) {
    const start = divided.at(-1) ?? 0;
    const first = next;
    while ((places[next] ?? end) < end) next++;
    const count = Math.min(spare, next - first, Math.ceil((end - start) / target) - 1);
    for (const place of spread(places.slice(first, next), count, start, end)) divided.push(place);
    divided.push(end);
    spare -= count;
  }
  return divided;
}

function chooseEnds(text: string, max: number): number[] {
  const places: number[][] = STRENGTHS.map(() => []);
  findBoundaries(text, 0, true, (index, strength) => places[strength]?.push(index));
  const shortLength = (SHORT_MS * Math.min(text.length, SAMPLE_LENGTH)) / typingMs(text);
  const target = Math.max(shortLength, Math.ceil(text.length / max));
  let ends = [text.length];
  for (let strength = STRENGTH.paragraph; strength >= STRENGTH.clause && ends.length < max; strength--) {
    const found = places[strength];
    if (found?.length) ends = divide(ends, found, strength >= STRENGTH.line ? 1 : target, max);
  }
  return ends;
}

/**
 * Splits a reply into at most `max` chat messages: at its line breaks first, then between sentences, then between
 * clauses. Only the whitespace at the cuts is lost. URLs, numbers, code, kaomoji and short quotations stay whole.
 */
export function splitBubbles(text: string, { max = 3 }: { readonly max?: number } = {}): Bubble[] {
  if (!(max >= 1) || Math.floor(max) !== max) {
    throw new GreenroomError("invalid_options", {
      message: `A reply cannot be split into at most ${max} bubbles.`,
      hint: "Set max to a whole number, 1 or more.",
    });
  }
  const whole = text.trim().toWellFormed();
  if (!whole) return [];
  return chooseEnds(whole, max).map((end, index, ends) => {
    const piece = whole.slice(index ? ends[index - 1] : 0, end).trimEnd();
    return { text: piece, delayMs: index ? Math.min(TYPING.maxMs, TYPING.startMs + typingMs(piece)) : 0 };
  });
}
