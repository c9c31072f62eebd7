import {
  type Audience,
  attachedFiles,
  type Channel,
  COMMAND_WORDINGS,
  type CommandCall,
  canRead,
  check,
  createPause,
  type ExportedPerson,
  type FeatureHost,
  type FeatureJobs,
  type FeatureNotice,
  GreenroomError,
  idSchema,
  type Line,
  type LineReader,
  type Memory,
  messageTextSchema,
  newId,
  type Origin,
  RESERVED_ID_PREFIX,
  type Room,
  type RoomName,
  type RoomStatus,
  readerKeys,
  roomAudience,
  roomFiles,
} from "@greenroom/core";
import * as z from "zod";
import type { Origins } from "../erasure/origins.ts";
import type { Purges } from "../erasure/purges.ts";
import { RoomReader } from "../erasure/room-reader.ts";
import type { Events } from "../events.ts";
import type { Features, SharedHost } from "../features/features.ts";
import { createGenerate } from "../features/generate.ts";
import { byPerson } from "../heuristics/query.ts";
import type { History } from "../history/history.ts";
import { searchLines } from "../history/search.ts";
import type { JobRunner } from "../jobs/index.ts";
import { asJob, jobIdOf, jobRecords } from "../jobs/record.ts";
import { localTime } from "../prompt/local-time.ts";
import { readRoomId } from "../queries.ts";
import { TurnStream } from "../rooms/answering/turn-stream.ts";
import { roomMismatch } from "../rooms/arriving/store-arrival.ts";
import type { Rooms } from "../rooms/rooms.ts";
import { erasureTerms } from "../rooms/stored/line-index.ts";
import { roomsSpokenIn } from "../rooms/stored/room-audience.ts";
import { settingsOf } from "../rooms/stored/room-settings.ts";
import { hasRetries, loadRoomState, roomKeys } from "../rooms/stored/room-state.ts";
import type { Meter } from "../spending/meter.ts";
import type { Character } from "./character.ts";
import type { Settings } from "./options.ts";
import type { RoomControl } from "./room-control.ts";

/** The parts of a character that are built from what its features add, and so exist only once those are set up. */
export interface LaterParts {
  readonly features: Features;
  readonly rooms: Rooms;
  readonly channels: ReadonlyMap<string, Channel>;
  readonly jobs: JobRunner;
  readonly origins: Origins;
  readonly history: History;
  readonly purges: Purges;
  readonly control: RoomControl;
  readonly usage: Character["usage"];
  readonly memory: Memory;
  isOwner(personId: string): Promise<boolean>;
}

interface HostDeps extends Pick<SharedHost, "self" | "store" | "clock" | "localTime"> {
  later(): LaterParts;
}

const noticeSchema = z.strictObject({
  room: idSchema,
  text: messageTextSchema,
  messageId: idSchema.optional(),
  origin: z.unknown().optional(),
  id: z.string().min(1).optional(),
  respond: z.literal("always").optional(),
});

/** Nothing else could tell whose words a feature passes on, so it has to say. */
function requireOrigin(origin: Origin | null | undefined, what: string): void {
  if (origin !== undefined) return;
  throw new GreenroomError("invalid_input", {
    message: `${what} needs an \`origin\`, so that it is erased with the people whose data it holds.`,
    hint: "Pass the command's call, the turn, the reply or the job's `origin`. If it holds nobody's data, pass null.",
  });
}

const audienceSchema = z.union([idSchema, z.array(z.string())], "expected a list of keys or a room's id");

const readPersonId = (id: unknown) => check(idSchema, id, { what: "person", hint: "Pass the person's id." });

