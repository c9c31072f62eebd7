import type { Line } from "@greenroom/core";

/** How much history a prompt holds. Past either bound, the older half goes at once. */
export interface WindowSize {
  /** Lines of history. Defaults to 80, or 120 in role-play. */
  readonly messages: number;
  /** Characters of history. Defaults to the model's `contextTokens`, kept between 72,000 and 400,000. */
  readonly length: number;
}

export const DEFAULT_WINDOW: WindowSize = { messages: 80, length: 72_000 };
export const ROLEPLAY_WINDOW: WindowSize = { messages: 120, length: 72_000 };

/** Kept whatever their length, so that a long paste can still be asked about. */
const FEWEST_LINES = 6;

/** A reply belongs right after the last line that its turn saw, even if more was said while it was written. */
export const placeOf = (line: Line) => line.turn?.watermark ?? line.seq;
const byPlace = (a: Line, b: Line) => placeOf(a) - placeOf(b) || a.seq - b.seq;

/** The position of the first of the newest lines that fit. */
function firstThatFits(lines: readonly Line[], messages: number, length: number): number {
  let first = lines.length;
  let used = 0;
  for (; first > 0; first--) {
    used += lines[first - 1]?.text.length ?? 0;
    const kept = lines.length - first;
    if (kept >= messages || (used > length && kept >= FEWEST_LINES)) break;
  }
  return first;
}

/**
 * The lines that a turn sees, in prompt order, and where the window now starts. The start moves rarely and
 * in large steps, because every move costs the provider's cache. The batch is always there.
 */
export function selectWindow(
  recent: readonly Line[],
  {
    batch,
    watermark,
    start,
    size,
  }: { batch: readonly Line[]; watermark: number; start: number; size: WindowSize },
): { lines: Line[]; start: number } {
  const visible = recent.filter((line) => placeOf(line) >= start && placeOf(line) <= watermark);
  visible.sort(byPlace);

  let nextStart = start;
  if (firstThatFits(visible, size.messages, size.length) > 0) {
    const first = visible[firstThatFits(visible, Math.ceil(size.messages / 2), size.length / 2)];
    nextStart = first ? placeOf(first) : start;
  }
  const lines = nextStart === start ? visible : visible.filter((line) => placeOf(line) >= nextStart);
  const older = batch.filter(({ seq }) => !lines.findLast((line) => line.seq === seq));
  return { lines: older.length ? [...older, ...lines].sort(byPlace) : lines, start: nextStart };
}
