import { GreenroomError, type Line } from "@greenroom/core";
import type { OpenRoom } from "../rooms/open-room.ts";
import { finishErasure } from "../rooms/stored/erasure.ts";
import { asTake, latestOf, reviseInDraft, takesOf, withTake } from "../rooms/stored/takes.ts";

/** The line with this id, erased or not. The id of an earlier take stands for its reply. */
export async function lineById({ log }: OpenRoom, id: string): Promise<Line> {
  const line = await latestOf(log, (await log.byId([id]))[0]);
  if (line) return line;
  throw noSuchMessage(log.roomId, id);
}

const noSuchMessage = (roomId: string, id: string) =>
  new GreenroomError("not_found", {
    message: `The room "${roomId}" has no message "${id}".`,
    hint: "Use an id from history.list.",
  });

/** The message or notice with this id, which must not have been erased. */
export async function messageById(room: OpenRoom, id: string): Promise<Line> {
  const line = await lineById(room, id);
  if (!line.erased && (line.kind === "message" || line.kind === "notice")) return line;
  throw noSuchMessage(room.log.roomId, id);
}

/** Changes a message in its place, and resolves once what was derived from its former words is gone. */
async function revise(room: OpenRoom, id: string, change: (line: Line) => Line): Promise<Line> {
  const { log, services } = room;
  if (!(await log.refresh())) throw noSuchMessage(log.roomId, id);
  const revised = await log.update(async (draft) => {
    const line = await messageById(room, id);
    const changed = change(line);
    if (changed !== line) reviseInDraft(draft, changed, services.clock.now());
    return changed;
  });
  await finishErasure(log, services);
  return revised;
}

export const chooseTake = (room: OpenRoom, id: string, take: number): Promise<Line> =>
  revise(room, id, (line) => {
    const takes = takesOf(line);
    if (take < takes.length) return take === (line.take ?? 0) ? line : withTake(line, takes, take);
    throw new GreenroomError("not_found", {
      message: `The message "${id}" has ${takes.length} take(s), so there is no take ${take}.`,
      hint: "Count from 0, as in history.takes.",
    });
  });

/** What follows an edit stays. So repeats are marked while the old words are known, to go if the message ever does. */
async function markRepeats({ log, services }: OpenRoom, { id, seq }: Line): Promise<void> {
  const places = await services.findTied(log.roomId, seq);
  if (places.length === 0) return;
  await log.update(async (draft) => {
    for (const { repeats = [], ...line } of await log.bySeq([...new Set(places)]))
      if (line.request?.messageId !== id && !repeats.includes(id))
        draft.replace({ ...line, repeats: [...repeats, id] });
  });
}

export async function editLine(room: OpenRoom, id: string, text: string): Promise<Line> {
  const { log, services } = room;
  const old = (await log.refresh()) && (await messageById(room, id));
  if (old && old.text !== text && old.from?.id !== services.self.id) await markRepeats(room, old);
  return revise(room, id, (line) => {
    if (text === line.text) return line;
    const position = line.take ?? 0;
    const edited = { ...asTake(line), text, interrupted: undefined, truncated: undefined };
    return withTake(line, takesOf(line).with(position, edited), position);
  });
}
