// The schedules that the character sets itself, with a tag in a reply.
import {
  clip,
  commandWordingFor,
  type FeatureHost,
  type FeatureParts,
  fence,
  type JobDefinition,
  type Reply,
  type Source,
  senderOf,
  type TurnView,
  type Write,
  type WrittenTag,
} from "@greenroom/core";
import { instantOf, readLocalTime } from "../prompt/local-time.ts";
import { CRON, readCron } from "./cron.ts";
import { defineScheduleJob, dueIn } from "./job.ts";
import { linesQuotedBy } from "./quoted-lines.ts";
import { findOpen, listed, MOST_OPEN, records, type ScheduleRecord } from "./records.ts";

const WHAT_LENGTH = 300;
/** So many earlier lines are searched for the words of a promise. */
const TRACED_LINES = 200;
/** One minute and one hour, so at most one run a day. */
const DAILY_AT_MOST = /^\d\d? \d\d? /;

const PROMISING =
  "You can speak here again at a set time. When someone asks for that, or you offer it, add " +
  '<promise at="YYYY-MM-DD HH:MM" what="what to say, and to whom"/> after what you say, in the time zone of <now>. ' +
  "Without that tag nothing happens. Repeat an open one with a new time to move it, or with a past time to drop it.";
const REPEATING =
  'For one that repeats, write cron="30 9 * * MON-FRI" (minute, hour, day, month, weekday) in place of `at`. ' +
  "Nothing can repeat more than once a day.";

/** What people who are not owners may ask for. With these, promises may also repeat. */
export interface ChatLimits {
  readonly perPerson: number;
  readonly runs: number;
}

interface Deps {
  readonly host: FeatureHost;
  readonly job: JobDefinition<string>;
  readonly limits: ChatLimits | undefined;
}

type Written = { readonly what: string; readonly at?: string; readonly cron?: string };

/** Undefined unless the tag has a subject and a time. */
function readTag(attributes: WrittenTag["attributes"], mayRepeat: boolean): Written | undefined {
  const what = clip(attributes.what?.trim() ?? "", WHAT_LENGTH);
  const at = readLocalTime(attributes.at ?? "");
  const cron = attributes.cron?.trim().replace(/\s+/g, " ") ?? "";
  if (!what) return undefined;
  return mayRepeat && CRON.test(cron) ? { what, cron } : at ? { what, at } : undefined;
}

/** The promises in a reply, each once. A one-off has its time, and so has a recurring one if it is allowed. */
async function promisedIn({ host, limits }: Deps, { tags, batch, line }: Reply) {
  // With nobody to promise to, one promise could beget the next for ever.
  if (!batch.some(senderOf)) return [];
  const written = tags.flatMap(({ attributes }) => readTag(attributes, limits !== undefined) ?? []);
  const distinct = new Map(written.map((each) => [JSON.stringify(each), each]));
  async function dueAtOf({ at, cron = "" }: Written): Promise<number | undefined> {
    if (at) return instantOf(host.localTime, at);
    const nextRun = DAILY_AT_MOST.test(cron) ? await readCron(host, cron).catch(() => undefined) : undefined;
    return nextRun?.(line.at);
  }
  return Promise.all(
    [...distinct.values()].map(async (each, position) => {
      const dueAt = await dueAtOf(each);
      // The time has no seconds, so this very minute still counts.
      const isPast = dueAt !== undefined && dueAt <= line.at - 60_000;
      return { id: `${line.id}.${position}`, what: each.what, cron: each.cron, dueAt, isPast };
    }),
  );
}

async function traceSources({ lines }: FeatureHost, { room, line, batch }: Reply) {
  const earlier = await lines.list({
    room: room.id,
    audience: room.id,
    before: batch[0]?.seq,
    limit: TRACED_LINES,
    newest: true,
  });
  return (what: string): Source[] => {
    const traced = [line, ...batch, ...linesQuotedBy(what, batch, earlier)];
    const messageIds = new Set(traced.map(({ id, request }) => request?.messageId ?? id));
    return [...messageIds].map((messageId) => ({ roomId: room.id, messageId }));
  };
}

