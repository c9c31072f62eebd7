import {
  check,
  idSchema,
  LIMITS,
  type Line,
  type LogRange,
  messageTextSchema,
  type Take,
} from "@greenroom/core";
import * as z from "zod";
import type { Erase } from "../erasure/erase.ts";
import type { Purges } from "../erasure/purges.ts";
import { pageSize, type RoomId, roomIdSchema } from "../queries.ts";
import type { OpenRoom } from "../rooms/open-room.ts";
import type { Rooms } from "../rooms/rooms.ts";
import { takesOf } from "../rooms/stored/takes.ts";
import { type BranchServices, branch } from "./branch.ts";
import { type HistoryMessage, isPublic, toHistory } from "./history-message.ts";
import { chooseTake, editLine, lineById, messageById } from "./revise.ts";

/** A character's conversations, at `character.history`: list, search, change and erase a room's messages. */
export interface History {
  /**
   * The last `limit` messages (50 by default), oldest first. `before` is a message id, for the page before.
   * With `after`, a `seq`, the first ones past it instead.
   */
  list(query: { room: RoomId; limit?: number; before?: string; after?: number }): Promise<HistoryMessage[]>;
  /** Whether a message may have been erased or changed since the one with the `seq` `after` was stored. */
  hasChanged(query: { room: RoomId; after: number }): Promise<boolean>;
  /** Best first, 10 by default: what the character finds when it inspects. */
  search(query: { room: RoomId; query: string; limit?: number }): Promise<HistoryMessage[]>;
  /**
   * Erases one message, a person as `memory.forget` does, or every room's lines and files. All that was derived from
   * it goes too, with its takes, its copies in this room's branches and the replies that repeat it.
   * Resolves to the number of lines erased, once their bytes are gone.
   */
  remove(target: { room: RoomId; id: string } | { person: string } | { everything: true }): Promise<number>;
  /** Erases everything after the message `to`, or without it the room's whole history. The bytes go about a second later. */
  rewind(target: { room: RoomId; to?: string }): Promise<number>;
  /** A message's takes, oldest first. The id that any of a reply's takes had names the reply. */
  takes(target: { room: RoomId; id: string }): Promise<(Take & { chosen: boolean })[]>;
  /**
   * Makes the take at this position, counting from 0, the message's words. Memory and search follow. A promise that
   * another take made is dropped.
   */
  choose(target: { room: RoomId; id: string; take: number }): Promise<HistoryMessage>;
  /** Changes the words of anyone's message, and keeps what follows it. Memory and search follow. Nothing is sent. */
  edit(change: { room: RoomId; id: string; text: string }): Promise<HistoryMessage>;
  /**
   * Copies a room, up to and with the message `at`, to the new room `to`. Nothing that was done is done again there.
   * The branch knows nothing that the original does later. The copy counts against the limits of a `payer` who is no owner.
   */
  branch(target: { room: RoomId; at: string; to: RoomId; payer?: string }): Promise<void>;
}

const listSchema = z.strictObject({
  room: roomIdSchema,
  limit: pageSize(50),
  before: idSchema.optional(),
  after: z.int().min(0).optional(),
});
const changedSchema = z.strictObject({ room: roomIdSchema, after: z.int().min(0) });
const searchSchema = z.strictObject({ room: roomIdSchema, query: messageTextSchema, limit: pageSize(10) });
const removeSchema = z.union(
  [
    z.strictObject({ room: roomIdSchema, id: idSchema }),
    z.strictObject({ person: idSchema }),
    z.strictObject({ everything: z.literal(true) }),
  ],
  "must be one of the three targets, with ids as strings",
);
const lineSchema = z.strictObject({ room: roomIdSchema, id: idSchema });
const chooseSchema = lineSchema.extend({ take: z.int().min(0) });
const editSchema = lineSchema.extend({
  text: z
    .string()
    .max(LIMITS.replyLength)
    .regex(/\S/, "must not be blank; `remove` erases a message")
    .overwrite((text) => text.toWellFormed()),
});
const branchSchema = z.strictObject({
  room: roomIdSchema,
  at: idSchema,
  to: roomIdSchema,
  payer: idSchema.optional(),
});
const rewindSchema = z.strictObject({ room: roomIdSchema, to: idSchema.optional() });

