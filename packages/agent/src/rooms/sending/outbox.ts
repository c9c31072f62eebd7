import {
  type Channel,
  type Clock,
  type DeliveryContent,
  GreenroomError,
  type Line,
  sleep,
  splitBubbles,
  toError,
} from "@greenroom/core";
import { backoffMs } from "../../backoff.ts";
import { withDeadline } from "../../deadline.ts";
import type { Events } from "../../events.ts";
import { recordOutsideTurn } from "../outside-turn.ts";
import { withdrawInDraft } from "../stored/erasure.ts";
import { recordFailure } from "../stored/failures.ts";
import type { RoomDraft } from "../stored/room-draft.ts";
import type { RoomLease } from "../stored/room-lease.ts";
import type { RoomLog } from "../stored/room-log.ts";
import type { Self } from "../stored/room-state.ts";
import { nextRetry, type OutboxEntry, type RoomState } from "../stored/room-state.ts";
import { shownKey, shownRequests } from "../stored/shown-requests.ts";
import { spokenOf, withSpoken } from "../stored/takes.ts";

/**
 * After this long a group has moved on, so a message is no longer answered, nor a reply sent.
 * @limit Age at which a group's message or reply is given up
 */
export const STALE_MS = 10 * 60_000;
/** @limit Age at which another room's message or reply is given up */
export const PRIVATE_STALE_MS = 24 * 3_600_000;
const SEND_TIMEOUT_MS = 30_000;
const MOST_SENDS = 3;
/**
 * For a refusal that does not say whether it will pass. The waits between them come to 85 seconds.
 * @limit Attempts at a send refused for an unknown reason
 */
const MOST_REFUSALS = 5;
const HINT = "Check the channel's connection.";

export interface OutboxServices {
  readonly self: Self;
  readonly roleplay?: boolean;
  readonly clock: Clock;
  readonly events: Events;
  readonly channels: ReadonlyMap<string, Channel>;
  readonly typingDelays: boolean;
}

/** Queues what a line sends to the room's channel, in the commit that stores the line. */
export function enqueue(
  { state }: RoomDraft,
  { seq, id, command, staff }: Line,
  sends: readonly { content: DeliveryContent; delayMs?: number; unspoken?: true }[],
  queuedAt: number,
): void {
  if (!state.channel) return;
  const entries = sends.map(({ content, delayMs = 0, unspoken = command ?? staff }, part) => ({
    key: `${state.uid}-${seq}-${part}`,
    seq,
    messageId: id,
    content,
    delayMs,
    queuedAt,
    sends: 0,
    ...(unspoken && { unspoken }),
  }));
  state.outbox = [...state.outbox, ...entries];
}

function hasExpired({ room }: RoomState, { content, queuedAt }: OutboxEntry, now: number): boolean {
  if (content.type === "request") return now >= content.request.expiresAt;
  return now - queuedAt > (room.kind === "group" ? STALE_MS : PRIVATE_STALE_MS);
}

type SendResult = { messageId?: string } | { status: "failed" | "unknown"; error: GreenroomError };

/**
 * Sends a room's deliveries in order. One that is refused waits, and holds back the rest. One whose result is
 * unknown is sent again only if the platform deduplicates.
 */
export class Outbox {
  readonly #log: RoomLog;
  readonly #lease: RoomLease;
  readonly #services: OutboxServices;

  constructor(log: RoomLog, lease: RoomLease, services: OutboxServices) {
    this.#log = log;
    this.#lease = lease;
    this.#services = services;
  }

  /** Entries for a channel that is not connected here are left to a process that has it, until they expire. */
  hasWork(state: RoomState): boolean {
    const [entry] = state.outbox;
    if (!entry) return false;
    const now = this.#services.clock.now();
    if (entry.retry && entry.retry.at > now) return false;
    return this.#services.channels.has(state.channel ?? "") || hasExpired(state, entry, now);
  }

