import {
  COMMAND_WORDINGS,
  type Command,
  type CommandCall,
  type CommandWording,
  check,
  checkOptions,
  clip,
  defineFeature,
  type Feature,
  type FeatureHost,
  GreenroomError,
  type JobDefinition,
  messageTextSchema,
  newId,
} from "@greenroom/core";
import * as z from "zod";
import { fingerprint } from "../fingerprint.ts";
import { instantOf, readLocalTime } from "../prompt/local-time.ts";
import { type RoomId, roomIdSchema } from "../queries.ts";
import { CRON, readCron } from "./cron.ts";
import { defineScheduleJob } from "./job.ts";
import { promiseParts } from "./promises.ts";
import { listed, records, type ScheduleRecord } from "./records.ts";

/** What to say in a room, and when. Give one of `text` and `prompt`, and one of `at` and `cron`. */
export interface NewSchedule {
  /** A room that exists. */
  readonly room: RoomId;
  /** These exact words, at no model call. */
  readonly text?: string;
  /** What to speak about. The character finds the words each time. */
  readonly prompt?: string;
  /**
   * Once: at an instant, or at a time in the character's zone, as `"2027-03-01 09:30"`. In a paused room it is
   * tried again for 90 minutes. If it is over two hours late, it raises `background.failed` instead.
   */
  readonly at?: Date | string;
  /**
   * Minute, hour, day, month and weekday in the character's zone, as `"30 9 * * MON-FRI"`. A paused room skips the
   * run. When the clocks skip or repeat its time it runs once, unless its hour or minute has a `*` or a step.
   */
  readonly cron?: string;
  /** Replaces the schedule that has this id, so that a program can set its own at every start. */
  readonly id?: string;
}

/** Something that the character is to say later. */
export interface Schedule extends Pick<NewSchedule, "text" | "prompt" | "cron"> {
  readonly id: string;
  readonly room: string;
  /** When it is next due, and that time as the character's clock shows it. */
  readonly at: Date;
  readonly localTime: string;
  /** The id of the person who asked for it in chat. */
  readonly askedBy?: string;
  /** How many more times it runs, if there is an end to them. */
  readonly runsLeft?: number;
}

/** Sets, lists and cancels schedules. It is `character.feature("schedules")`. */
export interface Schedules {
  /** The IANA time zone in which times and patterns are read. */
  readonly timeZone: string;
  add(schedule: NewSchedule): Promise<Schedule>;
  /** Soonest first, with those asked for in chat. 200 by default. */
  list(query?: { room?: RoomId; limit?: number }): Promise<Schedule[]>;
  cancel(id: string): Promise<void>;
}

/**
 * What people who are not owners may ask {@link schedules} for in chat. If the character agrees to more, a fixed
 * line tells the room that it was not scheduled.
 */
export interface SchedulesOptions {
  /** How many one person may have open, in all rooms together. Defaults to 3. */
  readonly perPerson?: number;
  /** How many times one that recurs runs before it ends. Defaults to 30. */
  readonly runs?: number;
}

const LISTED_LENGTH = 100;
const MOST_LISTED = 20;

const words = messageTextSchema.refine((text) => text.trim() !== "", "must not be empty").optional();
const isOneOf = (a: unknown, b: unknown) => (a === undefined) !== (b === undefined);
const newSchema = z
  .strictObject({
    room: roomIdSchema,
    text: words,
    prompt: words,
    at: z.union([z.date(), z.string()]).optional(),
    cron: z.string().optional(),
    id: z
      .string()
      .regex(/^[\w-]{1,64}$/, "expected up to 64 letters, digits, _ or -")
      .optional(),
  })
  .refine(({ text, prompt }) => isOneOf(text, prompt), "give either text or prompt")
  .refine(({ at, cron }) => isOneOf(at, cron), "give either at or cron");
const querySchema = z.strictObject({ room: roomIdSchema.optional(), limit: z.int().min(1).default(200) });
const optionsSchema = z.strictObject({
  perPerson: z.int().min(0).default(3),
  runs: z.int().min(2).default(30),
});

/** Characters share a store, so an id that the host chose is kept under the character's. */
const prefixOf = ({ self }: FeatureHost) => `${fingerprint(self.id)}:`;

function show(host: FeatureHost, id: string, record: ScheduleRecord): Schedule {
  const { roomId, what, given, dueAt, cron, askedBy, runsLeft } = record;
  return {
    id: given ? id.slice(prefixOf(host).length) : id,
    room: roomId,
    [given ?? "prompt"]: what,
    at: new Date(dueAt),
    localTime: host.localTime(dueAt),
    ...(cron && { cron }),
    ...(askedBy && { askedBy }),
    ...(runsLeft && { runsLeft }),
  };
}

