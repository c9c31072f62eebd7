// Makes the changing parts of a request fit what the model's context leaves for them.
import { clip, estimateTokens, IMAGE_TOKENS, type Line } from "@greenroom/core";
import { placeOf } from "./window.ts";

export interface Contents {
  /** In the prompt's order. */
  readonly lines: readonly Line[];
  /** The sequence numbers of the lines being answered, which always stay. */
  readonly batch: readonly number[];
  /** Memories, lore, results of calls and the like. */
  readonly texts: readonly string[];
  readonly images: number;
}

export interface Fit {
  readonly lines: readonly Line[];
  /** Where the window starts from now on, if lines were left out. */
  readonly start?: number;
  /** The most tokens that one of the texts may have. */
  readonly textTokens: number;
  /** How many of the newest images go. */
  readonly images: number;
}

/** The tag around a line. */
const LINE_TOKENS = 20;
/** The last exchange is what the batch follows from, so it is shortened rather than left out. */
const FEWEST_LINES = 2;
const LEAST_TOKENS = 100;
const CUT = "\n[… left out here, to fit your context …]\n";

const sum = (numbers: readonly number[]) => numbers.reduce((total, number) => total + number, 0);

/** A text of about `tokens`. The middle goes, between lines if it can, because the end often holds the point. */
export function shorten(text: string, tokens: number): string {
  const whole = tokens < Number.POSITIVE_INFINITY ? estimateTokens(text) : 0;
  if (whole <= tokens) return text;
  const length = Math.floor((text.length * tokens) / whole) - CUT.length;
  const head = clip(text, Math.ceil(length * 0.7));
  const tail = text.slice(text.length - Math.max(0, Math.floor(length * 0.3))).toWellFormed();
  const [headEnd, tailStart] = [head.lastIndexOf("\n"), tail.indexOf("\n")];
  return (
    (headEnd > head.length / 2 ? head.slice(0, headEnd) : head) +
    CUT +
    (tailStart < tail.length / 2 ? tail.slice(tailStart + 1) : tail)
  );
}

/** The highest limit on each size under which they all add up to `total` at most. */
export function fairShare(sizes: readonly number[], total: number): number {
  let left = total;
  for (const [position, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - position);
    if (size > share) return Math.max(LEAST_TOKENS, Math.floor(share));
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}

function shortenLine(line: Line, tokens: number): Line {
  const text = shorten(line.text, tokens);
  return text === line.text ? line : { ...line, text };
}

/** A line is in view for many turns, and counted once. */
const costs = new WeakMap<Line, number>();

function costOf(line: Line): number {
  if (!costs.has(line)) costs.set(line, estimateTokens(line.text) + LINE_TOKENS);
  return costs.get(line) as number;
}

/** The place from which the older lines cost `room` at most. */
function startWithin(older: readonly Line[], room: number): number {
  let left = room;
  const lastOut = older.findLastIndex((line, position) => {
    left -= costOf(line);
    return left < 0 && position < older.length - FEWEST_LINES;
  });
  const first = lastOut < 0 ? undefined : older[lastOut + 1];
  return first ? placeOf(first) : 0;
}

/**
 * Gives up, in this order and only as far as needed: the middle of a huge earlier message, the older part of
 * the history, the older images, the middle of whatever is longest, and the reports of earlier turns.
 */
export function fit({ lines, batch, texts, images }: Contents, room: number): Fit {
  const whole = { lines, textTokens: Number.POSITIVE_INFINITY, images };
  const textSizes = texts.map(estimateTokens);
  const beside = sum(textSizes) + images * IMAGE_TOKENS;
  const fits = (kept: readonly Line[]) => sum(kept.map(costOf)) + beside <= room;
  if (fits(lines)) return whole;

  const isOlder = (line: Line) => !batch.includes(line.seq);
  const shortened = lines.map((line) =>
    isOlder(line) ? shortenLine(line, Math.max(LEAST_TOKENS, room / 2)) : line,
  );
  if (fits(shortened)) return { ...whole, lines: shortened };

  // Half of what could stay, so that the start of the prompt then stands for many turns.
  const forOlder = room - beside - sum(lines.filter((line) => !isOlder(line)).map(costOf));
  const start = startWithin(shortened.filter(isOlder), Math.max(forOlder, room / 4) / 2);
  const kept = shortened.filter((line) => !isOlder(line) || placeOf(line) >= start);
  const moved = { ...whole, lines: kept, ...(kept.length < lines.length && { start }) };
  if (fits(kept)) return moved;

  const sent = Math.min(images, Math.max(0, Math.floor(room / 2 / IMAGE_TOKENS)));
  const shareWith = (some: readonly Line[]) =>
    fairShare(
      [...textSizes, ...some.map((line) => estimateTokens(line.text))],
      room - sent * IMAGE_TOKENS - some.length * LINE_TOKENS,
    );
  // The reports of a turn have one place with its reply, so the window cannot start between them.
  const left =
    shareWith(kept) > LEAST_TOKENS ? kept : kept.filter((line) => line.kind !== "work" || !isOlder(line));
  const textTokens = shareWith(left);
  return { ...moved, lines: left.map((line) => shortenLine(line, textTokens)), textTokens, images: sent };
}
