import {
  type Conversation,
  checkOptions,
  idSchema,
  meteredVoice,
  type Output,
  sleep,
  systemClock,
  type UsageEntry,
} from "@greenroom/core";
import * as z from "zod";
import { type Airing, Broadcast } from "./broadcast.ts";
import type { VoiceOutput } from "./events.ts";
import { outputShape } from "./options.ts";

/** Options of {@link perform}: the room, the voice, and where its sound goes. */
export interface PerformOptions extends VoiceOutput {
  /** The id of the room. It need not exist yet. */
  readonly room: string;
}

interface Performer extends Pick<Conversation, "on"> {
  attachOutput(output: Output): () => void;
  readonly usage: { record(entry: UsageEntry): void };
}

/**
 * An engine that hangs must not silence the room's chat for good.
 * @limit A turn's wait for the last reply's playback
 */
const LONGEST_WAIT_MS = 120_000;

const optionsSchema = z.strictObject({ ...outputShape, room: idSchema });

/**
 * Speaks and acts whatever a character says in one room, however its messages arrive. The room's next turn waits
 * until playback has ended, and `turns.stop` skips what is being said. Unlike `goLive` it only watches: chat replies
 * and history are as they would be without it. Returns the function that stops it.
 */
export function perform(character: Performer, options: PerformOptions): () => void {
  checkOptions("perform", optionsSchema, options);
  const { room: roomId, avatar, clock = systemClock } = options;
  const voice = meteredVoice(options.voice, (usage) => character.usage.record({ ...usage, room: roomId }));
  const playing = new Set<Promise<void>>();

  function holdRoomFor({ reply }: Airing): void {
    const patience = new AbortController();
    const held = Promise.race([reply.played, sleep(clock, LONGEST_WAIT_MS, patience.signal)]).then(() => {
      patience.abort();
      playing.delete(held);
    });
    playing.add(held);
  }

  const studio = { isOnAir: (id: string) => id === roomId, onWhole: holdRoomFor };
  const broadcast = new Broadcast(character, { ...options, voice }, studio);
  const undos = [
    character.attachOutput({
      room: roomId,
      spoken: true,
      repertoire: () => avatar?.repertoire,
      playing: () => [...playing][0],
    }),
    character.on("reply.committed", (reply) => {
      if (reply.scripted && reply.room.id === roomId) holdRoomFor(broadcast.say(roomId, reply));
    }),
  ];
  return () => {
    for (const undo of undos) undo();
    broadcast.close();
  };
}
