import type { Line } from "@greenroom/core";
import { bestHits, type Hits } from "./hits.ts";
import type { Candidate, Corpus } from "./ranking.ts";

/** A line is understood through those around it. By distance, the share of their match that it gets. */
const SHARES = [1, 0.5, 0.5, 0.25, 0.25];
const REACH = SHARES.length - 1;
/** After a pause this long, the talk is about something else. */
const PAUSE_MS = 60 * 60_000;
/** People bring their news when they come back. */
const OPENS_TALK = 1.15;
/** A longer line tells more, which BM25 holds against it. */
const LENGTH_POWER = 0.1;
const QUESTION_MARK = /[?？؟]/;

const shareAt = (distance: number) => SHARES[Math.abs(distance)] ?? 0;
const areApart = (line: Line, other?: Line) => other !== undefined && Math.abs(other.at - line.at) > PAUSE_MS;

/** What each part of the query scores in each line. One table, since an array for each line is much garbage. */
interface Rows {
  readonly parts: number;
  readonly scores: Float64Array;
  /** Where a line's scores start, by its number. */
  readonly starts: ReadonlyMap<number, number>;
}

function toRows(hits: Hits): Rows {
  const parts = hits.length;
  const scores = new Float64Array(parts * hits.reduce((sum, { size }) => sum + size, 0));
  const starts = new Map<number, number>();
  for (const [part, byId] of hits.entries()) {
    byId.forEach((score, id) => {
      const start = starts.get(Number(id)) ?? starts.size * parts;
      starts.set(Number(id), start);
      scores[start + part] = score;
    });
  }
  return { parts, scores, starts };
}

/** Each part of the query counts once, from the line that lends most. */
function relevanceOf(
  { parts, scores, starts }: Rows,
  seq: number,
  share: (distance: number) => number,
): number {
  const best: number[] = Array(parts).fill(0);
  for (let distance = -REACH; distance <= REACH; distance++) {
    const start = starts.get(seq + distance);
    if (start === undefined) continue;
    const lent = share(distance);
    for (let part = 0; part < parts; part++)
      best[part] = Math.max(best[part] as number, lent * (scores[start + part] as number));
  }
  return best.reduce((sum, score) => sum + score, 0);
}

/** Which lines to read: about `count` of those in and around the best hits, and the line before each. */
function likelyLines(hits: Hits, rows: Rows, count: number): Set<number> {
  const near = new Set<number>();
  for (const id of bestHits(hits, count / 2))
    for (let distance = -2; distance <= 2; distance++) near.add(Number(id) + distance);
  const best = [...near].map((seq) => ({ seq, relevance: relevanceOf(rows, seq, shareAt) }));
  const seqs = new Set<number>();
  for (const { seq } of best.sort((a, b) => b.relevance - a.relevance).slice(0, count))
    seqs.add(seq).add(seq - 1);
  return seqs;
}

function toCandidate(line: Line, bySeq: ReadonlyMap<number, Line>, rows: Rows): Candidate<Line> {
  const { seq, text, at, from } = line;
  const previous = bySeq.get(seq - 1);
  const share = (distance: number) => {
    if (areApart(line, bySeq.get(seq + distance))) return 0;
    // An answer seldom repeats the words of its question.
    const answers =
      distance === -1 && previous?.from?.id !== from?.id && QUESTION_MARK.test(previous?.text ?? "");
    return answers ? 1 : shareAt(distance);
  };
  const weight = text.length ** LENGTH_POWER * (seq === 1 || areApart(line, previous) ? OPENS_TALK : 1);
  return {
    id: String(seq),
    item: line,
    text,
    at,
    person: from,
    relevance: relevanceOf(rows, seq, share),
    weight,
  };
}

/** The `load` of a corpus of lines, indexed by their numbers. `read` gives those that exist and may be shown. */
export const loadLines =
  (read: (seqs: number[]) => Promise<Line[]>): Corpus<Line>["load"] =>
  async (hits, count, nominated) => {
    const rows = toRows(hits);
    const seqs = likelyLines(hits, rows, count);
    for (const id of nominated) seqs.add(Number(id));
    const lines = await read([...seqs].filter((seq) => seq > 0));
    const bySeq = new Map(lines.map((line) => [line.seq, line]));
    return lines.map((line) => toCandidate(line, bySeq, rows));
  };
