import type { Cursors } from "./learning-job.ts";
import type { Occasion } from "./task.ts";

export const DIGEST = "digest";

/** The lines past the first number, up to and with the second. */
export type Range = readonly [after: number, upTo: number];

/** Which of a room's lines have been read. */
export type Backlog = {
  /** Lines past this one are new. */
  readonly seq: number;
  /** Passed over or given up, and read only if the host wishes. */
  readonly skipped: readonly Range[];
  readonly wished: readonly Range[];
  /** The last wish that was taken up. */
  readonly wish?: string;
  /** The number of the last reread that was taken up. */
  readonly reread?: number;
};

/** Lines to read again, because one of them has changed. */
export type Reread = { readonly number: number; readonly ranges: readonly Range[] };

export const NOTHING_READ: Backlog = { seq: 0, skipped: [], wished: [] };

/**
 * Unasked, no more batches than this are read at one go, so an import or a flood costs a few calls.
 * @limit Batches of a backlog learned without `memory.learn`
 */
const MOST_BATCHES = 6;

export const backlogOf = (cursors: Cursors): Backlog =>
  (cursors[DIGEST]?.position as Backlog | undefined) ?? NOTHING_READ;

export const unreadLines = (cursors: Cursors, head: number): number => head - backlogOf(cursors).seq;

export function skip(backlog: Backlog, [after, upTo]: Range): Backlog {
  const last = backlog.skipped.at(-1);
  const skipped: Range[] =
    last?.[1] === after ? backlog.skipped.with(-1, [last[0], upTo]) : [...backlog.skipped, [after, upTo]];
  return { ...backlog, skipped };
}

/** Takes up a new wish, or else passes over what is too far behind. Undefined if there is neither. */
export function reorder(backlog: Backlog, { head, wish }: Occasion, batchLines: number): Backlog | undefined {
  const { seq } = backlog;
  if (wish && wish.id !== backlog.wish) {
    const ranges: Range[] = [...backlog.wished, ...backlog.skipped, [seq, wish.upTo]];
    const wished = ranges.filter(([after, upTo]) => after < upTo).sort((a, b) => a[0] - b[0]);
    return { ...backlog, seq: Math.max(seq, wish.upTo), skipped: [], wished, wish: wish.id };
  }
  const oldest = head - MOST_BATCHES * batchLines;
  return seq < oldest ? { ...skip(backlog, [seq, oldest]), seq: oldest } : undefined;
}

/** Wishes for the lines that are to be read again. Undefined if there are none that it has not taken up. */
export function takeUp(backlog: Backlog, rereads: readonly Reread[]): Backlog | undefined {
  const fresh = rereads.filter(({ number }) => number > (backlog.reread ?? 0));
  if (fresh.length === 0) return undefined;
  const wished: [number, number][] = [];
  const ranges = [...backlog.wished, ...fresh.flatMap((each) => each.ranges)].sort((a, b) => a[0] - b[0]);
  for (const [after, upTo] of ranges) {
    const last = wished.at(-1);
    if (last && after <= last[1]) last[1] = Math.max(last[1], upTo);
    else wished.push([after, upTo]);
  }
  const seq = Math.max(backlog.seq, wished.at(-1)?.[1] ?? 0);
  return { ...backlog, seq, wished, reread: fresh.at(-1)?.number };
}

export function nextRange(
  { seq, wished }: Backlog,
  { head, idle, windowStart }: Occasion,
  batchLines: number,
): Range | undefined {
  const cannotWait = idle || seq + 1 < windowStart;
  return wished[0] ?? (head - seq >= (cannotWait ? 1 : batchLines) ? [seq, head] : undefined);
}

/** The backlog once the next range has been read as far as `upTo`. */
export function pass(backlog: Backlog, upTo: number): Backlog {
  const [first, ...rest] = backlog.wished;
  if (!first) return { ...backlog, seq: upTo };
  return { ...backlog, wished: upTo < first[1] ? [[upTo, first[1]], ...rest] : rest };
}
