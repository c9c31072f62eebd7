import { defineJob, type FeatureHost, type JobContext, type Line, type Room } from "@greenroom/core";
import * as z from "zod";
import { dayOf, nextMidnight } from "../prompt/local-time.ts";
import { type CueKind, cue, cueKindOf } from "./cues.ts";
import type { InitiativeOptions } from "./options.ts";
import type { Routine } from "./routine.ts";

const FOLLOW_UP_MS = 5 * 60_000;
const TOPIC_MS = 4 * 3_600_000;
/** A follow-up that is later than this would come out of nowhere. */
const FOLLOW_UP_EXPIRY_MS = 15 * 60_000;
/** After so many topics with no word from anyone, it leaves the room alone. */
const MOST_IGNORED = 3;
/** Follow-ups leave part of the day's budget to topics. */
const FOLLOW_UP_SHARE = 0.6;
const LINES_READ = 40;
const TURN_PENDING_MS = 60_000;

interface Chance {
  readonly kind: CueKind;
  readonly dueAt: number;
}

type Spent = { day: string; chances: number };

const delayOf = (option: InitiativeOptions["topics"], fallback: number) =>
  option === true ? fallback : option ? option.afterMs : undefined;

/** The chances that a room's last lines leave open, the most pressing first. Whoever speaks cancels them all. */
function openChances(
  lines: readonly Line[],
  selfId: string,
  options: InitiativeOptions,
  now: number,
): Chance[] {
  const heard = lines.findLastIndex(({ from }) => from && from.id !== selfId);
  const last = lines.at(-1);
  if (heard < 0 || !last) return [];
  const cues = lines.slice(heard).flatMap((line) => cueKindOf(line) ?? []);
  const chances: Chance[] = [];

  const followUpMs = delayOf(options.followUps, FOLLOW_UP_MS);
  const unanswered =
    last.from?.id === selfId && last.kind === "message" && !last.command && cues.length === 0;
  if (followUpMs && unanswered && now <= last.at + followUpMs + FOLLOW_UP_EXPIRY_MS)
    chances.push({ kind: "follow-up", dueAt: last.at + followUpMs });

  const topicMs = delayOf(options.topics, TOPIC_MS);
  const ignored = cues.filter((kind) => kind === "topic").length;
  if (topicMs && ignored < MOST_IGNORED)
    chances.push({ kind: "topic", dueAt: last.at + topicMs * 2 ** ignored });
  return chances.sort((a, b) => a.dueAt - b.dueAt);
}

const watchSchema = z.object({ roomId: z.string(), slept: z.boolean().optional() });
type Watch = z.output<typeof watchSchema>;

interface Parts {
  readonly host: FeatureHost;
  readonly options: InitiativeOptions;
  readonly routine: Routine;
}

const watches = ({ rooms }: InitiativeOptions, room: Room) =>
  rooms ? rooms(room) : Boolean(room.person) && !room.isolated;

/** Takes a chance that is due. Resolves to when to look again, if ever. */
async function look(
  { host, options, routine }: Parts,
  { roomId, slept }: Watch,
  { cursor, checkpoint }: JobContext,
): Promise<number | undefined> {
  const { self, clock, localTime } = host;
  const { perDay = 5 } = options;
  const now = clock.now();
  const state = await host.rooms.get(roomId);
  if (!state) return undefined;
  if (state.unanswered > 0) return state.isWaiting ? undefined : now + TURN_PENDING_MS;
  const read = await host.lines.list({ room: roomId, audience: roomId, limit: LINES_READ, newest: true });
  const lines = read.filter(({ erased }) => !erased);

  const last = lines.at(-1);
  if (slept && last?.from && last.from.id !== self.id && routine.isAsleep(last.at)) {
    if (routine.isAsleep(now)) return routine.occupiedUntil(now);
    await host.notify(cue(roomId, "waking", state.head));
    return now + TURN_PENDING_MS;
  }
  const day = dayOf(localTime, now);
  const used = (cursor as Spent | undefined)?.day === day ? (cursor as Spent).chances : 0;
  const [chance] = (watches(options, state.room) ? openChances(lines, self.id, options, now) : []).filter(
    ({ kind }) => kind === "topic" || used < perDay * (options.topics ? FOLLOW_UP_SHARE : 1),
  );
  if (!chance || perDay === 0) return undefined;
  if (chance.dueAt > now) return chance.dueAt;
  const later = used >= perDay ? nextMidnight(localTime, now) : routine.occupiedUntil(now);
  if (later) return later;
  const notBefore = Number(await options.notBefore?.(state.room, new Date(now)));
  if (notBefore > now) return notBefore;

  await checkpoint({ day, chances: used + 1 } satisfies Spent);
  await host.notify(cue(roomId, chance.kind, state.head));
  return now + TURN_PENDING_MS;
}

/** Follow-ups, topics and waking up. One job for each room works them out from its log, and keeps the budget in its cursor. */
export function createQuietWatch(parts: Parts) {
  const { host, options } = parts;
  const job = defineJob({
    name: "initiative.quiet",
    afterRestore: "continue",
    input: watchSchema,
    concurrency: 8,
    run: async (input, context) => ({ againAt: await look(parts, input, context) }),
  });
  const delays = [delayOf(options.followUps, FOLLOW_UP_MS), delayOf(options.topics, TOPIC_MS)];
  const soonestMs = Math.min(...delays.filter((delay) => delay !== undefined));
  const watch = (input: Watch, dueAt?: number) =>
    host.jobs.start(job, input, { key: input.roomId, dueAt, sync: false, origin: null });

  return {
    job,
    async replied(room: Room, at: number): Promise<void> {
      if (Number.isFinite(soonestMs) && watches(options, room))
        await watch({ roomId: room.id }, at + soonestMs);
    },
    async sleptThrough(room: Room): Promise<void> {
      if (room.kind !== "group") await watch({ roomId: room.id, slept: true });
    },
  };
}
