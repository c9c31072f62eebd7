import {
  clip,
  estimateTokens,
  isAddressed,
  LIMITS,
  type Line,
  newId,
  type Person,
  RESERVED_ID_PREFIX,
} from "@greenroom/core";
import type { Allowance, Shortfall } from "../../spending/allowance.ts";
import { refusalOf } from "../../spending/strangers.ts";
import { enqueue } from "../sending/outbox.ts";
import type { RoomDraft } from "../stored/room-draft.ts";
import { isPaused } from "../stored/room-settings.ts";
import type { Arrival } from "./arrival.ts";
import type { ArrivalServices } from "./store-arrival.ts";
import { type ArrivalResult, gateIn, resolveQuote, storeArrival } from "./store-arrival.ts";

const NOTICE_ID_PREFIX = `${RESERVED_ID_PREFIX}limit:`;
const GROUP_NOTICE_GAP_MS = 10 * 60_000;
/** People do repeat short lines, such as "continue the story". */
const LEAST_REPEAT_TOKENS = 6;
const REPEAT_LINES = 8;

const OVER_LIMIT = { status: "dropped", reasons: ["spending_limit"] } as const;

export type LimitedResult = ArrivalResult & {
  /** A limit that this arrival was the first to meet. */
  readonly met?: Shortfall;
  /** The line was stored, but not its files. */
  readonly withoutFiles?: boolean;
};

/** Says again what was lately said in a direct room, by either side, or quotes the whole of the last reply. */
function isRepeat({ state, lines }: RoomDraft, { text }: Arrival["line"], selfId: string): boolean {
  const isLong = (said: string) => estimateTokens(clip(said, 100)) >= LEAST_REPEAT_TOKENS;
  if (state.room.kind === "group" || !isLong(text)) return false;
  const recent = lines.slice(-REPEAT_LINES);
  const reply = recent.findLast(({ from }) => from?.id === selfId)?.text ?? "";
  return recent.some((line) => line.text === text) || (isLong(reply) && text.includes(reply));
}

/** How many answers a line is charged. Less for one that joins its sender's pending turn, and for speech, which is quicker. */
function answersFor({ state, lines }: RoomDraft, { line, voice, context }: Arrival): number {
  const last = lines.at(-1);
  const followsOn = last?.from?.id === line.from?.id && state.pending.at(-1)?.seq === last?.seq;
  if (followsOn && state.room.kind !== "group" && !context) return 0.25;
  return voice ? 0.5 : 1;
}

/** The names of its files stay in the text, so that the character knows of them. */
function withoutFiles(arrival: Arrival): Arrival {
  const { attachments = [], ...line } = arrival.line;
  const text = [line.text, ...attachments.map(({ name }) => `[${name}]`)].join(" ").trim();
  return { ...arrival, line: { ...line, text: clip(text, LIMITS.messageLength) } };
}

/** No limit notice goes to a bot, a live stream or a paused room. A group gets one every ten minutes at most, and only if addressed. */
function mayNotify(
  { state, lines }: RoomDraft,
  arrival: Arrival,
  addressed: boolean,
  services: ArrivalServices,
) {
  if (isPaused(state, services.clock.now())) return false;
  if (arrival.line.from?.bot || services.channels.get(arrival.channel ?? "")?.live) return false;
  if (state.room.kind !== "group") return true;
  const last = lines.findLast(({ id }) => id.startsWith(NOTICE_ID_PREFIX));
  return addressed && !(last && Math.abs(services.clock.now() - last.at) < GROUP_NOTICE_GAP_MS);
}

function sendLimitNotice(draft: RoomDraft, line: Line, short: Shortfall, services: ArrivalServices): void {
  const { self, clock, channels } = services;
  const { id: personId } = line.from as Person;
  const theirs = draft.lines.filter(({ from }) => from?.id === personId).slice(-REPEAT_LINES);
  const { message: text } = refusalOf(short, theirs.map((each) => each.text).join("\n"));
  const notice = draft.append({
    id: NOTICE_ID_PREFIX + newId(),
    at: clock.now(),
    kind: "message",
    from: { id: self.id, name: self.name },
    text,
    mentions: [personId],
  });
  const quotes = channels.get(draft.state.channel ?? "")?.capabilities?.quote && line.kind === "message";
  const content = { type: "text", text, ...(quotes && { quote: line.id }) } as const;
  enqueue(draft, notice, [{ content, unspoken: true }], notice.at);
}

/**
 * `storeArrival` for a stranger's line, which is paid for in the commit that stores it. A client keeps a message that
 * is refused and can send it again. A channel cannot, so as much of its message is kept as the limits allow.
 */
export function storeFromStranger(
  draft: RoomDraft,
  arrival: Arrival,
  older: readonly Line[],
  services: ArrivalServices,
  allowance: Allowance,
): LimitedResult {
  const { line, respond, fileBytes } = arrival;
  const known = [...older, ...draft.lines];
  if (known.some(({ id }) => id === line.id)) return storeArrival(draft, arrival, older, services);

  const characters = JSON.stringify(line).length;
  const turn = {
    answers: answersFor(draft, arrival),
    repeats: Number(isRepeat(draft, line, services.self.id)),
  };
  // Commands call no model, and someone whose day is used up must still be able to `/forget`.
  const isCommand = services.features.commandIn(line) !== undefined;
  const [noText, noFiles, noTurn] = [{ characters }, { fileBytes }, turn].map((cost) =>
    allowance.shortOf(cost, isCommand ? "answersPerDay" : undefined),
  );
  const next = { ...line, seq: draft.state.head + 1 };
  const verdict =
    (noText ?? noFiles ?? noTurn) &&
    gateIn(draft.state, { ...next, ...resolveQuote(line, known) }, draft.lines, services);
  const passes = respond ? respond === "always" : isCommand || verdict?.disposition !== "drop";
  const unanswered = noText ?? (passes ? noTurn : undefined);
  const short = unanswered ?? noFiles;
  const met = short && allowance.mark(short, "closed") ? short : undefined;
  if (short && !arrival.channel)
    return { outcome: { status: "failed", error: refusalOf(short, line.text) }, met };

  const addressed = isCommand || (verdict !== undefined && isAddressed(verdict));
  const notifies = short && mayNotify(draft, arrival, addressed, services) && allowance.mark(short, "told");
  // The line that a notice answers is always kept.
  if (noText && !notifies) return { outcome: OVER_LIMIT, met };

  const kept = noFiles ? withoutFiles(arrival) : arrival;
  const result = storeArrival(draft, unanswered ? { ...kept, respond: "never" } : kept, older, services);
  if (!result.line) return result;
  allowance.spend({ characters, ...(!noFiles && { fileBytes }), ...(!("outcome" in result) && turn) });
  if (notifies) sendLimitNotice(draft, result.line, short, services);
  const more = { met, withoutFiles: noFiles !== undefined };
  return unanswered ? { line: result.line, outcome: OVER_LIMIT, ...more } : { ...result, ...more };
}