async function firstRun(host: FeatureHost, at: NewSchedule["at"], cron: string | undefined): Promise<number> {
  const now = host.clock.now();
  if (cron !== undefined) {
    const next = CRON.test(cron) && (await readCron(host, cron))(now);
    if (next) return next;
    const hint = 'Give minute, hour, day, month and weekday, as in "30 9 * * MON-FRI".';
    throw new GreenroomError("invalid_input", {
      message: `"${cron}" names no time.`,
      hint,
      reason: "bad_cron",
    });
  }
  const local = typeof at === "string" && readLocalTime(at);
  const dueAt = local ? instantOf(host.localTime, local) : at instanceof Date ? at.getTime() : 0;
  if (dueAt > now - 60_000) return dueAt;
  const hint = 'Give a Date, or a local time such as "2027-03-01 09:30".';
  throw new GreenroomError("invalid_input", {
    message: `"${at}" is not a time to come.`,
    hint,
    reason: "past_time",
  });
}

function createApi(host: FeatureHost, job: JobDefinition<string>): Schedules {
  const { self, store } = host;
  return {
    get timeZone() {
      return host.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
    },
    async add(schedule) {
      const hint = "Pass { room, text or prompt, at or cron }.";
      const { room, text, prompt, at, ...rest } = check(newSchema, schedule, { what: "schedule", hint });
      const [id, cron] = [prefixOf(host) + (rest.id ?? newId()), rest.cron?.trim().replace(/\s+/g, " ")];
      const first = await firstRun(host, at, cron);
      if (!(await host.rooms.get(room))) {
        const message = `There is no room "${room}".`;
        throw new GreenroomError("not_found", { message, hint: "Create it with `rooms.update`." });
      }
      const given = text === undefined ? "prompt" : "text";
      const record = await records.update(store, id, (old): ScheduleRecord => {
        // A program that sets it again as it starts must not lose the run that fell due while it was down.
        const kept = cron && old?.cron === cron ? { dueAt: old.dueAt, copied: old.copied } : { dueAt: first };
        return {
          characterId: self.id,
          roomId: room,
          what: text ?? prompt ?? "",
          given,
          cron,
          sources: [],
          ...kept,
        };
      });
      await host.jobs.start(job, id, { key: id, dueAt: record.dueAt, origin: null });
      return show(host, id, record);
    },
    async list(query = {}) {
      const { room, limit } = check(querySchema, query, { what: "query", hint: "Pass { room?, limit? }." });
      const keys = room
        ? [listed.given(self.id, room), listed.promised(self.id, room)]
        : [listed.all(self.id)];
      const found = await records.find(store, { keys, limit });
      return found.flatMap(({ id, value }) => (value.cued ? [] : show(host, id, value)));
    },
    async cancel(id) {
      const candidates = await records.getMany(store, [prefixOf(host) + id, String(id)]);
      const found = candidates.find((each) => each?.value.characterId === self.id);
      if (!found) {
        const hint = "Take an id from the list of schedules.";
        throw new GreenroomError("not_found", { message: `There is no schedule "${id}".`, hint });
      }
      await store.commit([records.delete(found.id)]);
    },
  };
}

const codeOf = ({ id }: Schedule) => fingerprint(id).slice(-4);

function commandsIn({ scheduleCommands: names, schedules: words }: CommandWording, api: Schedules) {
  /** What the host has set is not for the room to read or change. */
  const visible = async ({ room, isOwner }: CommandCall) =>
    (await api.list({ room: room.id })).filter(({ askedBy }) => askedBy || isOwner);
  async function list(call: CommandCall): Promise<string> {
    const rows = (await visible(call)).slice(0, MOST_LISTED).map((each) => {
      // The whole group reads an owner's list.
      const isSecret = !each.askedBy && call.room.kind === "group";
      const what = isSecret ? "…" : clip(each.text ?? each.prompt ?? "", LISTED_LENGTH).replace(/\s+/g, " ");
      return `${codeOf(each)}: ${each.localTime}${each.cron ? ` (\`${each.cron}\`)` : ""} ${what}`;
    });
    return rows.length > 0 ? [...rows, words.howToCancel].join("\n") : words.none;
  }
  async function cancel(call: CommandCall): Promise<string> {
    const found = (await visible(call)).find((each) => codeOf(each) === call.text.toLowerCase());
    if (!found) return words.howToCancel;
    if (!call.isAdmin && found.askedBy !== call.from.id) return words.notYours;
    await api.cancel(found.id);
    return words.cancelled;
  }
  const command = (
    [name, description]: readonly [string, string],
    run: Command["run"],
  ): [string, Command] => [name, { description, access: "anyone", run }];
  return [command(names.schedules, list), command(names.unschedule, cancel)];
}

const made = new WeakSet<Feature>();
export const isSchedules = (feature: Feature): boolean => made.has(feature);

/**
 * A feature for one-off and recurring messages, in the character's time zone. You set them through
 * `character.feature("schedules")`. People ask for them in chat, and have `/schedules` and `/unschedule`.
 */
export function schedules(options: SchedulesOptions = {}): Feature {
  const limits = checkOptions("schedules", optionsSchema, options);
  const feature = defineFeature({
    name: "schedules",
    setup(host) {
      const job = defineScheduleJob(host);
      const api = createApi(host, job);
      const commands = Object.fromEntries(COMMAND_WORDINGS.flatMap((wording) => commandsIn(wording, api)));
      return { ...promiseParts(host, true, { job, limits }), commands, api };
    },
  });
  made.add(feature);
  return feature;
}
