import {
  blanked,
  defineCollection,
  type ErasedPerson,
  type Line,
  type LogRange,
  storeKey,
  type Write,
} from "@greenroom/core";
import { fingerprint } from "../fingerprint.ts";
import type { MemoryDeps } from "./deps.ts";
import { commitDraft, markRemoval } from "./storage.ts";

/** When a person was last forgotten, and the last line then of each room that they had spoken in. */
interface Forgetting {
  readonly at: number;
  readonly heads: readonly (readonly [roomId: string, seq: number])[];
}

const forgettings = defineCollection<Forgetting>("forgettings");
/** For each room, the places of others' lines that spoke of someone who was then forgotten. */
const withheld = defineCollection<readonly number[]>("withheld-lines");
/** Changes whenever a person is forgotten or a fact about them is deleted. The id "" stands for knowledge. */
const withdrawals = defineCollection<null>("withdrawals");

const forgettingId = ({ self }: MemoryDeps, personId: string) => storeKey(self.id, fingerprint(personId));

export const markWithdrawal = (deps: MemoryDeps, personId: string): Write =>
  withdrawals.put(forgettingId(deps, personId), null);

/** Conditions that fail once one of these people is forgotten, or a fact about them or any knowledge is deleted. */
export async function guardAgainstWithdrawal(
  deps: MemoryDeps,
  personIds: readonly string[],
): Promise<Write[]> {
  const ids = ["", ...personIds].map((personId) => forgettingId(deps, personId));
  const found = await withdrawals.getMany(deps.store, ids);
  return ids.map((id, at) => withdrawals.check(id, found[at]?.version ?? 0));
}

const withhold = (deps: MemoryDeps, roomId: string, seqs: readonly number[]): Promise<void> =>
  commitDraft(deps, async () => {
    const id = storeKey(deps.self.id, roomId);
    const { value = [], version = 0 } = (await withheld.get(deps.store, id)) ?? {};
    return { result: undefined, writes: [withheld.put(id, [...new Set([...value, ...seqs])], version)] };
  });

/** Keeps learning from making anything of this person out of the lines that stay. */
export async function markForgotten(deps: MemoryDeps, { id, at, rooms }: ErasedPerson): Promise<void> {
  for (const { id: roomId, mentions } of rooms)
    if (mentions.length > 0) await withhold(deps, roomId, mentions);
  const earlier = (await forgettings.get(deps.store, forgettingId(deps, id)))?.value.heads ?? [];
  const heads = [...new Map([...earlier, ...rooms.map((room) => [room.id, room.head] as const)])];
  await deps.store.commit([
    markRemoval(deps),
    markWithdrawal(deps, id),
    forgettings.put(forgettingId(deps, id), { at, heads }),
  ]);
}

const readWithheld = async ({ store, self }: MemoryDeps, roomId: string): Promise<Set<number>> =>
  new Set((await withheld.get(store, storeKey(self.id, roomId)))?.value);

/** Lines as learning sees them: those that are withheld look erased. */
export async function readLearnable(deps: MemoryDeps, roomId: string, range: LogRange): Promise<Line[]> {
  const [lines, seqs] = await Promise.all([
    deps.lines.list({ room: roomId, audience: roomId, ...range }),
    readWithheld(deps, roomId),
  ]);
  return lines.map((line) => (line.unlearnable || seqs.has(line.seq) ? blanked(line) : line));
}

/** Gives a test of whether a line of this room is from before one of these people was forgotten. */
export async function readForgettings(deps: MemoryDeps, roomId: string, personIds: readonly string[]) {
  const found = await forgettings.getMany(
    deps.store,
    personIds.map((personId) => forgettingId(deps, personId)),
  );
  return (line: Line, personId: string): boolean => {
    const when = found[personIds.indexOf(personId)]?.value;
    if (!when) return false;
    // Within the very millisecond, a line of their own that is still there must have come after.
    const isEarlier = line.at < when.at || (line.at === when.at && line.from?.id !== personId);
    return isEarlier || when.heads.some(([id, head]) => id === roomId && line.seq <= head);
  };
}
