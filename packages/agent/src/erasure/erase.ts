import {
  createPause,
  defineCollection,
  defineJob,
  type Erasable,
  type ErasedPerson,
  type Eraser,
  type Jobs,
  LEASE_MS,
  type Line,
  newId,
  type Pause,
  storeKey,
  type Write,
} from "@greenroom/core";
import * as z from "zod";
import type { Rooms } from "../rooms/rooms.ts";
import { dropVariables } from "../rooms/stored/card-variables.ts";
import { dropTakes, dropThoughts } from "../rooms/stored/erasure.ts";
import { roomKeys, speakers } from "../rooms/stored/room-state.ts";
import { type Plan, Planner, type PlannerDeps, type Target } from "./plan.ts";
import type { Purges } from "./purges.ts";
import type { RoomPlan } from "./room-findings.ts";
import { pagesOf, RoomReader } from "./room-reader.ts";
import { dueKey, tiedLines } from "./tied-lines.ts";

/** Lines are erased this many to a commit, so that no other room waits long for the store. */
const PAGE = 10;

/** An erasure that has begun. Once it has its plan, it no longer needs the words that it erases. */
interface Unfinished {
  readonly characterId: string;
  readonly target: Target;
  readonly startedAt: number;
  readonly plan?: Plan;
}

const unfinished = defineCollection<Unfinished>("erasures", ({ characterId, startedAt }) => [
  { key: storeKey(characterId), order: startedAt },
]);

/** Changes whenever one of a character's erasures begins. */
const beginnings = defineCollection<null>("erasure-beginnings");

export interface ErasureDeps {
  readonly rooms: Rooms;
  readonly services: PlannerDeps["services"] & { readonly purges: Purges };
  readonly jobs: Jobs;
  /** All that keeps something of messages or people. Their `erase` is called by the room, through its `erasers`. */
  readonly parts: readonly Erasable[];
  /** Blanks the work that messages asked for, and leaves the messages. */
  readonly eraseWork: Eraser;
  /** Takes a person's id out of the usage ledger, or with no person every id. */
  eraseUsage(person?: ErasedPerson): Promise<void>;
}

async function eraseInRoom({ rooms, services, eraseWork }: ErasureDeps, plan: RoomPlan, pause: Pause) {
  const { roomId, seqs, range: [after, upTo] = [0, 0] } = plan;
  await eraseWork(plan.work.map((messageId) => ({ roomId, messageId })));
  return rooms.use(roomId, async (room) => {
    let count = 0;
    for (let first = after + 1; first <= upTo; first += PAGE) {
      count += await room.erase(
        Array.from({ length: Math.min(PAGE, upTo - first + 1) }, (_, at) => first + at),
      );
      await pause();
    }
    for (const page of pagesOf(seqs, PAGE)) {
      await dropVariables(room.log, page);
      count += await room.erase(page);
      await pause();
    }
    for (const page of pagesOf(plan.takes ?? [], PAGE))
      count += await room.erase(await dropTakes(room.log, page));

    // A turn that commits from here on sees for itself what was erased, so these are all the thoughts.
    const state = await room.log.refresh();
    const thoughts = new Set(plan.thoughts);
    const reader = state && new RoomReader(services.store, state, pause);
    for await (const { seq, turn } of reader?.following(
      upTo > 0 ? [...seqs, upTo] : seqs,
      room.log.recentLines,
    ) ?? [])
      if (turn?.decision) thoughts.add(seq);
    for (const page of pagesOf([...thoughts], PAGE)) await dropThoughts(room.log, page).then(() => pause());
    // Older lines move up to take the erased ones' place in the cache.
    if (count > 0) await room.log.reload();
    return { count, head: state?.head ?? 0 };
  });
}

/** Unless they have just spoken again, the room is no longer one of theirs. */
const leaveRoom = ({ rooms, services }: ErasureDeps, roomId: string, personId: string) =>
  rooms.use(roomId, ({ log }) =>
    log.update(({ lines, writes }) => {
      if (!lines.some(({ from }) => from?.id === personId))
        writes.push(speakers.delete(storeKey(services.self.id, personId, roomId)));
    }),
  );

