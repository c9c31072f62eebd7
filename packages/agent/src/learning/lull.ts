import type { Line, RoomStatus } from "@greenroom/core";
import { pointsTo } from "../heuristics/repeats.ts";
import type { LearningDeps } from "./options.ts";

/**
 * When a room's `unread` lines stop waiting for a full batch, if it is quiet from `quietAt` on. What was merely
 * overheard in a group is read only so often, or a slow room would cost a call for every line.
 */
export async function lullAt(
  deps: LearningDeps,
  { room, head }: RoomStatus,
  unread: number,
  quietAt: number,
): Promise<number> {
  const { self, clock, batchLines, idleMs, overheardMs } = deps;
  if (clock.now() < quietAt || room.kind !== "group" || unread <= 0 || unread >= batchLines) return quietAt;
  const read = head - unread;
  const lines = await deps.lines.list({
    room: room.id,
    audience: room.id,
    after: Math.max(0, read - 1),
    limit: unread + 1,
  });
  const lastRead = lines.find(({ seq }) => seq === read);
  const involvesCharacter = (line: Line) =>
    line.from?.id === self.id || pointsTo(line, { personId: self.id, names: self.names });
  if (!lastRead || lines.some((line) => line.seq > read && involvesCharacter(line))) return quietAt;
  return Math.max(quietAt, Math.min(quietAt, lastRead.at + idleMs) + overheardMs);
}
