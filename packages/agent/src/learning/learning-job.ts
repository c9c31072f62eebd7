import {
  defineJob,
  GreenroomError,
  idSchema,
  type JobContext,
  type Json,
  toError,
  type Write,
} from "@greenroom/core";
import * as z from "zod";
import { backoffMs, CircuitBreaker, isTransient } from "../backoff.ts";
import { noteFailure } from "../memory/failures.ts";
import { embedLater } from "../memory/vectors.ts";
import { nextMidnight } from "../prompt/local-time.ts";
import { askModel } from "./ask.ts";
import { commitUnlessErased } from "./guard.ts";
import { lullAt } from "./lull.ts";
import type { LearningDeps } from "./options.ts";
import type { Occasion, Step, Task } from "./task.ts";

/** The waits before the second try at a step and the third, which is the last. An outage uses up none. */
const RETRY_WAITS_MS = [60_000, 10 * 60_000];
/** About a day's worth. After so many, the fault is taken to be the step's, as with one that always times out. */
const MOST_OUTAGES = 300;
const AFTER_TURN_MS = 2_000;

const learningInput = z.object({
  roomId: idSchema,
  /** The room counts as quiet from then on, and until then the job does not end. */
  until: z.number(),
  wish: z.object({ id: z.string(), upTo: z.int() }).optional(),
});
export type LearningInput = z.output<typeof learningInput>;

type Progress = {
  readonly position: Json;
  readonly failures?: number;
  /** Transient failures, which are counted apart. */
  readonly outages?: number;
  readonly retryAt?: number;
};
/** The job's cursor: how far each task has got in the room, by name. */
export type Cursors = Readonly<Record<string, Progress | undefined>>;

interface Run {
  readonly deps: LearningDeps;
  readonly occasion: Occasion;
  readonly context: JobContext;
  readonly breaker: CircuitBreaker;
}

const cursorsOf = ({ cursor }: JobContext) => (cursor ?? {}) as Cursors;

const overtaken = () =>
  new GreenroomError("conflict", {
    message: "Lines or memories were changed or erased while the model was reading them.",
    hint: "Call `memory.learn` for the room.",
  });

/** The cause may quote the lines, so it is left in the list of failures, which erasure covers. */
const givenUpOn = ({ name }: Task, roomId: string) =>
  new GreenroomError("job_failed", {
    message: `Learning gave up a step of "${name}" in the room "${roomId}".`,
    hint: "`memory.failures` says why, and `memory.learn` reads the lines again.",
  });

/** A failure is counted here and not by the runner, so that one bad batch cannot hold up those after it. */
async function takeStep({ deps, occasion, context, breaker }: Run, task: Task, step: Step<Json>) {
  const { room, signal } = occasion;
  const { position = task.start, failures = 0, outages = 0 } = cursorsOf(context)[task.name] ?? {};
  const save = (progress: Progress, writes?: readonly Write[]) =>
    context.checkpoint({ ...cursorsOf(context), [task.name]: progress }, writes);
  const { work } = step;
  if (!work) return save({ position: step.position });
  const saveLearned = (progress: Progress, writes: readonly Write[]) =>
    commitUnlessErased(deps, work, (guards) => save(progress, [...guards, ...writes]));

  const startedAt = deps.clock.now();
  try {
    const asking = { room, people: work.origin.people, failures, signal };
    const writes = await work.run((question) => askModel(deps, asking, question));
    breaker.answered(startedAt);
    if (!(await saveLearned({ position: step.position }, writes))) throw overtaken();
  } catch (thrown) {
    signal.throwIfAborted();
    // A spending limit is no fault of the step, which waits for the next day.
    if (thrown instanceof GreenroomError && thrown.code === "spending_limit")
      return save({ position, failures, retryAt: nextMidnight(deps.localTime, deps.clock.now()) });
    const error = toError(thrown, "job_failed", "Call `memory.learn` for the room.").toJSON();
    if (isTransient(error) && outages < MOST_OUTAGES) {
      const retryAt = Math.max(breaker.failed(error).until, deps.clock.now() + backoffMs(outages + 1));
      return save({ position, failures, outages: outages + 1, retryAt });
    }
    const waitMs = RETRY_WAITS_MS[failures];
    if (waitMs)
      return save({ position, failures: failures + 1, outages, retryAt: deps.clock.now() + waitMs });
    const failed = { task: task.name, roomId: room.id, messageIds: work.messageIds, error };
    const { givenUp, origin } = work;
    const moved = { position: givenUp.position };
    const writes = [...(givenUp.writes ?? []), noteFailure(deps, { ...failed, ...origin })];
    if (!(await saveLearned(moved, writes)))
      await save(moved, [noteFailure(deps, { ...failed, error: overtaken().toJSON() })]);
    deps.report(givenUpOn(task, room.id));
  }
}

/** Takes every step that is due. If one has failed, resolves to when it may be tried again. */
async function advance(run: Run, task: Task): Promise<number | undefined> {
  const { deps, occasion, context, breaker } = run;
  for (;;) {
    const { position = task.start, retryAt = 0 } = cursorsOf(context)[task.name] ?? {};
    if (retryAt > deps.clock.now()) return retryAt;
    const step = await task.next(occasion, position);
    if (!step) return undefined;
    const takeUnlessHeld = async () => {
      const hold = step.work && breaker.holdOn("retry");
      if (!hold) await takeStep(run, task, step);
      return hold;
    };
    const isProbe = step.work && breaker.isDown;
    const hold = await (isProbe ? breaker.inSlot(takeUnlessHeld, occasion.signal) : takeUnlessHeld());
    if (hold) return hold.until;
    if (isProbe) occasion.signal.throwIfAborted();
  }
}

/** One job for each room runs its tasks in order. `unread` counts the lines that they have yet to read. */
export function defineLearningJob(
  deps: LearningDeps,
  tasks: readonly Task[],
  unread: (cursors: Cursors, head: number) => number,
) {
  // Learning may have a model of its own, so it keeps its own account of outages.
  const breaker = new CircuitBreaker(deps.clock);
  return defineJob({
    name: "learn",
    afterRestore: "continue",
    input: learningInput,
    concurrency: 8,
    async run({ roomId, until, wish }, context) {
      const now = deps.clock.now();
      const state = await deps.rooms.get(roomId);
      if (!state) return now < until ? { againAt: until } : undefined;
      if (state.settings.learning === false) return undefined;
      const { room, head, isAnswering } = state;
      // What is about to be erased would pass for known, and not be learned again.
      if (state.isRevising) return { againAt: now + AFTER_TURN_MS };
      const waiting = () => unread(cursorsOf(context), head);
      // A local model serves one request at a time, so a turn goes first unless learning is falling behind.
      if (isAnswering && !wish && waiting() < 2 * deps.batchLines) return { againAt: now + AFTER_TURN_MS };

      let idleAt = until;
      for (const task of tasks) {
        idleAt = await lullAt(deps, state, waiting(), until);
        const occasion = {
          room,
          head,
          windowStart: state.windowStart,
          wish,
          idle: now >= idleAt,
          signal: context.signal,
        };
        const againAt = await advance({ deps, occasion, context, breaker }, task);
        if (againAt) return { againAt };
      }
      await embedLater(deps, roomId);
      return now < idleAt ? { againAt: idleAt } : undefined;
    },
  });
}
