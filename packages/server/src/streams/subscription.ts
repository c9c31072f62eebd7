import { setImmediate } from "node:timers/promises";
import type { Seat } from "../access/seat.ts";
import type { Call } from "../http/route.ts";
import type { EndReason } from "../rooms/connections.ts";
import { appendFrame, type Frame, markFrame, viewFrame } from "../rooms/frames.ts";

const REPLAY_PAGE = 20;

interface Transport {
  /** Replays the messages past this `seq`. */
  readonly after: number | undefined;
  /** Frames that are still queued get sent only after a shutdown. */
  onEnd(reason: EndReason): void;
  beat?(): void;
}

const sizeOf = (frame: Frame) =>
  Buffer.byteLength(frame.type === "text" ? frame.text : JSON.stringify(frame));

/**
 * One connection's view of a room: what it missed, read from the store as fast as it takes it, and then what
 * happens. Live frames wait in a queue of bounded size. A reader who overflows it is cut off, and catches up
 * by connecting again.
 */
export class Subscription {
  ended: EndReason | undefined;
  readonly seat: Seat;
  readonly #transport: Transport;
  readonly #limit: number;
  readonly #undos: (() => void)[] = [];
  #queue: Frame[] = [];
  #queuedBytes = 0;
  #wake: (() => void) | undefined;

  constructor({ request, caller, services }: Call, seat: Seat, transport: Transport) {
    this.seat = seat;
    this.#transport = transport;
    this.#limit = services.settings.limits.backlogBytes;
    const end = (reason: EndReason) => this.end(reason);
    this.#undos.push(services.connections.add({ request, caller, end, beat: transport.beat }));
    this.#undos.push(services.feeds.read(this));
    if (this.ended) for (const undo of this.#undos) undo();
  }

  push(given: Frame): void {
    const frame = this.ended ? undefined : viewFrame(given, this.seat.caller);
    if (!frame) return;
    if (this.#queuedBytes > this.#limit) {
      this.end("slow");
      return;
    }
    this.#queuedBytes += sizeOf(frame);
    appendFrame(this.#queue, frame);
    this.#wake?.();
  }

  end(reason: EndReason): void {
    if (this.ended) return;
    this.ended = reason;
    if (reason !== "shutdown") this.#queue = [];
    for (const undo of this.#undos) undo();
    this.#wake?.();
    this.#transport.onEnd(reason);
  }

  /** Each batch is all that was waiting when it was asked for. */
  async *batches(): AsyncGenerator<Frame[]> {
    const replayed = yield* this.#replay();
    while (!this.ended || this.#queue.length > 0) {
      if (this.#queue.length === 0) {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
        this.#wake = undefined;
        // What one read from a model brings goes out in one write.
        await setImmediate();
      }
      const batch = this.#queue.filter((frame) => frame.type !== "message" || frame.message.seq > replayed);
      this.#queue = [];
      this.#queuedBytes = 0;
      if (batch.length > 0) yield await Promise.all(batch.map((frame) => markFrame(frame, this.seat)));
    }
  }

  /** The `seq` of the first message that came while connected. */
  get #firstLive(): number {
    const first = this.#queue.find((frame) => frame.type === "message");
    return first?.message.seq ?? Number.POSITIVE_INFINITY;
  }

  /** Returns the `seq` of the last message that it sent. */
  async *#replay(): AsyncGenerator<Frame[], number> {
    const { character, caller, roomId: room } = this.seat;
    let { after } = this.#transport;
    let replayed = 0;
    // First, since a reader who is cut off in the replay comes back with a later `seq`.
    if (after && (await character.history.hasChanged({ room, after }))) yield [{ type: "history.changed" }];
    while (after !== undefined && !this.ended) {
      const stored = await character.history.list({ room, after, limit: REPLAY_PAGE });
      // What is queued is sent from there, so that a reply keeps its place among its turn's frames.
      const page = stored.filter(({ seq }) => seq < this.#firstLive);
      replayed = page.at(-1)?.seq ?? replayed;
      if (page.length > 0 && !this.ended) yield page.map((message) => ({ type: "message", message }));
      after = page[REPLAY_PAGE - 1]?.seq;
    }
    const [[newest], requests] = await Promise.all([
      character.history.list({ room, limit: 1 }),
      character.requests.list({ room }),
    ]);
    // A message that came meanwhile has not been sent yet, so a reconnection must not skip it.
    const seq = Math.max(replayed, Math.min(newest?.seq ?? 0, this.#transport.after ?? this.#firstLive - 1));
    const ready = viewFrame(await markFrame({ type: "ready", seq, requests }, this.seat), caller);
    if (ready && !this.ended) yield [ready];
    return replayed;
  }
}
