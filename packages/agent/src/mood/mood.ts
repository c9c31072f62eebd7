import {
  check,
  checkOptions,
  defineFeature,
  EMOTIONS,
  type Emotion,
  type Feature,
  type FeatureHost,
  type FeatureRecord,
  findCue,
  type Line,
  type RecordOrigin,
  type Reply,
  type WrittenTag,
} from "@greenroom/core";
import * as z from "zod";
import { type RoomId, readRoomId, roomIdSchema } from "../queries.ts";
import { describeMood, type Mood, moodOf, type Stir, weightOf } from "./feelings.ts";

export type { Mood };

/** Reads and moves a character's mood. It is `character.feature("mood")`. */
export interface Moods {
  get(room: RoomId): Promise<Mood>;
  /** An event of your own, such as a won game. `strength` is from 0 to 1, and 0.6 by default. */
  stir(event: { room: RoomId; emotion: Emotion; strength?: number }): Promise<Mood>;
  /** Makes it calm at once. */
  settle(room: RoomId): Promise<void>;
}

const FEELING =
  'If what was just said really changes how you feel, add <feel emotion="happy"/> after what you say: ' +
  "happy, smile, shy, sad, angry, pout, surprised, sleepy or smug. Most of the time it does not.";

/** A room keeps this many events, and a new one takes the place of the faintest. */
const MOST_STIRS = 12;
/** Pokes, reactions and gifts count once in this time, so that a flood of them is neither a mood nor a load. */
const GESTURE_GAP_MS = 20_000;
/** The gate cannot wait for the store, so another process's events show within this time. */
const FRESH_MS = 30_000;
const MOST_ROOMS_HELD = 5_000;

const LIKED = /[👍❤💕💖😍🥰😂🤣😄😁😆🎉👏🔥💯]|赞|爱心|\b(?:approval|laughter|love)\b/u;
const DISLIKED = /[👎💩😡🤬🤮🖕]|踩/u;

const emotionIn = ({ emotion }: WrittenTag["attributes"]) => findCue(emotion ?? "")?.emotion;

/** The character says what it feels. Failing that, the face or sticker that it chose is a fainter sign. */
function feltIn({ tags, line }: Reply): [Emotion, number] | undefined {
  const named = emotionIn(tags.at(-1)?.attributes ?? {});
  const shown = emotionIn({ emotion: line.turn?.sticker ?? line.turn?.cue?.emotion });
  return named ? [named, 0.6] : shown && [shown, 0.15];
}

function gestureIn(
  { kind, from, text, mentions, replyTo, paid }: Line,
  selfId: string,
): [Emotion, number] | undefined {
  if (!from || from.bot || from.id === selfId) return undefined;
  if (paid) return ["happy", 0.4];
  if (kind === "poke" && mentions?.includes(selfId)) return ["pout", 0.2];
  if (kind !== "reaction" || replyTo?.personId !== selfId) return undefined;
  return DISLIKED.test(text) ? ["sad", 0.2] : LIKED.test(text) ? ["happy", 0.2] : undefined;
}

interface Held {
  stirs: readonly FeatureRecord<Stir>[];
  readAt: number;
  gestureAt: number;
}

