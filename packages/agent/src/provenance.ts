// The people and messages that a record, a job or a notice came from, and the index keys by which erasure finds it.
import {
  check,
  type Erasable,
  GreenroomError,
  idSchema,
  type Origin,
  type Source,
  sourceKey,
  storeKey,
} from "@greenroom/core";
import * as z from "zod";

/**
 * Each source is an index entry, written again with every change.
 * @limit Messages that a feature's record, a job or a notice comes from
 */
const MOST_SOURCES = 1_000;

/** An origin as it is stored. It holds only ids. */
export interface Provenance {
  readonly people: readonly string[];
  readonly sources: readonly Source[];
  /** It goes with any of these that is a forgotten person's private room. */
  readonly rooms?: readonly string[];
}

const withId = z.object({ id: idSchema });
const lineSchema = withId.extend({
  from: withId.optional(),
  request: z.object({ from: withId, messageId: z.string() }).optional(),
  id: z.string(),
});
const originSchema = z.object({
  room: z.union([idSchema, withId.transform(({ id }) => id)]).optional(),
  from: withId.optional(),
  messageId: z.string().optional(),
  batch: z.array(lineSchema).optional(),
  line: lineSchema.optional(),
  people: z.array(idSchema).optional(),
  sources: z.array(z.object({ roomId: idSchema, messageId: z.string() })).optional(),
});

export function join(...all: readonly (Provenance | undefined)[]): Provenance {
  const listed = all.flatMap((each) => each?.sources ?? []);
  const sources = new Map(listed.map((source) => [storeKey(source.roomId, source.messageId), source]));
  if (sources.size > MOST_SOURCES) {
    throw new GreenroomError("too_large", {
      message: `Nothing can come from more than ${MOST_SOURCES} messages.`,
      hint: "Split it. For a value that holds nobody's words, such as a count, pass only { room, from }.",
    });
  }
  const distinct = (part: "people" | "rooms") => [...new Set(all.flatMap((each) => each?.[part] ?? []))];
  const rooms = distinct("rooms");
  return { people: distinct("people"), sources: [...sources.values()], ...(rooms.length > 0 && { rooms }) };
}

/** For what is written again and again, and so must never reach the limit. It keeps every person, and the latest messages. */
export function carryOver(old: Provenance | undefined, own: Provenance | undefined): Provenance | undefined {
  if (!old || !own) return old ?? own;
  const spare = Math.min(MOST_SOURCES / 2, MOST_SOURCES - own.sources.length);
  return join({ ...old, sources: spare > 0 ? old.sources.slice(-spare) : [] }, own);
}

/** Its messages are in `inRoom`, unless it names a room itself. */
export function provenanceOf(origin: Origin, selfId: string, inRoom?: string): Provenance {
  const hint = "Pass a command's call, a turn, a reply, or { room, from, messageId }.";
  const {
    room,
    from,
    messageId,
    batch = [],
    line,
    ...more
  } = check(originSchema, origin, { what: "origin", hint });
  const lines = line ? [...batch, line] : batch;
  const people = [from, ...lines.map(({ from, request }) => request?.from ?? from)];
  const messageIds = [messageId, ...lines.flatMap(({ id, request }) => [id, request?.messageId])];
  const roomId = room ?? inRoom;
  const sources = messageIds.flatMap((messageId) => {
    if (messageId === undefined) return [];
    if (roomId !== undefined) return { roomId, messageId };
    throw new GreenroomError("invalid_input", { message: "The origin names a message, but no room.", hint });
  });
  return join({
    people: [
      ...(more.people ?? []),
      ...people.flatMap((each) => (each && each.id !== selfId ? each.id : [])),
    ],
    sources: [...(more.sources ?? []), ...sources],
    rooms: room === undefined ? [] : [room],
  });
}

const keys = {
  person: (characterId: string, personId: string) => storeKey("person", characterId, personId),
  room: (characterId: string, roomId: string) => storeKey("room", characterId, roomId),
  any: (characterId: string) => storeKey("rooms", characterId),
};

export const personKey = keys.person;

/** The index keys under which {@link erasableBy} finds something. */
export function keysOf(characterId: string, { people, sources, rooms = [] }: Provenance): string[] {
  const all = [
    ...people.map((personId) => keys.person(characterId, personId)),
    ...sources.map((source) => sourceKey(characterId, source)),
    ...rooms.map((roomId) => keys.room(characterId, roomId)),
  ];
  return all.length > 0 ? [...all, keys.any(characterId)] : [];
}

const PAGE = 100;

/** Gives `erase` the keys of what each erasure takes, a page at a time. */
export function erasableBy(characterId: string, erase: (keys: readonly string[]) => Promise<void>): Erasable {
  async function inPages(all: readonly string[]): Promise<void> {
    for (let first = 0; first < all.length; first += PAGE) await erase(all.slice(first, first + PAGE));
  }
  return {
    erase: (sources) => inPages(sources.map((source) => sourceKey(characterId, source))),
    erasePerson: ({ id, rooms }) =>
      inPages([
        keys.person(characterId, id),
        ...rooms.flatMap((room) => (room.isPrivate ? keys.room(characterId, room.id) : [])),
      ]),
    eraseEverything: () => erase([keys.any(characterId)]),
  };
}