async function roomStatus({ store, self, clock }: HostDeps, name: RoomName): Promise<RoomStatus | undefined> {
  const named = typeof name === "string" ? { id: name } : name;
  const state = await loadRoomState(store, self.id, named.id);
  if (!state) return undefined;
  const { room, head, windowStart, pending, turn, lease } = state;
  const mismatch = roomMismatch(state, { ...named, kind: named.kind ?? room.kind });
  if (mismatch) throw mismatch;
  return {
    room,
    settings: settingsOf(state, clock.now()),
    head,
    windowStart,
    unanswered: pending.length,
    isWaiting: turn.status === "waiting",
    isRetrying: hasRetries(state),
    isRevising: Boolean(state.revising?.length),
    isAnswering: lease !== undefined && lease.expiresAt > clock.now(),
  };
}

/** Whether anyone but an owner may answer depends on the request, so they are shown only how to list those. */
async function usableCommands({ store, self, later }: HostDeps, call: CommandCall) {
  const { features, channels } = later();
  const own = await features.listCommands(call);
  const state = await loadRoomState(store, self.id, call.room.id);
  if (!channels.get(state?.channel ?? "")?.answersRequests) return own;
  const forRequests = COMMAND_WORDINGS.flatMap(({ requestCommands }) =>
    call.isOwner ? Object.values(requestCommands) : [requestCommands.requests],
  );
  return [...own, ...forRequests.map(([name, description]) => ({ name, description }))];
}

function lineReader(deps: HostDeps): LineReader {
  const { store, self } = deps;
  async function keysOf(kind: typeof roomAudience, roomId: string): Promise<Audience> {
    const state = await loadRoomState(store, self.id, roomId);
    return state ? kind(self.id, state.room) : [];
  }
  async function isHidden(roomId: string, audience: Audience | string): Promise<boolean> {
    if (audience === roomId) return false;
    const hint = "Pass `turn.audience`, or the id of the room that the lines are for.";
    check(audienceSchema, audience, { what: "audience", hint });
    const keys = typeof audience === "string" ? await keysOf(readerKeys, audience) : audience;
    return !canRead(keys, await keysOf(roomAudience, roomId));
  }
  const toLines = (entries: readonly { value: unknown }[]) => entries.map(({ value }) => value as Line);
  return {
    async list({ room, audience, ...range }) {
      if (await isHidden(room, audience)) return [];
      return toLines(await store.logs.range(roomKeys.lines(self.id, room), range));
    },
    async get({ room, audience, ids }) {
      if (await isHidden(room, audience)) return [];
      return toLines(await store.logs.byId(roomKeys.lines(self.id, room), ids));
    },
    async search(query) {
      if (await isHidden(query.room, query.audience)) return [];
      return deps.later().rooms.use(query.room, ({ log }) => searchLines(deps, log, query));
    },
  };
}

const featureJobs = ({ store, self, later }: HostDeps): FeatureJobs => ({
  async start(job, input, options) {
    requireOrigin(options?.origin, "A job");
    return later().origins.startJob(job, input, options);
  },
  get: (jobId) => later().jobs.get(jobId),
  list: (filter) => later().jobs.list(filter),
  cancel: (jobId) => later().jobs.cancel(jobId),
  retry: (jobId) => later().jobs.retry(jobId),
  prepare: (job, input, key) => later().jobs.prepare(job, input, key),
  wake: () => later().jobs.wake(),
  async find({ name }, key) {
    const job = (await jobRecords.get(store, jobIdOf({ namespace: self.id, name, key })))?.value;
    const input = job?.status === "queued" || job?.status === "running" ? (job.next ?? job).input : undefined;
    // It was checked against the job's schema when it was stored.
    return job && { ...asJob(job), cursor: job.cursor, input: input as never };
  },
});

