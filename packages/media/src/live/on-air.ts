import { type ChannelHost, type Delivery, meteredVoice } from "@greenroom/core";
import { type Airing, Broadcast } from "./broadcast.ts";
import type { VoiceOutput } from "./events.ts";

/** A delivery follows its reply closely, so only the latest replies need be remembered. */
const MOST_REMEMBERED = 1_000;

const keyOf = (roomId: string, lineId: string | undefined) => JSON.stringify([roomId, lineId]);
const heardWhole = ({ reply }: Airing) => reply.played.then(() => !reply.wasStopped);

/** A channel while it is live: each delivery waits for its sound, and history keeps only what was heard. */
export class OnAir {
  readonly #host: ChannelHost;
  readonly #broadcast: Broadcast;
  readonly #rooms = new Set<string>();
  /** By line: whether it was heard to the end. */
  readonly #aired = new Map<string, Promise<boolean>>();
  #isOver = false;
  #shortened: Promise<unknown> = Promise.resolve();

  constructor(host: ChannelHost, output: VoiceOutput) {
    this.#host = host;
    const voice = meteredVoice(output.voice, host.recordUsage);
    this.#broadcast = new Broadcast(
      host,
      { ...output, voice },
      {
        isOnAir: (roomId) => !this.#isOver && this.#rooms.has(roomId),
        onWhole: (airing) => this.#remember(airing),
        onCut: (airing) => {
          const shortened = this.#shorten(airing).catch(host.report);
          this.#shortened = Promise.all([this.#shortened, shortened]).then(() => {});
        },
      },
    );
  }

  /** The host for the channel, through which we learn which rooms are its own. */
  watching(): ChannelHost {
    const host = this.#host;
    const note = (room: string | { id: string } | undefined) => {
      if (room) this.#rooms.add(typeof room === "string" ? room : room.id);
    };
    return {
      ...host,
      get name() {
        return host.name;
      },
      hear(input, options) {
        if (typeof input !== "string") note(input?.room);
        return host.hear(input, options);
      },
      notify(notice, options) {
        note(notice?.room);
        return host.notify(notice, options);
      },
    };
  }

  /** Resolves to false if the sound was cut off. */
  async played({ room, lineId, unspoken, ...content }: Delivery, signal: AbortSignal): Promise<boolean> {
    this.#rooms.add(room.id);
    const cut = () => this.#broadcast.cut(({ roomId }) => roomId === room.id);
    signal.addEventListener("abort", cut);
    try {
      const aired = this.#aired.get(keyOf(room.id, lineId));
      if (aired) return await aired;
      if (content.type !== "text" || unspoken) return true;
      // It came from `say`, from another process or from before a restart, and is spoken a bubble at a time.
      const airing = this.#broadcast.say(room.id, { messageId: lineId, text: content.text });
      if (await heardWhole(airing)) return true;
      this.#remember(airing);
      return false;
    } finally {
      signal.removeEventListener("abort", cut);
    }
  }

  /** Resolves once history holds only what was heard. */
  async end(): Promise<void> {
    this.#isOver = true;
    // A turn that has not been heard at all goes on, and its reply waits for the channel like any other.
    this.#broadcast.cut(({ messageId, reply }) => Boolean(messageId || reply.heard));
    this.#broadcast.silence();
    await this.#shortened;
    this.#broadcast.close();
  }

  #remember(airing: Airing): void {
    if (!airing.messageId) return;
    this.#aired.set(keyOf(airing.roomId, airing.messageId), heardWhole(airing));
    const [oldest] = this.#aired.keys();
    if (oldest && this.#aired.size > MOST_REMEMBERED) this.#aired.delete(oldest);
  }

  async #shorten(airing: Airing): Promise<void> {
    if (!airing.turnEnded) return;
    const { heard } = airing.reply;
    await airing.turnEnded.promise;
    const { roomId: room, messageId } = airing;
    if (messageId) await this.#host.keepHeard({ room, messageId, heard });
  }
}
