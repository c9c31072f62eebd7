import { type Channel, type ChannelHost, checkOptions, type Delivery, having } from "@greenroom/core";
import { z } from "zod";
import { withTimeout } from "../system/waiting.ts";
import type { VoiceOutput } from "./events.ts";
import { outputShape } from "./options.ts";
import { Speaker } from "./speaker.ts";
import type { SpokenReply } from "./spoken-reply.ts";

export interface GoLiveOptions extends VoiceOutput {
  /** Where the audience writes. If it can `send`, it gets each reply once that has been spoken. */
  readonly channel: Omit<Channel, "send"> & Partial<Pick<Channel, "send">>;
}

/** A reply of the greatest length takes about twenty minutes to say. */
const SEND_TIMEOUT_MS = 30 * 60_000;

/** Speaks the turns of a channel's rooms as they stream, and makes each delivery wait for its sound. */
class Broadcast {
  readonly #speaker: Speaker;
  readonly #rooms = new Set<string>();
  /** By room: the reply being written, and the last one written with its bubbles still to be sent. */
  readonly #streaming = new Map<string, SpokenReply>();
  readonly #written = new Map<string, { reply: SpokenReply; bubbles: number }>();

  constructor(output: VoiceOutput) {
    this.#speaker = new Speaker(output);
  }

  /** The host for the channel, through which we learn which rooms are its own. */
  watching(host: ChannelHost): ChannelHost {
    const note = (room: string | { id: string } | undefined) => {
      if (room) this.#rooms.add(typeof room === "string" ? room : room.id);
    };
    return {
      ...host,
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

  /** Returns its undo. */
  follow(host: ChannelHost): () => void {
    const undos = [
      host.on("turn.started", ({ room }) => {
        if (this.#rooms.has(room.id)) this.#streaming.set(room.id, this.#speaker.begin());
      }),
      host.on("turn.streamed", ({ room, event }) => this.#streaming.get(room.id)?.push(event)),
      host.on("turn.ended", ({ room, outcome }) => {
        const reply = this.#streaming.get(room.id);
        if (!reply) return;
        this.#streaming.delete(room.id);
        this.#written.set(room.id, {
          reply,
          bubbles: outcome.status === "replied" ? outcome.bubbles.length : 0,
        });
        reply.end();
        this.#speaker.emit({ type: "turn.ended", outcome });
      }),
    ];
    return () => {
      for (const undo of undos) undo();
      this.#speaker.stop();
    };
  }

  async played({ room, ...content }: Delivery, signal: AbortSignal): Promise<void> {
    this.#rooms.add(room.id);
    if (content.type !== "text") return;
    const written = this.#written.get(room.id);
    // A reply that was written before a restart, or by another process, has not been streamed here.
    const reply = written && written.bubbles-- > 0 ? written.reply : this.#speaker.say(content.text);
    const stop = () => this.#speaker.stop();
    signal.addEventListener("abort", stop);
    await reply.played;
    signal.removeEventListener("abort", stop);
  }
}

/**
 * Puts a character on stream: what it says in the channel's rooms is spoken and acted as it is written, and
 * a room's next turn waits until playback has ended. Resolves to the function that takes it off.
 */
export function goLive(
  character: { connect(channel: Channel): Promise<() => Promise<void>> },
  options: GoLiveOptions,
): Promise<() => Promise<void>> {
  checkOptions("goLive", z.strictObject({ ...outputShape, channel: having("start", "a channel") }), options);
  const { channel } = options;
  const broadcast = new Broadcast(options);
  return character.connect({
    name: channel.name,
    capabilities: channel.capabilities,
    live: channel.live,
    streams: true,
    sendTimeoutMs: SEND_TIMEOUT_MS,
    async start(host) {
      const unfollow = broadcast.follow(host);
      try {
        const stop = await channel.start(broadcast.watching(host));
        return () => {
          unfollow();
          return stop();
        };
      } catch (error) {
        unfollow();
        throw error;
      }
    },
    async send(delivery, { signal }) {
      await broadcast.played(delivery, signal);
      signal.throwIfAborted();
      return channel.send?.(delivery, { signal: withTimeout(signal, channel.sendTimeoutMs ?? 30_000) });
    },
  });
}
