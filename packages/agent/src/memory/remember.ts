import {
  type Audience,
  audienceKeys,
  GreenroomError,
  guardAgainstErasure,
  type NewMemory,
  newShortId,
  ownWordsAudience,
  type Room,
  roomAudience,
  type Subject,
  type Versioned,
  type Write,
} from "@greenroom/core";
import { reinforce } from "../heuristics/decay.ts";
import { isSameWording } from "../heuristics/facts.ts";
import { traceWords } from "../heuristics/tracing.ts";
import { findRoom, type MemoryDeps } from "./deps.ts";
import { endingOf } from "./recall.ts";
import {
  isHearsay,
  isMemory,
  joinOrigins,
  lineOrigin,
  type MemoryRecord,
  type StoredRecord,
} from "./records.ts";
import { commitDraft, deleteRecord, findRecords, gistKey, listed, putRecord } from "./storage.ts";

const MOST_ALIKE = 100;
const RECENT_LINES = 50;

export const refuseIsolated = (room: Room): GreenroomError =>
  new GreenroomError("not_allowed", {
    message: `The room "${room.id}" is isolated, so no memory goes into or out of it.`,
    hint: "Keep the memory to the room in which it was heard.",
  });

/** The records with the same gist, refusals included, whoever may read them. */
export const findAlike = (deps: MemoryDeps, gist: string): Promise<Versioned<StoredRecord>[]> =>
  findRecords(deps, [listed.gist(gist)], MOST_ALIKE);

/** Whether `known` says the same as `next`, and is current for everyone who could read that. */
function covers(known: StoredRecord, next: MemoryRecord): known is MemoryRecord {
  if (!isMemory(known) || known.type !== next.type || endingOf(known, next.audience)) return false;
  if (isHearsay(known) && !isHearsay(next)) return false;
  return next.audience.every((key) => known.audience.includes(key)) && isSameWording(known.text, next.text);
}

/** The name that they last went by in the room, or in one of theirs. */
async function withName(deps: MemoryDeps, person: string | Subject, room?: Room): Promise<Subject> {
  const { id, name } = typeof person === "string" ? { id: person, name: undefined } : person;
  if (name !== undefined) return { id, name };
  const roomId = room?.id ?? (await deps.rooms.of(id))[0];
  const lines = roomId
    ? await deps.lines.list({ room: roomId, audience: roomId, limit: RECENT_LINES, newest: true })
    : [];
  const from = lines.findLast((line) => line.from?.id === id)?.from;
  return from ? { id, name: from.name } : { id };
}

function audienceOf(
  characterId: string,
  { scope, about }: Pick<NewMemory, "scope"> & { about?: Subject },
  room: Room | undefined,
  ownWordsOf?: string,
): Audience {
  if (room?.isolated && scope) throw refuseIsolated(room);
  if (scope === "workspace") return [audienceKeys.workspace];
  if (scope) return [audienceKeys.character(characterId)];
  if (!room)
    return [about ? audienceKeys.person(characterId, about.id) : audienceKeys.character(characterId)];
  return ownWordsOf ? ownWordsAudience(characterId, room, ownWordsOf) : roomAudience(characterId, room);
}

/**
 * What a memory that is worded after one message rests on: that, and the lines of others whose words it has.
 * They must still be there when it is stored, or nothing would ever erase it.
 */
async function readSource(deps: MemoryDeps, room: Room, messageId: string, text: string) {
  const guard = await guardAgainstErasure(deps.store, deps.self.id, room.id);
  const [line] = await deps.lines.get({ room: room.id, audience: room.id, ids: [messageId] });
  if (!line || line.erased) {
    const message = `The room "${room.id}" has no message "${messageId}".`;
    throw new GreenroomError("not_found", { message, hint: "Use an id from history.list, or give none." });
  }
  const earlier = await deps.lines.list({
    room: room.id,
    audience: room.id,
    before: line.seq,
    limit: RECENT_LINES,
    newest: true,
  });
  const lines = [line, ...traceWords(text, [line.text], earlier.toReversed())];
  const theirs = lines.filter(({ from }) => from?.id === line.from?.id).map((each) => each.text);
  const hasOtherWords = traceWords(text, theirs, [{ text }]).length > 0;
  return { guard, hasOtherWords, origins: lines.map((each) => lineOrigin(room.id, each)) };
}

/** The record for something that the host or a worker adds, and the conditions for storing it. */
export async function draftMemory(
  deps: MemoryDeps,
  given: NewMemory,
): Promise<{ record: MemoryRecord; guards: Write[] }> {
  const { text, messageId, kind, slot } = given;
  const characterId = deps.self.id;
  const room = given.room === undefined ? undefined : await findRoom(deps, given.room);
  const about = given.about === undefined ? undefined : await withName(deps, given.about, room);
  const from = given.from === undefined ? undefined : await withName(deps, given.from, room);
  const source = room && messageId !== undefined ? await readSource(deps, room, messageId, text) : undefined;
  const isOwnWord =
    from?.id === about?.id && !room?.unknown && (!source?.hasOtherWords || room?.person === about?.id);
  const at = deps.clock.now();
  const record: MemoryRecord = {
    id: newShortId(),
    type: about ? "fact" : "note",
    characterId,
    roomId: room?.id,
    audience: audienceOf(characterId, { scope: given.scope, about }, room, isOwnWord ? about?.id : undefined),
    ...joinOrigins([
      ...(source?.origins ?? []),
      { sources: [], people: [about, from].flatMap((person) => person?.id ?? []) },
    ]),
    statedIn: messageId === undefined ? [] : [messageId],
    gist: gistKey(characterId, about?.id ?? "", text),
    text,
    about,
    from,
    kind,
    slot,
    at,
    heldAt: at,
    strength: 1,
  };
  return { record, guards: source ? [source.guard] : [] };
}

export const remember = (deps: MemoryDeps, given: NewMemory): Promise<MemoryRecord> =>
  commitDraft(deps, async () => {
    const { record, guards } = await draftMemory(deps, given);
    const alike = await findAlike(deps, record.gist);
    for (const { value, version } of alike) {
      if (!covers(value, record)) continue;
      const result = reinforce(value, record.at);
      return { result, writes: putRecord(result, version) };
    }
    // Whoever asks for it by name wants it back.
    const refusals = alike.filter(({ value }) => value.type === "refusal").flatMap(deleteRecord);
    return { result: record, writes: [...guards, ...refusals, ...putRecord(record, 0)] };
  });