  /** `hurry` skips the typing delay, and `halt` gives up on the send. */
  async sendNext(
    state: RoomState,
    fence: number,
    signals: { hurry: AbortSignal; halt: AbortSignal },
  ): Promise<void> {
    const { clock, channels, typingDelays } = this.#services;
    const [entry] = state.outbox;
    const channel = channels.get(state.channel ?? "");
    if (!entry) return;
    const giveUp = (status: "failed" | "unknown", message: string) =>
      this.#finish(entry, fence, {
        status,
        error: new GreenroomError("delivery_failed", { message, hint: HINT }),
      });
    if (entry.sends >= (channel?.deduplicates ? MOST_SENDS : 1))
      return giveUp("unknown", "A send was begun, and its result was never learned.");
    if (!channel || hasExpired(state, entry, clock.now())) {
      const message = `The channel ${entry.retry ? "refused it" : "was away"} for so long that the delivery went stale.`;
      return giveUp(entry.sends > 0 ? "unknown" : "failed", message);
    }

    // A channel that streams has shown the words already, so a typing delay would only be a silence.
    const typingMs = channel.streams || !typingDelays ? 0 : entry.delayMs;
    if (!entry.retry) await sleep(clock, entry.sends > 0 ? backoffMs(entry.sends) : typingMs, signals.hurry);
    if (channels.get(channel.name) !== channel) return;
    if (!(await this.#updateEntry({ ...entry, sends: entry.sends + 1, retry: undefined }, fence))) return;
    const result = await this.#send(channel, state, entry, signals.halt);
    if (!("status" in result)) return this.#finish(entry, fence, result);
    if (result.status === "failed") return this.#refused(entry, fence, result.error);
    if (!channel.deduplicates || entry.sends + 1 >= MOST_SENDS) await this.#finish(entry, fence, result);
  }

  async #refused(entry: OutboxEntry, fence: number, error: GreenroomError): Promise<void> {
    const retry = nextRetry(entry.retry, error, this.#services.clock.now());
    const again = retry.transient || (error.fault?.kind !== "permanent" && retry.failures < MOST_REFUSALS);
    // An earlier send whose result is unknown may have arrived, whatever became of this one.
    if (!again) return this.#finish(entry, fence, { status: entry.sends > 0 ? "unknown" : "failed", error });
    await this.#updateEntry({ ...entry, retry }, fence);
  }

  /** False if the entry has been erased meanwhile. */
  #updateEntry(entry: OutboxEntry, fence: number): Promise<boolean> {
    return this.#log.update((draft) => {
      this.#lease.assert(draft, fence);
      const { outbox } = draft.state;
      if (outbox[0]?.key !== entry.key) return false;
      draft.state.outbox = outbox.with(0, entry);
      return true;
    });
  }

  async #send(
    channel: Channel,
    { room }: RoomState,
    { content, key, messageId: lineId, unspoken }: OutboxEntry,
    halt: AbortSignal,
  ): Promise<SendResult> {
    const { clock } = this.#services;
    const ms = channel.sendTimeoutMs ?? SEND_TIMEOUT_MS;
    try {
      const delivery = { ...content, key, room, lineId, ...(unspoken && { unspoken }) };
      const send = (signal: AbortSignal) => channel.send(delivery, { signal });
      const receipt = await withDeadline(send, { clock, ms, what: "The channel's send", signal: halt });
      return { messageId: receipt?.messageId };
    } catch (thrown) {
      const refused = thrown instanceof GreenroomError && thrown.code === "delivery_failed";
      return {
        status: refused ? "failed" : "unknown",
        error: toError(thrown, "delivery_failed", HINT),
      };
    }
  }

  async #finish(entry: OutboxEntry, fence: number, result: SendResult): Promise<void> {
    const { self, clock, channels, events } = this.#services;
    const { messageId, seq, content } = entry;
    const close = async (draft: RoomDraft) => {
      this.#lease.assert(draft, fence);
      const { state } = draft;
      const isQueued = state.outbox[0]?.key === entry.key;
      state.outbox = state.outbox.filter(({ key }) => key !== entry.key);
      const [line] = await this.#log.bySeq([seq]);
      if ("status" in result) {
        const { status, error } = result;
        const failure = {
          status,
          roomId: state.room.id,
          messageIds: [messageId],
          code: error.code,
          at: clock.now(),
        };
        const answer = line ? askedIn(line, draft.lines) : [];
        const isRequest = content.type === "request";
        draft.writes.push(
          recordFailure(self.id, failure, isRequest ? { requestId: content.request.id } : { answer }),
        );
        // A channel that streams has shown the words already, so history keeps them.
        const wasHeard = content.type === "text" && channels.get(state.channel ?? "")?.streams;
        if (status === "failed" && line && isQueued && !isRequest && !wasHeard)
          keepDelivered(draft, line, entry, this.#services);
      } else if (result.messageId) {
        if (line) draft.replace({ ...line, sentAs: [...(line.sentAs ?? []), result.messageId] });
        if (content.type === "request") {
          const key = shownKey(self.id, state.room.id, result.messageId);
          draft.writes.push(shownRequests.put(key, { requestId: content.request.id }));
        }
      }
      return state;
    };
    const { room } = await this.#log.update(close, {
      sync: content.type === "request" || "status" in result,
    });
    if (!("status" in result)) return;

    const error = result.error.toJSON();
    events.alert("delivery.failed", { room, messageId, status: result.status, error });
    recordOutsideTurn(
      this.#log,
      this.#services,
      { seq, id: messageId },
      { status: "delivery_failed", detail: error.message },
    );
  }
}

