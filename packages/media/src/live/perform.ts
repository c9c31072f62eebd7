import {
  type Conversation,
  checkOptions,
  idSchema,
  meteredVoice,
  type Output,
  type Room,
  sleep,
  systemClock,
  type UsageEntry,
} from "@greenroom/core";
import * as z from "zod";
import type { VoiceOutput } from "./events.ts";
import { outputShape } from "./options.ts";
import { Speaker } from "./speaker.ts";
import type { SpokenReply } from "./spoken-reply.ts";

/** Options of {@link perform}: the room, the voice, and where its sound goes. */
export interface PerformOptions extends VoiceOutput {
  /** The id of the room. It need not exist yet. */
  readonly room: string;
}

interface Performer extends Pick<Conversation, "on"> {
  attachOutput(output: Output): () => void;
  readonly usage: { record(entry: UsageEntry): void };
  readonly rooms: { get(id: string): Promise<{ readonly paused?: boolean } | undefined> };
}

/**
 * An engine that hangs must not silence the room's chat for good.
 * @limit A turn's wait for the last reply's playback
 */
const LONGEST_WAIT_MS = 120_000;

const optionsSchema = z.strictObject({ ...outputShape, room: idSchema });

/**
 * Speaks and acts whatever a character says in one room, however its messages arrive. The room's next turn waits
 * until playback has ended. Unlike `goLive` it only watches: chat replies and history are as they would be
 * without it. Returns the function that stops it.
 */
export function perform(character: Performer, options: PerformOptions): () => void {
  checkOptions("perform", optionsSchema, options);
  const { room: roomId, avatar, clock = systemClock } = options;
  const voice = meteredVoice(options.voice, (usage) => character.usage.record({ ...usage, room: roomId }));
  const speaker = new Speaker({ ...options, voice });
  let streaming: SpokenReply | undefined;
  let playing: Promise<void> | undefined;
  /** Unprompted replies since the turn under way began, by id. One may be that turn's own, which has been streamed. */
  const waiting = new Map<string, () => void>();
  /** The ids of the lines that have not been heard to the end. */
  const unheard = new Set<string>();

  function note(messageId: string, reply: SpokenReply): void {
    unheard.add(messageId);
    reply.played.then(() => unheard.delete(messageId));
  }

  function holdRoomFor(reply: SpokenReply): void {
    const patience = new AbortController();
    const held = Promise.race([reply.played, sleep(clock, LONGEST_WAIT_MS, patience.signal)]).then(() => {
      patience.abort();
      if (playing === held) playing = undefined;
    });
    playing = held;
  }

  const here =
    <Event extends { room: Room }>(listener: (event: Event) => unknown) =>
    (event: Event) =>
      event.room.id === roomId ? listener(event) : undefined;

  const undos = [
    character.attachOutput({
      room: roomId,
      spoken: true,
      repertoire: () => avatar?.repertoire,
      playing: () => playing,
    }),
    character.on(
      "turn.started",
      here(() => {
        streaming?.end();
        streaming = speaker.begin();
      }),
    ),
    character.on(
      "turn.streamed",
      here(({ event }) => streaming?.push(event)),
    ),
    character.on(
      "lines.stored",
      here(({ lines }) => {
        const line = lines.find(({ kind, turn }) => kind === "message" && turn);
        if (line && streaming) note(line.id, streaming);
      }),
    ),
    character.on(
      "turn.ended",
      here(({ outcome }) => {
        if (!streaming) return;
        streaming.end();
        if (outcome.status === "interrupted") speaker.stop();
        holdRoomFor(streaming);
        streaming = undefined;
        if (outcome.status === "replied") waiting.delete(outcome.messageId);
        for (const say of waiting.values()) say();
        waiting.clear();
      }),
    ),
    // What `say` puts in the character's mouth belongs to no turn.
    character.on(
      "reply.committed",
      here(({ unprompted, from, messageId, text, citations }) => {
        if (!unprompted || from) return;
        const say = () => {
          const reply = speaker.say(text, citations);
          note(messageId, reply);
          holdRoomFor(reply);
        };
        if (streaming) waiting.set(messageId, say);
        else say();
      }),
    ),
    // Erasing a reply or pausing the room is how a moderator takes it off the air.
    character.on(
      "lines.changed",
      here(({ messageIds }) => messageIds.some((id) => unheard.has(id)) && speaker.stop()),
    ),
    character.on(
      "room.changed",
      here(async () => playing && (await character.rooms.get(roomId))?.paused && speaker.stop()),
    ),
  ];
  return () => {
    for (const undo of undos) undo();
    speaker.stop();
  };
}
