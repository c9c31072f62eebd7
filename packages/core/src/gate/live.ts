import { deliberate, drop, force, type GateVerdict } from "../conversation/verdict.ts";
import { type GateFacts, MINUTE_MS } from "./facts.ts";

/** @limit Payments that a live stream's turn answers */
const MOST_PAID = 3;
/** @limit Comments that a live stream's turn answers */
const MOST_COMMENTS = 10;

/** On a stream everyone is talking to the streamer, unless the platform says that they answer another viewer. */
export function gateLive({ self, line }: GateFacts): GateVerdict {
  if (line.paid) return force("live_comment", "paid_message");
  const toOther = line.mentions?.length && !line.mentions.includes(self.id);
  return toOther ? drop("addressed_to_other") : deliberate("live_comment");
}

export const isLive = ({ reasons }: GateVerdict): boolean => reasons.includes("live_comment");

/** A line that has passed the gate and awaits its turn. */
export interface Queued {
  readonly verdict: GateVerdict;
  readonly heardAt: number;
  readonly paid?: number;
}

/**
 * Which lines of a queue the next turn takes, and which never get one. Both keep the queue's order.
 * Whatever is not from a live audience goes first, then the largest payments, then the newest comments.
 */
export function triage<Entry extends Queued>(queue: readonly Entry[]): { next: Entry[]; stale: Entry[] } {
  const others = queue.filter(({ verdict }) => !isLive(verdict));
  if (others.length === queue.length) return { next: others, stale: [] };

  const comments = queue.filter(({ verdict, paid }) => isLive(verdict) && !paid);
  const newestAt = comments.at(-1)?.heardAt ?? 0;
  const fresh = comments.slice(-MOST_COMMENTS).filter(({ heardAt }) => newestAt - heardAt <= MINUTE_MS);
  const largest = queue
    .filter(({ paid }) => paid)
    .sort((a, b) => (b.paid ?? 0) - (a.paid ?? 0))
    .slice(0, MOST_PAID);
  const paid = queue.filter((entry) => largest.includes(entry));
  return {
    next: [others, paid].find(({ length }) => length > 0) ?? fresh,
    stale: comments.filter((entry) => !fresh.includes(entry)),
  };
}
