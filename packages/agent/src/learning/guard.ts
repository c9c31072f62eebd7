import { guardAgainstErasure, type Line, type Write } from "@greenroom/core";
import type { MemoryDeps } from "../memory/deps.ts";
import type { Origin } from "../memory/records.ts";
import { records } from "../memory/storage.ts";

/**
 * Commits what a step has learned, unless a line or a memory that its model was shown has been erased or changed since.
 * It looks after the call, so no other erasure wastes that. `commit` adds its guards to the step's writes.
 */
export async function commitUnlessErased(
  { store, self, lines }: MemoryDeps,
  { origin: { sources, basedOn = [] }, lines: shown = [] }: { origin: Origin; lines?: readonly Line[] },
  commit: (guards: readonly Write[]) => Promise<boolean>,
): Promise<boolean> {
  const isGone = ({ id, text, erased }: Line) =>
    erased || shown.some((line) => line.id === id && line.text !== text);
  for (let tried = ""; ; ) {
    const guards: Write[] = [];
    for (const [roomId, some] of Map.groupBy(sources, (source) => source.roomId)) {
      guards.push(await guardAgainstErasure(store, self.id, roomId));
      const ids = some.map(({ messageId }) => messageId);
      if ((await lines.get({ room: roomId, audience: roomId, ids })).some(isGone)) return false;
    }
    for (const found of await records.getMany(store, basedOn)) {
      if (!found) return false;
      guards.push(records.check(found.id, found.version));
    }
    // With the same guards as last time, it was one of the step's own writes that failed.
    if (JSON.stringify(guards) === tried) return false;
    if (await commit(guards)) return true;
    tried = JSON.stringify(guards);
  }
}