const read = <Schema extends z.ZodType>(schema: Schema, value: unknown, method: string, shape: string) =>
  check(schema, value, { what: `argument to history.${method}`, hint: `Pass ${shape}.` });

async function firstPublic({ log }: OpenRoom, range: LogRange): Promise<Line[]> {
  const found: Line[] = [];
  let { after } = range;
  do {
    const page = await log.range({ ...range, after });
    found.push(...page.filter(isPublic));
    after = page[range.limit - 1]?.seq;
  } while (after !== undefined && found.length < range.limit);
  return found.slice(0, range.limit);
}

export interface HistoryServices extends BranchServices {
  readonly erase: Erase;
  readonly purges: Purges;
  searchLines(roomId: string, query: string, limit: number): Promise<Line[]>;
}

export function createHistory(rooms: Rooms, services: HistoryServices): History {
  const { erase, purges, searchLines } = services;
  const shown = (line: Line) => toHistory([line])[0] as HistoryMessage;
  /** Messages that were passed to `hear` or `record` before this call are stored first. */
  const inRoom = <Result>(roomId: string, work: (room: OpenRoom) => Promise<Result>) =>
    rooms.use(roomId, async (room) => {
      await room.storedUnlessInHook();
      return work(room);
    });

  async function remove(target: z.output<typeof removeSchema>): Promise<number> {
    if ("room" in target) {
      const { room: roomId, id } = target;
      return inRoom(roomId, async (room) => erase({ roomId, seq: (await lineById(room, id)).seq }));
    }
    await rooms.stored();
    return erase("person" in target ? { personId: target.person } : target);
  }

  return {
    async list(query) {
      const shape = "{ room, limit?, before?, after? }";
      const { room: roomId, limit, before, after } = read(listSchema, query, "list", shape);
      return inRoom(roomId, async (room) => {
        const end = before === undefined ? undefined : (await lineById(room, before)).seq;
        if (after === undefined) return toHistory(await room.log.last(limit, end, isPublic));
        const lines = await firstPublic(room, { after, before: end, limit });
        // A line can be read before its commit returns. Whoever is catching up must get its event first.
        await room.log.refresh();
        return toHistory(lines);
      });
    },
    async hasChanged(given) {
      const { room: roomId, after } = read(changedSchema, given, "hasChanged", "{ room, after }");
      return inRoom(roomId, async ({ log }) => ((await log.refresh())?.changedAt ?? -1) >= after);
    },
    async search(given) {
      const { room: roomId, query, limit } = read(searchSchema, given, "search", "{ room, query, limit? }");
      return inRoom(roomId, async () => toHistory(await searchLines(roomId, query, limit)));
    },
    async remove(given) {
      const target = read(removeSchema, given, "remove", "{ room, id }, { person } or { everything: true }");
      const count = await remove(target);
      await purges.ifOwed();
      return count;
    },
    async takes(given) {
      const { room: roomId, id } = read(lineSchema, given, "takes", "{ room, id }");
      const line = await inRoom(roomId, (room) => messageById(room, id));
      return takesOf(line).map((take, position) => ({ ...take, chosen: position === (line.take ?? 0) }));
    },
    async choose(given) {
      const { room: roomId, id, take } = read(chooseSchema, given, "choose", "{ room, id, take }");
      return shown(await inRoom(roomId, (room) => chooseTake(room, id, take)));
    },
    async edit(given) {
      const { room: roomId, id, text } = read(editSchema, given, "edit", "{ room, id, text }");
      return shown(await inRoom(roomId, (room) => editLine(room, id, text)));
    },
    async branch(given) {
      const { room: roomId, ...target } = read(branchSchema, given, "branch", "{ room, at, to }");
      await inRoom(roomId, (room) => branch(rooms, room, target, services));
    },
    async rewind(given) {
      const { room: roomId, to } = read(rewindSchema, given, "rewind", "{ room, to? }");
      return inRoom(roomId, async (room) => {
        const end = (await room.log.refresh())?.head ?? 0;
        const after = to === undefined ? 0 : (await lineById(room, to)).seq;
        return after === end ? 0 : erase({ roomId, range: [after, end] });
      });
    },
  };
}
