import type { Line } from "../conversation/line.ts";
import { bestHits, type Hits } from "./hits.ts";
import type { Candidate } from "./ranking.ts";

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

/** Each part of the query counts once, from the line that lends most. */
function relevanceOf(hits: Hits, seq: number, share: (distance: number) => number): number {
  let sum = 0;
  for (const part of hits) {
    let best = 0;
    for (let distance = -REACH; distance <= REACH; distance++) {
      const score = part.get(String(seq + distance));
      if (score) best = Math.max(best, score * share(distance));
    }
    sum += best;
  }
  return sum;
}

/** Which lines to read: about `count` of those in and around the best hits, and the line before each. */
export function likelyLines(hits: Hits, count: number): number[] {
  const near = new Set<number>();
  for (const id of bestHits(hits, count / 2))
    for (let distance = -2; distance <= 2; distance++) near.add(Number(id) + distance);
  const best = Array.from(near, (seq) => ({ seq, relevance: relevanceOf(hits, seq, shareAt) }))
    .sort((a, b) => b.relevance - a.relevance)
    .slice(0, count);
  return [...new Set(best.flatMap(({ seq }) => [seq, seq - 1]))].filter((seq) => seq > 0);
}

export function lineCandidates(lines: readonly Line[], hits: Hits): Candidate<Line>[] {
  const bySeq = new Map(lines.map((line) => [line.seq, line]));
  return lines.map((line) => {
    const { seq, text, at, from } = line;
    const isApart = (other: Line | undefined) => other !== undefined && Math.abs(other.at - at) > PAUSE_MS;
    const previous = bySeq.get(seq - 1);
    const share = (distance: number) => {
      if (isApart(bySeq.get(seq + distance))) return 0;
      // An answer seldom repeats the words of its question.
      const answers =
        distance === -1 && previous?.from?.id !== from?.id && QUESTION_MARK.test(previous?.text ?? "");
      return answers ? 1 : shareAt(distance);
    };
    return {
      id: String(seq),
      item: line,
      text,
      at,
      person: from,
      relevance: relevanceOf(hits, seq, share),
      weight: text.length ** LENGTH_POWER * (seq === 1 || isApart(previous) ? OPENS_TALK : 1),
    };
  });
}
