import { defineCollection, type Line, type LogRange, storeKey } from "@greenroom/core";
import { fingerprint } from "../prompt/fingerprint.ts";
import { blanked } from "../rooms/stored/tombstone.ts";
import { commitDraft, markRemoval } from "./shelf.ts";
import { type MemorySite, readLines } from "./site.ts";

/** When a person was last forgotten. Where lines are dated that late or later, the room's last line tells instead. */
export interface Forgetting {
  readonly at: number;
  readonly heads: readonly (readonly [roomId: string, seq: number])[];
}

const forgettings = defineCollection<Forgetting>("forgettings");
/** For each room, the places of others' lines that spoke of someone who was then forgotten. */
const withheld = defineCollection<readonly number[]>("withheld-lines");

const forgettingId = ({ self }: MemorySite, personId: string) => storeKey(self.id, fingerprint(personId));

export async function markForgotten(site: MemorySite, personId: string, when: Forgetting): Promise<void> {
  await site.store.commit([markRemoval(site), forgettings.put(forgettingId(site, personId), when)]);
}

export const withhold = (site: MemorySite, roomId: string, seqs: readonly number[]): Promise<void> =>
  commitDraft(site, async () => {
    const id = storeKey(site.self.id, roomId);
    const { value = [], version = 0 } = (await withheld.get(site.store, id)) ?? {};
    const put = withheld.put(id, [...new Set([...value, ...seqs])], version);
    return { result: undefined, writes: [markRemoval(site), put] };
  });

/** Lines as learning sees them: those that are withheld look erased. */
export async function readLearnable(site: MemorySite, roomId: string, range: LogRange): Promise<Line[]> {
  const [lines, found] = await Promise.all([
    readLines(site, roomId, range),
    withheld.get(site.store, storeKey(site.self.id, roomId)),
  ]);
  const seqs = new Set(found?.value);
  return lines.map((line) => (seqs.has(line.seq) ? blanked(line) : line));
}

/** Gives a test of whether a line of this room is from before one of these people was forgotten. */
export async function readForgettings(site: MemorySite, roomId: string, personIds: readonly string[]) {
  const found = await forgettings.getMany(
    site.store,
    personIds.map((personId) => forgettingId(site, personId)),
  );
  return (line: Line, personId: string): boolean => {
    const when = found[personIds.indexOf(personId)]?.value;
    if (!when) return false;
    return line.at < when.at || when.heads.some(([id, head]) => id === roomId && line.seq <= head);
  };
}
