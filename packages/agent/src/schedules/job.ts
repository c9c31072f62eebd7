import {
  defineJob,
  type FeatureHost,
  GreenroomError,
  type Line,
  type RoomStatus,
  type Versioned,
} from "@greenroom/core";
import * as z from "zod";
import { cue, cueKindOf, cuePrefix } from "../initiative/cues.ts";
import { readCron } from "./cron.ts";
import { records, type ScheduleRecord } from "./records.ts";

/** @limit Lateness, as after downtime, at which a scheduled message is dropped */
const EXPIRY_MS = 2 * 3_600_000;
const COPY_EXPIRY_MS = 60_000;
/** How long after its time a one-off gets each chance. */
const CHANCES_MS = [0, 2, 10, 30, 90].map((minutes) => minutes * 60_000);
const CUE_WAITING_MS = 60_000;
/** Marks the cue for one run of a recurring schedule. */
const RUN = "#@";

type Found = Versioned<ScheduleRecord>;

/** The schedules whose time these lines announce. */
export const dueIn = (batch: readonly Line[]): { id: string; recurs: boolean }[] =>
  batch
    .filter((line) => cueKindOf(line) === "promise")
    .map(({ id }) => ({
      id: id.slice(cuePrefix("promise").length, id.lastIndexOf("#")),
      recurs: id.includes(RUN),
    }));

const expiryOf = ({ copied }: ScheduleRecord) => (copied ? COPY_EXPIRY_MS : EXPIRY_MS);

const isQuiet = (room: RoomStatus | undefined) =>
  !room || room.settings.paused === true || room.settings.allowed === false;

const missed = ({ roomId, given, copied, cued }: ScheduleRecord) =>
  new GreenroomError("job_failed", {
    message: `A ${given ? "schedule" : "promise"} in the room "${roomId}" was not kept: it is ${copied ? "overdue, and came from a backup" : "more than two hours overdue"}.`,
    hint: cued
      ? "Its turns gave no reply: see `turns.list`."
      : "Keep a process running, or call `runDue` more often.",
  });

/** The id is the same for one occasion in every process, so a job that runs twice speaks once. */
async function speak(
  host: FeatureHost,
  { roomId, what, given }: ScheduleRecord,
  occasion: string,
): Promise<void> {
  if (given !== "text") return host.notify({ ...cue(roomId, "promise", occasion), respond: "always" });
  const id = `schedule:${occasion}`;
  const [said] = await host.lines.get({ room: roomId, audience: roomId, ids: [id] });
  if (!said) await host.say({ room: roomId, text: what, id, origin: null });
}

/** Of the runs that are due, only the last is made. One that finds the room paused, or its model down, is skipped. */
async function runRecurring(
  host: FeatureHost,
  { id, value, version }: Found,
  cron: string,
  room: RoomStatus | undefined,
) {
  const now = host.clock.now();
  const nextRun = await readCron(host, cron);
  let due: number | undefined;
  let next = nextRun(Math.max(value.dueAt, now - expiryOf(value)) - 1);
  for (; next !== undefined && next <= now; next = nextRun(next)) due = next;

  const isHeld = isQuiet(room) || (value.given !== "text" && room?.isRetrying);
  if (due !== undefined && !isHeld) await speak(host, value, `${id}${RUN}${due}`);
  const runsLeft = value.runsLeft && value.runsLeft - 1;
  const moved = next && {
    ...value,
    dueAt: next,
    runsLeft,
    cron: runsLeft === 1 ? undefined : cron,
    copied: undefined,
  };
  const { ok } = await host.store.commit([
    moved ? records.put(id, moved, version) : records.delete(id, version),
  ]);
  return ok ? next : now;
}

/** A one-off's record lasts until it has been said. For as long as it does, it gets further chances. */
async function runOnce(host: FeatureHost, { id, value, version }: Found, room: RoomStatus | undefined) {
  const { store, clock } = host;
  const { dueAt, cued, given } = value;
  const lateMs = clock.now() - dueAt;
  // A cue that waits for the model's service would have nothing to say without its record.
  if (cued && room?.isRetrying) return clock.now() + CUE_WAITING_MS;
  if (lateMs > expiryOf(value)) {
    if ((await store.commit([records.delete(id, version)])).ok && !isQuiet(room)) host.report(missed(value));
    return undefined;
  }
  const chance = CHANCES_MS.findLastIndex((ms) => ms <= lateMs);
  const againAt = dueAt + (CHANCES_MS[chance + 1] ?? EXPIRY_MS + 1);
  // The last chance may still be waiting for its turn.
  if (isQuiet(room) || (cued && room?.unanswered)) return againAt;
  if (given === "text") {
    await speak(host, value, `${id}@${dueAt}`);
    await store.commit([records.delete(id)]);
    return undefined;
  }
  if (!(await store.commit([records.put(id, { ...value, cued: true }, version)])).ok) return clock.now();
  // The host may use an id again, for another time.
  await speak(host, value, `${id}#${chance}${given ? `-${dueAt}` : ""}`);
  return againAt;
}

/** There is one job for each schedule, and it ends when it finds the record gone. */
export const defineScheduleJob = (host: FeatureHost) =>
  defineJob({
    // The name under which 0.1.0 stored its jobs.
    name: "initiative.promise",
    afterRestore: "continue",
    input: z.string(),
    concurrency: 8,
    attempts: 20,
    async run(id) {
      const found = await records.get(host.store, id);
      if (!found) return undefined;
      const { roomId, dueAt, cron } = found.value;
      if (host.clock.now() < dueAt) return { againAt: dueAt };
      const room = await host.rooms.get(roomId);
      return { againAt: await (cron ? runRecurring(host, found, cron, room) : runOnce(host, found, room)) };
    },
  });