async function notify({ clock, later }: HostDeps, lines: LineReader, given: FeatureNotice): Promise<void> {
  const hint = "Pass { room, text, origin }, with the room's id.";
  const {
    room,
    text,
    messageId,
    id = newId(),
    respond,
  } = check(noticeSchema, given, { what: "notice", hint });
  if (messageId === undefined) requireOrigin(given.origin, "A notice with no `messageId`");
  const [source] = messageId === undefined ? [] : await lines.get({ room, audience: room, ids: [messageId] });
  if (source?.erased) return;
  if (messageId !== undefined && !source?.from) {
    const message = `The room "${room}" has no message "${messageId}".`;
    throw new GreenroomError("not_found", { message, hint: "Pass the id of a message there, or none." });
  }
  // Like a work report, it then goes with the message that asked for it.
  const request = source?.from && { request: { from: source.from, messageId: source.id } };
  const line = { id: RESERVED_ID_PREFIX + id, at: clock.now(), kind: "notice", text, ...request } as const;
  await later().origins.tieLine({ roomId: room, messageId: line.id }, given.origin, async () => {
    const stream = new TurnStream();
    await later().rooms.use(room, (open) =>
      open.submit({ arrival: { line, respond, unattended: true }, stream }),
    );
    if (!(await stream.accepted) && stream.ended?.status === "failed")
      throw new GreenroomError(stream.ended.error.code, stream.ended.error);
  });
}

async function say({ later }: HostDeps, given: Parameters<FeatureHost["say"]>[0]): Promise<void> {
  const { origin, id = newId(), ...saying } = given;
  requireOrigin(origin, "What a feature says");
  const line = { roomId: readRoomId(saying.room), messageId: id };
  await later().origins.tieLine(line, origin, () => later().control.say({ ...saying, id, from: undefined }));
}

async function findPerson({ store, self }: HostDeps, id: string): Promise<ExportedPerson> {
  const rooms: Room[] = [];
  const messages: ExportedPerson["messages"][number][] = [];
  const pause = createPause();
  for (const roomId of await roomsSpokenIn(store, self.id, id)) {
    const state = await loadRoomState(store, self.id, roomId);
    if (!state) continue;
    rooms.push(state.room);
    const lines = await new RoomReader(store, state, pause).having([byPerson(id), erasureTerms.involves(id)]);
    for (const line of lines.filter(({ from }) => from?.id === id)) {
      const files = line.attachments && { files: attachedFiles(line) };
      messages.push({ roomId, id: line.id, at: new Date(line.at), text: line.text, ...files });
    }
  }
  return { id, rooms, messages };
}

/** What every feature of one character is given, built-in or not. */
export function createHost(
  settings: Settings,
  { self, events, meter }: { self: SharedHost["self"]; events: Events; meter: Meter },
  later: () => LaterParts,
): SharedHost {
  const { store, clock, random } = settings;
  const basics = { self, store, clock, localTime: localTime(settings.timeZone) };
  const deps = { ...basics, later };
  const lines = lineReader(deps);
  return {
    ...basics,
    random,
    timeZone: settings.timeZone,
    lines,
    files: (roomId) => roomFiles(store, { characterId: self.id, roomId, now: () => clock.now() }),
    jobs: featureJobs(deps),
    rooms: {
      get: (room) => roomStatus(deps, room),
      of: (personId) => roomsSpokenIn(store, self.id, personId),
      update: (change) => later().control.update(change),
      startAfresh: (room) => later().control.startAfresh(room),
      stopTurns: (room) => later().control.stopTurns(room),
      async usedToday(room) {
        const today = new Date(clock.now());
        return (await later().usage.report({ room, from: today, to: today })).total;
      },
    },
    commands: { list: (call) => usableCommands(deps, call) },
    people: {
      isOwner: (personId) => later().isOwner(personId),
      facts: ({ person, room, limit }) => later().memory.list({ about: person, room, type: "fact", limit }),
      export: async (personId) =>
        later().features.exportPerson(await findPerson(deps, readPersonId(personId))),
      forget: async (person) => void (await later().history.remove({ person })),
    },
    purgeSoon: () => later().purges.soon(),
    generate: createGenerate({ ...settings, meter }),
    recordUsage: meter.record,
    notify: (notice) => notify(deps, lines, notice),
    say: (saying) => say(deps, saying),
    on: (name, listener) => events.on(name, listener),
    report: events.failed,
  };
}
