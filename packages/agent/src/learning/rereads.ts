import { defineCollection, type Source, sourceKey, storeKey } from "@greenroom/core";
import type { MemoryDeps } from "../memory/deps.ts";
import { isMemory } from "../memory/records.ts";
import { findAll } from "../memory/storage.ts";
import type { Backlog, Range, Reread } from "./backlog.ts";

// A line that changes takes with it all that was learned from it, such as an episode of thirty lines. Those are read again.

const rereads = defineCollection<readonly Reread[]>("rereads");

export const readRereads = async ({ store, self }: MemoryDeps, roomId: string): Promise<readonly Reread[]> =>
  (await rereads.get(store, storeKey(self.id, roomId)))?.value ?? [];

/** These lines, and those behind every memory that will go with them. */
async function rangesBehind(deps: MemoryDeps, room: string, sources: readonly Source[]): Promise<Range[]> {
  const keys = sources.map((source) => sourceKey(deps.self.id, source));
  const memories = (await findAll(deps, keys, isMemory)).flatMap(({ value }) =>
    isMemory(value) && value.roomId === room ? value : [],
  );
  const ids = [
    ...sources.map(({ messageId }) => messageId),
    ...memories.flatMap(({ covers, statedIn, sources }) =>
      covers ? [] : (statedIn ?? sources.map(({ messageId }) => messageId)),
    ),
  ];
  const lines = await deps.lines.get({ room, audience: room, ids: [...new Set(ids)] });
  return [
    ...memories.flatMap(({ covers }) => (covers ? [covers] : [])),
    ...lines.map(({ seq, movedTo }): Range => [seq - 1, movedTo ?? seq]),
  ];
}

/** Notes what must be read again once these lines of one room have changed. False if none of it has been read yet. */
export async function noteRereads(
  deps: MemoryDeps,
  roomId: string,
  sources: readonly Source[],
  backlog: Backlog,
) {
  const ranges = (await rangesBehind(deps, roomId, sources)).filter(([after]) => after < backlog.seq);
  if (ranges.length === 0) return false;
  const taken = backlog.reread ?? 0;
  await rereads.update(deps.store, storeKey(deps.self.id, roomId), (known = []) => [
    ...known.filter(({ number }) => number > taken),
    { number: (known.at(-1)?.number ?? 0) + 1, ranges },
  ]);
  return true;
}
