import type { Line } from "../conversation/line.ts";
import { asksForHelp, isQuestion, isStockReaction, speaksToEveryone } from "../locale/read-cues.ts";
import { type Addressing, wording } from "./addressing.ts";
import { type GateFacts, MINUTE_MS, msApart } from "./facts.ts";
import { type GateSettings, limitOf } from "./settings.ts";
import { deliberate, drop, type GateVerdict } from "./verdict.ts";

const RECENT_MS = 10 * MINUTE_MS;
const DEFAULT_TALK_RATE = 0.6;
const NECESSARY_SCORE = 80;

/** The verdict on a group message that is aimed at nobody, from someone the character is not talking with. */
export function joinUninvited(facts: GateFacts, settings: GateSettings, addressing: Addressing): GateVerdict {
  const verdict = weigh(facts, settings);
  if (verdict.disposition === "drop" || settings.limits === false) return verdict;
  const spent = unpromptedReplies(facts, addressing) >= limitOf(settings, "unpromptedReplies");
  return spent ? drop("rate_limited") : verdict;
}

function weigh(facts: GateFacts, { mode = "signal", talkRate }: GateSettings): GateVerdict {
  const backlog = () =>
    pendingMessages(facts) / Math.min(100, Math.ceil(1 / (talkRate ?? DEFAULT_TALK_RATE)));
  if (isOpenQuestion(facts) && (talkRate === undefined || backlog() >= 1))
    return deliberate("clear_question");
  if (mode === "signal") return drop("attention_filtered");
  if (mode === "frequency") return backlog() >= 1 ? deliberate("frequency_budget") : drop("frequency_wait");
  return necessity(facts, backlog()) >= NECESSARY_SCORE
    ? deliberate("reply_necessity")
    : drop("low_necessity");
}

function isOpenQuestion({ line }: GateFacts): boolean {
  const { text } = wording(line);
  return asksForHelp(text) || (isQuestion(text) && speaksToEveryone(text));
}

const isFresh = (earlier: Line, line: Line) =>
  earlier.kind === "message" && msApart(earlier, line) <= RECENT_MS;

/** Other people's messages since the gate last passed one, this one included. Old ones do not count. */
function pendingMessages({ self, line, recent, admittedAt = -1 }: GateFacts): number {
  const isPending = (earlier: Line) =>
    earlier.seq > admittedAt && earlier.from && earlier.from.id !== self.id && isFresh(earlier, line);
  return 1 + recent.filter(isPending).length;
}

/** Backlog stops short of the pass mark, so that chatter alone never makes a reply necessary. */
function necessity({ self, line, recent }: GateFacts, backlog: number): number {
  const { text } = wording(line);
  const fresh = recent.filter((earlier) => isFresh(earlier, line));
  const ownShare = fresh.filter(({ from }) => from?.id === self.id).length / (fresh.length + 1);
  return (
    (isQuestion(text) ? 30 : 0) +
    (asksForHelp(text) ? 30 : 0) +
    (text.length >= 40 ? 10 : 0) +
    (text.length >= 120 ? 10 : 0) -
    (isStockReaction(text) ? 25 : 0) +
    Math.min(70, Math.round(backlog <= 1 ? 50 * backlog ** 2 : 50 + (50 * Math.log(backlog)) / Math.log(5))) -
    25 * Math.min(1, Math.max(0, (ownShare - 0.25) / 0.35))
  );
}

/** The character's recent turns that answered nobody who had addressed it. */
function unpromptedReplies({ self, line, recent }: GateFacts, { toSelf }: Addressing): number {
  const inviters = new Set<string>();
  let replies = 0;
  for (const earlier of recent) {
    const { from, turn } = earlier;
    if (from && from.id !== self.id && toSelf(earlier)) inviters.add(from.id);
    if (turn && isFresh(earlier, line) && !turn.answered.some((id) => inviters.has(id))) replies++;
  }
  return replies;
}