/** The limits that hold for a reply's promises, and how many more its asker may have in all rooms together. */
async function allowanceFor({ host, limits }: Deps, { room, line }: Reply) {
  const { answered = [] } = line.turn ?? {};
  const owners = await Promise.all(answered.map((id) => host.people.isOwner(id)));
  // It cannot be told which of several people asked, so an owner among them vouches for nobody.
  const stranger = answered.findLast((_, at) => !owners[at]);
  const askedBy = stranger ?? answered.at(-1);
  if (!limits || room.kind === "desktop" || (askedBy && !stranger)) return { askedBy };
  const keys = [listed.askedBy(host.self.id, askedBy ?? "")];
  const theirs = await records.find(host.store, { keys, limit: limits.perPerson + 1 });
  return { askedBy, runs: limits.runs, spare: askedBy ? limits.perPerson - theirs.length : 0 };
}

/** Promises are stored in the commit of the reply that makes them, and erased with it, with what it answered or with what they quote. */
async function makePromises(deps: Deps, reply: Reply): Promise<Write[]> {
  const { host, job } = deps;
  const wanted = (await promisedIn(deps, reply)).filter(({ dueAt }) => dueAt !== undefined);
  if (wanted.length === 0) return [];
  const roomId = reply.room.id;
  const { askedBy, runs, spare } = await allowanceFor(deps, reply);
  const open = await findOpen(host, roomId);
  const replaced = open.filter(
    ({ value }) =>
      wanted.some(({ what }) => what === value.what) && (spare === undefined || value.askedBy === askedBy),
  );
  const room = Math.min(MOST_OPEN - open.length, spare ?? MOST_OPEN) + replaced.length;
  const sourcesOf = await traceSources(host, reply);
  const added = wanted.filter(({ isPast }) => !isPast).slice(0, Math.max(0, room));
  return [
    ...replaced.map(({ id }) => records.delete(id)),
    ...added.flatMap(({ id, what, cron, dueAt = 0 }) => {
      const record = { characterId: host.self.id, roomId, what, sources: sourcesOf(what), dueAt, askedBy };
      const repeats = cron ? { cron, runsLeft: runs } : {};
      return [records.put(id, { ...record, ...repeats }), host.jobs.prepare(job, id, id).write];
    }),
  ];
}

/** The reply has already agreed, so the room must be told of a promise that a limit refused. */
async function tellIfRefused(deps: Deps, reply: Reply): Promise<void> {
  const { host } = deps;
  const { room, line } = reply;
  const ids = (await promisedIn(deps, reply)).filter(({ isPast }) => !isPast).map(({ id }) => id);
  if ((await records.getMany(host.store, ids)).every(Boolean)) return;
  const text = commandWordingFor(line.text).schedules.refused;
  await host.say({ room: room.id, text, id: `unscheduled:${line.id}`, origin: null });
}

async function render(host: FeatureHost, { room, batch }: TurnView): Promise<string> {
  const dueIds = dueIn(batch).map(({ id }) => id);
  const [due, open] = await Promise.all([records.getMany(host.store, dueIds), findOpen(host, room.id)]);
  const shown = ({ what, dueAt, cron }: ScheduleRecord) =>
    fence("memory", what, cron ? { cron } : { at: host.localTime(dueAt) });
  return [
    ...due.flatMap((found) => (found ? `Keep this promise now: ${shown(found.value)}` : [])),
    ...open.flatMap(({ id, value }) =>
      dueIds.includes(id) ? [] : `An open promise, already arranged: ${shown(value)}`,
    ),
    ...(open.length >= MOST_OPEN ? ["You can make no more promises here until one is kept."] : []),
  ].join("\n");
}

/** What lets a character make promises and keep all of its schedules. Turned off, it only hides the tag. */
export function promiseParts(
  host: FeatureHost,
  isOn = false,
  { job = defineScheduleJob(host), limits }: Partial<Deps> = {},
): FeatureParts {
  const tags: FeatureParts["tags"] = {
    promise: { accepts: (written) => readTag(written, limits !== undefined) !== undefined },
  };
  if (!isOn) return { tags };
  const deps = { host, job, limits };
  return {
    tags,
    blocks: [
      { name: "promising", text: limits ? `${PROMISING} ${REPEATING}` : PROMISING },
      { name: "promises", render: (turn) => render(host, turn) },
    ],
    jobs: [job],
    replyWrites: async (reply) => [
      ...dueIn(reply.batch).flatMap(({ id, recurs }) => (recurs ? [] : records.delete(id))),
      ...(await makePromises(deps, reply)),
    ],
    async onReply(reply) {
      if (reply.tags.length === 0) return;
      host.jobs.wake();
      await tellIfRefused(deps, reply);
    },
  };
}