async function carryOut(deps: ErasureDeps, id: string, erasure: Unfinished): Promise<number> {
  const { store, self, purges } = deps.services;
  const { target } = erasure;
  const pause = createPause();
  const planner = new Planner({ ...deps, pause });
  const plan = erasure.plan ?? (await planner.plan(target));
  // Only the first plan is whole, so only that is stored. The first commit that erases something syncs it.
  await store.commit([unfinished.put(id, { ...erasure, plan }, 1)], { sync: false });

  const { person } = plan;
  if (person) for (const part of deps.parts) await part.erasePerson?.(person, self.id);
  let total = 0;
  for (const room of plan.rooms) {
    const { count, head } = await eraseInRoom(deps, room, pause);
    const late = await planner.since(room.roomId, head);
    total += count;
    if (late && late.seqs.length + late.thoughts.length + (late.takes?.length ?? 0) > 0)
      total += (await eraseInRoom(deps, late, pause)).count;
  }
  if (person) for (const room of person.rooms) await leaveRoom(deps, room.id, person.id);
  if ("everything" in target) for (const part of deps.parts) await part.eraseEverything?.(self.id);
  // After the rooms, since until then a turn's commit may add to the ledger.
  if (person || "everything" in target) await deps.eraseUsage(person);
  if (plan.rooms.length > 0 || !("roomId" in target)) await purges.soon();
  await store.commit([unfinished.delete(id)], { sync: false });
  return total;
}

/**
 * The one routine that erases, whoever asks. It plans while the words are still there, stores the plan, and then
 * carries it out. What a crash or a failure leaves unfinished, its job takes up in any process.
 */
export function createErasure(getDeps: () => ErasureDeps) {
  const running = new Map<string, Promise<number>>();
  function run(id: string, erasure: Unfinished): Promise<number> {
    const done = carryOut(getDeps(), id, erasure).finally(() => running.delete(id));
    running.set(id, done);
    return done;
  }

  const job = defineJob({
    name: "erase",
    afterRestore: "continue",
    input: z.null(),
    attempts: 10,
    async run() {
      const { store, self, clock } = getDeps().services;
      let isAnyLeft = false;
      for await (const { id, value } of unfinished.scan(store, { keys: [storeKey(self.id)] })) {
        // A young one is probably under way in another process. Doing it twice would only waste time.
        if (running.has(id) || Math.abs(clock.now() - value.startedAt) < LEASE_MS) isAnyLeft = true;
        else await run(id, value);
      }
      await eraseDue();
      return isAnyLeft ? { againAt: clock.now() + LEASE_MS } : undefined;
    },
  });

  /** On a fixed grid, so that a stream of erasures cannot keep putting the job off. */
  async function startJob(): Promise<void> {
    const { services, jobs } = getDeps();
    const dueAt = (Math.floor(services.clock.now() / LEASE_MS) + 1) * LEASE_MS;
    await jobs.start(job, null, { key: "unfinished", dueAt, sync: false });
  }

  async function begin(target: Target): Promise<number> {
    const { store, self, clock } = getDeps().services;
    const id = newId();
    const erasure = { characterId: self.id, target, startedAt: clock.now() };
    await store.commit([unfinished.put(id, erasure), beginnings.put(self.id, null)], { sync: false });
    await startJob();
    return run(id, erasure);
  }

  /** Erases the lines whose origin has been erased, and then any that were tied to those. */
  async function eraseDue(): Promise<number> {
    const { store, self, purges } = getDeps().services;
    for (let count = 0; ; ) {
      const [due] = await tiedLines.find(store, { keys: [dueKey(self.id)], limit: 1 });
      if (!due) return count;
      const { roomId, messageId } = due.value.line;
      const [entry] = await store.logs.byId(roomKeys.lines(self.id, roomId), [messageId]);
      if (entry) count += await begin({ roomId, seq: (entry.value as Line).seq, withAnswers: true });
      await store.commit([tiedLines.delete(due.id, due.version)], { sync: false });
      await purges.soon();
    }
  }

  /** Resolves to the number of lines erased. Their bytes go with the next purge. */
  const erase = async (target: Target): Promise<number> => (await begin(target)) + (await eraseDue());

  /** For copying lines, which a plan made earlier would miss: a condition that fails once an erasure begins. Undefined if one has. */
  async function guard(): Promise<Write | undefined> {
    const { store, self } = getDeps().services;
    await Promise.allSettled(running.values());
    const version = (await beginnings.get(store, self.id))?.version ?? 0;
    const open = await unfinished.find(store, { keys: [storeKey(self.id)], limit: 1 });
    return open.length === 0 ? beginnings.check(self.id, version) : undefined;
  }

  async function findTied(roomId: string, seq: number): Promise<readonly number[]> {
    const { rooms } = await new Planner({ ...getDeps(), pause: createPause() }).plan({ roomId, seq });
    const { seqs = [], takes = [] } = rooms.find((room) => room.roomId === roomId) ?? {};
    return [...seqs, ...takes.map(([place]) => place)].filter((place) => place !== seq);
  }
  return { job, erase, guard, startJob, findTied };
}

export type Erase = ReturnType<typeof createErasure>["erase"];
