import { type Channel, checkOptions, having } from "@greenroom/core";
import * as z from "zod";
import { withTimeout } from "../system/waiting.ts";
import type { VoiceOutput } from "./events.ts";
import { OnAir } from "./on-air.ts";
import { outputShape } from "./options.ts";

export interface GoLiveOptions extends VoiceOutput {
  /** Where the audience writes. If it can `send`, it gets each reply once that has been spoken. */
  readonly channel: Omit<Channel, "send"> & Partial<Pick<Channel, "send">>;
}

/** A reply of the greatest length takes about twenty minutes to say. */
const SEND_TIMEOUT_MS = 30 * 60_000;

/**
 * Puts a character on stream: what it says in the channel's rooms is spoken and acted as it is written, and a room's
 * next turn waits until playback has ended. `turns.stop` skips what is being said: history then keeps only what was
 * heard, and none of it is posted. Resolves to the function that takes the character off, which does the same and waits
 * for a model that is still writing. A reply written before a restart is spoken late, and stays whole in history.
 */
export function goLive(
  character: { connect(channel: Channel): Promise<() => Promise<void>> },
  options: GoLiveOptions,
): Promise<() => Promise<void>> {
  checkOptions("goLive", z.strictObject({ ...outputShape, channel: having("start", "a channel") }), options);
  const { channel } = options;
  let onAir: OnAir;
  return character.connect({
    name: channel.name,
    get capabilities() {
      return { ...channel.capabilities, spoken: true, repertoire: options.avatar?.repertoire };
    },
    connection: channel.connection,
    commandPrefix: channel.commandPrefix,
    sendsStickers: channel.sendsStickers,
    deduplicates: channel.deduplicates,
    answersRequests: channel.answersRequests,
    live: channel.live,
    streams: true,
    sendTimeoutMs: SEND_TIMEOUT_MS,
    async start(host) {
      onAir = new OnAir(host, options);
      try {
        const stop = await channel.start(onAir.watching());
        return async () => void (await Promise.all([onAir.end(), stop()]));
      } catch (error) {
        await onAir.end();
        throw error;
      }
    },
    async send(delivery, { signal }) {
      if (!(await onAir.played(delivery, signal))) return undefined;
      return channel.send?.(delivery, { signal: withTimeout(signal, channel.sendTimeoutMs ?? 30_000) });
    },
    // A property that channels gain does not compile until it is passed on here.
  } satisfies Channel & Record<keyof Channel, unknown>);
}