/** The lines that one of the character's own lines answered, with the reports whose files it handed over. */
export function askedIn({ turn, attachments = [] }: Line, recent: readonly Line[]): number[] {
  if (!turn) return [];
  const last = recent.findLast((line) => line.seq <= turn.watermark && !line.turn);
  const files = attachments.flatMap((file) => ("id" in file ? file.id : []));
  const reports = recent.filter(
    (line) =>
      line.kind === "work" && line.attachments?.some((file) => "id" in file && files.includes(file.id)),
  );
  const targets = turn.decision?.targets ?? (last ? [last.seq] : []);
  return [...new Set([...targets, ...reports.map(({ seq }) => seq)])];
}

/** The start of a reply, up to the bubble that this entry would have sent. Its key ends in that bubble's position. */
function textBefore(line: Line, { key }: OutboxEntry, roleplay: boolean | undefined): string {
  const text = spokenOf(line);
  const position = Number(key.slice(key.lastIndexOf("-") + 1));
  const sent = splitBubbles(text, roleplay ? { max: 1 } : undefined).slice(0, position);
  const end = sent.reduce((from, bubble) => text.indexOf(bubble.text, from) + bubble.text.length, 0);
  return withSpoken(line, text.slice(0, end));
}

/**
 * Takes what was not delivered out of the character's line. Whatever follows a refused bubble goes with it,
 * since it could mislead without it.
 */
function keepDelivered(
  draft: RoomDraft,
  line: Line,
  entry: OutboxEntry,
  { clock, roleplay }: OutboxServices,
): void {
  const { state } = draft;
  const { content } = entry;
  const rest = content.type === "text" ? state.outbox.filter(({ seq }) => seq === line.seq) : [];
  state.outbox = state.outbox.filter((queued) => !rest.includes(queued));

  const lost = [entry, ...rest].map((each) => each.content);
  const text = content.type === "text" ? textBefore(line, entry, roleplay) : line.text;
  const files = line.attachments?.filter(
    (file) => !lost.some((each) => "fileId" in each && "id" in file && each.fileId === file.id),
  );
  const sticker = lost.some(({ type }) => type === "sticker") ? undefined : line.turn?.sticker;
  const isWhollyLost = content.type === "text" ? !text : line.kind !== "message";
  if (isWhollyLost) withdrawInDraft(draft, line, clock.now());
  else {
    draft.rewrite({
      ...line,
      text,
      attachments: files?.length ? files : undefined,
      turn: line.turn && { ...line.turn, sticker },
      ...(text.length < line.text.trimEnd().length && { interrupted: true }),
    });
  }
}

/** Takes back the bubbles that the character has yet to send. Requests, commands' answers and `say` still go out. */
export function withdrawReplies(
  draft: RoomDraft,
  services: OutboxServices,
  isWithdrawn: (reply: Line) => boolean = () => true,
): void {
  const { state } = draft;
  for (const entry of state.outbox) {
    const line = draft.lines.find(({ seq }) => seq === entry.seq);
    const isReply = line?.turn && !line.request;
    if (!isReply || entry.sends > 0 || !state.outbox.includes(entry) || !isWithdrawn(line)) continue;
    state.outbox = state.outbox.filter((queued) => queued !== entry);
    // A channel that streams has shown the words already, and says itself how many were heard.
    if (!services.channels.get(state.channel ?? "")?.streams) keepDelivered(draft, line, entry, services);
  }
}