/** Each event is a record of its room, so erasing the message that caused it takes it back. */
function createMoods(host: FeatureHost, halfLifeMs: number) {
  const { clock } = host;
  const stored = host.records<Stir>("stirs");
  const held = new Map<string, Held>();

  async function read(room: string): Promise<Held> {
    const stirs = (await host.rooms.get(room)) ? await stored.in({ room }).list() : [];
    const fresh = { gestureAt: Number.NEGATIVE_INFINITY, ...held.get(room), stirs, readAt: clock.now() };
    held.delete(room);
    held.set(room, fresh);
    if (held.size > MOST_ROOMS_HELD) held.delete(held.keys().next().value as string);
    return fresh;
  }
  const valuesOf = (room: string) => held.get(room)?.stirs.map(({ value }) => value) ?? [];

  return {
    held,
    read,
    refresh: (room: string) =>
      clock.now() - (held.get(room)?.readAt ?? Number.NEGATIVE_INFINITY) < FRESH_MS ? undefined : read(room),
    current: (room: string) => moodOf(valuesOf(room), clock.now(), halfLifeMs),
    async stir(origin: RecordOrigin & { room: string }, [emotion, strength]: [Emotion, number]) {
      if (emotion === "normal") return;
      const { stirs } = await read(origin.room);
      const at = clock.now();
      const weightIn = (slot: string) => {
        const found = stirs.find(({ id }) => id === slot);
        return found ? weightOf(found.value, at, halfLifeMs) : -1;
      };
      const slots = Array.from({ length: MOST_STIRS }, (_, slot) => String(slot));
      const faintest = slots.reduce((least, slot) => (weightIn(slot) < weightIn(least) ? slot : least));
      await stored.in(origin).replace(faintest, { emotion, strength, at });
      await read(origin.room);
    },
    async settle(room: string) {
      for (const { id } of (await read(room)).stirs) await stored.in({ room }).delete(id);
      await read(room);
    },
  };
}

const stirSchema = z.strictObject({
  room: roomIdSchema,
  emotion: z.enum(EMOTIONS),
  strength: z.number().min(0).max(1).default(0.6),
});
const optionsSchema = z.strictObject({
  halfLifeMs: z
    .int()
    .min(1_000)
    .default(30 * 60_000),
});

/**
 * A feature that gives the character a mood in each room. Its own replies, pokes, reactions and gifts move it, and it
 * halves every `halfLifeMs`, half an hour by default. It colours tone and talkativeness, and calls no model.
 */
export function mood(options: { readonly halfLifeMs?: number } = {}): Feature {
  const { halfLifeMs } = checkOptions("mood", optionsSchema, options);
  return defineFeature({
    name: "mood",
    setup(host) {
      const moods = createMoods(host, halfLifeMs);
      const api: Moods = {
        async get(given) {
          const room = readRoomId(given);
          await moods.read(room);
          return moods.current(room);
        },
        async stir(event) {
          const hint = "Pass { room, emotion, strength? }.";
          const { room, emotion, strength } = check(stirSchema, event, { what: "event", hint });
          await moods.stir({ room }, [emotion, strength]);
          return api.get(room);
        },
        settle: async (room) => moods.settle(readRoomId(room)),
      };
      host.on("lines.stored", ({ room, lines }) => {
        const [now, held] = [host.clock.now(), moods.held.get(room.id)];
        const line = lines.find((each) => gestureIn(each, host.self.id));
        const felt = line && gestureIn(line, host.self.id);
        // An imported line is no event of today.
        if (!felt || now - line.at > halfLifeMs || (held && now - held.gestureAt < GESTURE_GAP_MS)) return;
        moods.held.set(room.id, { stirs: [], readAt: Number.NEGATIVE_INFINITY, ...held, gestureAt: now });
        return moods.stir({ room: room.id, line }, felt);
      });
      return {
        api,
        tags: { feel: { instructions: FEELING, accepts: (written) => emotionIn(written) !== undefined } },
        blocks: [
          {
            name: "current-mood",
            async render({ room }) {
              await moods.refresh(room.id);
              return describeMood(moods.current(room.id));
            },
          },
        ],
        beforeMessage: moods.refresh,
        gateFacts: (_line, _recent, room) => ({ talkativeness: moods.current(room.id).talkativeness }),
        onReply(reply) {
          const [felt, { room, line, batch }] = [feltIn(reply), reply];
          return felt && moods.stir({ room: room.id, line, batch }, felt);
        },
        async erase(sources) {
          for (const { roomId } of sources) moods.held.delete(roomId);
        },
      };
    },
  });
}
