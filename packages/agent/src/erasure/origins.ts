// Jobs, notices and the character's own sayings that were given an origin, and so are erased with it.
import {
  type Erasable,
  type Job,
  type Jobs,
  type Line,
  newId,
  type Origin,
  type Source,
  type Store,
} from "@greenroom/core";
import type { JobRunner } from "../jobs/index.ts";
import { jobIdOf, jobRecords } from "../jobs/record.ts";
import { carryOver, erasableBy, provenanceOf } from "../provenance.ts";
import { roomKeys } from "../rooms/stored/room-state.ts";
import type { Purges } from "./purges.ts";
import { tiedLineId, tiedLines } from "./tied-lines.ts";

interface OriginDeps {
  readonly store: Store;
  readonly characterId: string;
  readonly jobs: JobRunner;
  readonly purges: Purges;
  /** Has the lines that are due erased, whether or not an erasure is under way. */
  eraseDueSoon(): Promise<void>;
}

export function createOrigins({ store, characterId, jobs, purges, eraseDueSoon }: OriginDeps) {
  async function isAnyErased(sources: readonly Source[]): Promise<boolean> {
    for (const [roomId, some] of Map.groupBy(sources, (source) => source.roomId)) {
      const ids = some.map(({ messageId }) => messageId);
      const found = await store.logs.byId(roomKeys.lines(characterId, roomId), ids);
      if (found.some(({ value }) => (value as Line).erased)) return true;
    }
    return false;
  }

  // An erasure blanks a message and then looks for what came of it. These store and then look at the message.
  // So when the two overlap, at least one of them sees the other.
  const startJob: Jobs["start"] = async (job, input, options) => {
    if (!options?.origin) return jobs.start(job, input, options);
    const { sources } = provenanceOf(options.origin, characterId);
    const { key = newId(), dueAt = 0 } = options;
    const { name } = job;
    const id = jobIdOf({ namespace: characterId, name, key });
    const cancelled: Job = { id, name, key, status: "cancelled", dueAt, attempts: 0 };
    if (await isAnyErased(sources)) return cancelled;
    const started = await jobs.start(job, input, { ...options, key });
    if (!(await isAnyErased(sources))) return started;
    await jobs.erase(id);
    await purges.soon();
    return cancelled;
  };

  /** Calls `write` to store the line. Undefined, with no call, if a message of its origin has been erased. */
  async function tieLine<Result>(
    line: Source,
    given: Origin | null | undefined,
    write: () => Promise<Result>,
  ): Promise<Result | undefined> {
    if (!given) return write();
    const own = provenanceOf(given, characterId, line.roomId);
    if (await isAnyErased(own.sources)) return undefined;
    const id = tiedLineId(characterId, line);
    const tie = await tiedLines.update(store, id, (old) => ({
      isDue: old?.isDue ?? false,
      characterId,
      line,
      origin: carryOver(old?.origin, own) ?? own,
    }));
    const result = await write();
    const isOvertaken = (await tiedLines.get(store, id))?.value.isDue !== false;
    if (isOvertaken || (await isAnyErased(own.sources))) {
      await store.commit([tiedLines.put(id, { ...tie, isDue: true })]);
      await eraseDueSoon();
    }
    return result;
  }

  // This runs while a room erases, so lines are only marked here. The erasure takes them once it has left the room.
  const erasable: Erasable = erasableBy(characterId, async (keys) => {
    for await (const { id } of jobRecords.scan(store, { keys })) await jobs.erase(id);
    let isAnyDue = false;
    for await (const { id, value } of tiedLines.scan(store, { keys })) {
      await store.commit([tiedLines.put(id, { ...value, isDue: true })]);
      isAnyDue = true;
    }
    if (isAnyDue) await eraseDueSoon();
  });
  return { startJob, tieLine, erasable };
}

export type Origins = ReturnType<typeof createOrigins>;
