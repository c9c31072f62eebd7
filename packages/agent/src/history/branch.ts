import {
  attachedFiles,
  blanked,
  CONFLICT,
  GreenroomError,
  LIMITS,
  type Line,
  type LineAttachment,
  type RoomFile,
  type RoomFiles,
  retryOnConflict,
  storeKey,
  uniqueById,
  type Write,
} from "@greenroom/core";
import type { OpenRoom } from "../rooms/open-room.ts";
import type { Rooms } from "../rooms/rooms.ts";
import { noteBranch } from "../rooms/stored/branches.ts";
import type { RoomDraft } from "../rooms/stored/room-draft.ts";
import { type RoomState, speakers } from "../rooms/stored/room-state.ts";
import { takesOf } from "../rooms/stored/takes.ts";
import { fileCost } from "../spending/allowance.ts";
import { copyEffectLogs } from "../supervisor/runs/copy-effects.ts";
import { messageById } from "./revise.ts";

const PAGE = 500;

export interface BranchServices {
  /** A condition that fails once an erasure begins. Undefined while one is under way. */
  guardAgainstErasures(): Promise<Write | undefined>;
  files(roomId: string): RoomFiles;
  /** What else the new room takes over, to commit with it. */
  branchWrites(from: string, to: string): Promise<Write[]>;
  /** Has the character read a room's lines, if it learns at all. */
  learn(roomId: string): Promise<unknown>;
}

/** Copies of a room's files, by the id of the original. */
type Copies = Map<string, RoomFile>;

async function readUpTo({ log }: OpenRoom, upTo: number): Promise<Line[]> {
  if (upTo > LIMITS.copiedLines) {
    throw new GreenroomError("too_large", {
      message: `A branch holds at most ${LIMITS.copiedLines} lines, and this one would have ${upTo}.`,
      hint: "Branch at an earlier message.",
    });
  }
  const lines: Line[] = [];
  for (let after = 0; after < upTo; after += PAGE)
    lines.push(...(await log.range({ after, limit: Math.min(PAGE, upTo - after) })));
  return lines;
}

/** A file belongs to one room, so the branch gets its own, to be erased with its copy of the same message. */
async function copyFiles(lines: readonly Line[], from: RoomFiles, to: RoomFiles, copies: Copies) {
  for (const line of lines)
    for (const file of takesOf(line).flatMap(attachedFiles)) {
      if (copies.has(file.id)) continue;
      try {
        const messageId = (await from.messageOf(file.id)) ?? line.id;
        copies.set(file.id, await to.save({ ...file, bytes: await from.read(file.id), messageId }));
      } catch (error) {
        // The original was removed, and the copy of its line does without it too.
        if (!(error instanceof GreenroomError && error.code === "not_found")) throw error;
      }
    }
}

function copyOf(line: Line, upTo: number, copies: Copies): Line {
  if (line.erased) return (line.movedTo ?? 0) > upTo ? blanked(line) : line;
  const own = (attachments?: readonly LineAttachment[]) =>
    attachments?.flatMap((file): LineAttachment | [] => {
      const copy = "id" in file ? copies.get(file.id) : file;
      return copy ? { ...file, ...copy } : [];
    });
  return {
    ...line,
    sentAs: undefined,
    heard: undefined,
    attachments: own(line.attachments),
    otherTakes: line.otherTakes?.map((take) => ({ ...take, attachments: own(take.attachments) })),
  };
}

/** Every line keeps its place, erased ones too, because lines refer to each other by place. */
function fill(draft: RoomDraft, source: RoomState, lines: readonly Line[]): void {
  const { state } = draft;
  const { characterId, room } = state;
  if (state.head > 0) {
    throw new GreenroomError("conflict", {
      message: `The room "${room.id}" exists already.`,
      hint: "Branch to an id that has not been used.",
    });
  }
  const { hasSpeaker, privateTo, privateUntil, members } = source;
  Object.assign(state, {
    room: { ...source.room, id: room.id },
    hasSpeaker,
    privateTo,
    privateUntil,
    members,
  });
  draft.appendCopies(lines);
  for (const personId of new Set([source.room.person, ...lines.map(({ from }) => from?.id)]))
    if (personId !== undefined && personId !== characterId)
      draft.writes.push(
        speakers.put(storeKey(characterId, personId, room.id), { characterId, personId, roomId: room.id }),
      );
}

/** A copy's words are learned like the original's. Its files, other takes and lorebooks only take up room. */
function costOf(lines: readonly Line[], story: readonly Write[]) {
  const files = uniqueById(lines.flatMap(takesOf).flatMap(attachedFiles));
  return {
    characters: lines.reduce((sum, { text }) => sum + text.length, 0),
    fileBytes: files.reduce((sum, { size }) => sum + fileCost(size), JSON.stringify([lines, story]).length),
  };
}

const erasing = () =>
  new GreenroomError("conflict", {
    message: "An erasure is under way, and a copy made now could keep what it erases.",
    hint: "Try again in a few seconds.",
  });

/** Copies a room up to and with one message, in one commit. */
export async function branch(
  rooms: Rooms,
  source: OpenRoom,
  { at, to, payer }: { at: string; to: string; payer?: string },
  services: BranchServices,
): Promise<void> {
  const { store, self } = source.services;
  const from = source.log.roomId;
  const copies: Copies = new Map();
  let paying: Promise<void> | undefined;

  async function attempt() {
    const guard = await services.guardAgainstErasures();
    if (!guard) throw erasing();
    const { seq: upTo } = await messageById(source, at);
    const state = (await source.log.refresh()) as RoomState;
    const lines = await readUpTo(source, upTo);
    const story = await services.branchWrites(from, to);
    if (payer !== undefined) {
      const charge = { person: payer, room: state.room, ...costOf(lines, story) };
      paying ??= source.services.strangers?.charge(charge, { spend: true });
      await paying;
    }
    await copyFiles(lines, services.files(from), services.files(to), copies);
    const asked = lines.flatMap((line) => (line.from && line.from.id !== self.id ? line.id : []));
    const writes = [
      guard,
      noteBranch({ characterId: self.id, from, to, upTo }),
      ...(await copyEffectLogs(store, self.id, { from, to, messageIds: asked, files: copies })),
      ...story,
    ];
    const write = (draft: RoomDraft) => {
      // The guard may be what failed, so everything is read again.
      if (draft.retried && draft.state.head === 0) throw CONFLICT;
      const copied = lines.map((line) => copyOf(line, upTo, copies));
      fill(draft, state, copied);
      draft.writes.push(...writes);
      return state.room;
    };
    return rooms.use(to, ({ log }) => log.update(write, { create: { ...state.room, id: to } }));
  }

  const again = (error: unknown) => (error === CONFLICT ? CONFLICT : Promise.reject(error));
  const room = await retryOnConflict("a branch", () => attempt().catch(again)).catch(async (error) => {
    for (const { id } of copies.values()) await services.files(to).remove(id);
    throw error;
  });
  // Nothing that was learned in the original can reach an isolated room.
  if (room.isolated) await services.learn(to);
}
