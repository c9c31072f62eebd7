import { type Job, type JobDefinition, type Memory, newId, type Source } from "@greenroom/core";
import { backlogOf, unreadLines } from "./backlog.ts";
import type { Cursors, LearningInput } from "./learning-job.ts";
import type { LearningDeps } from "./options.ts";
import { noteRereads } from "./rereads.ts";

/** Forgetting a room costs only two reads at its next message. */
const MOST_WATCHED = 5_000;

interface Watched {
  /** Until then the room's job is sure to run later than any line that arrives. */
  trustedUntil: number;
  unread: number;
}

/**
 * Keeps a learning job queued for each room that is being talked in. The job is stored before the first line
 * is, so a crash cannot leave lines that nothing will come for, and it then serves for minutes of further lines.
 */
export class Watch {
  readonly #deps: LearningDeps;
  readonly #job: JobDefinition<LearningInput>;
  /** Longest watched first. */
  readonly #rooms = new Map<string, Watched>();

  constructor(deps: LearningDeps, job: JobDefinition<LearningInput>) {
    this.#deps = deps;
    this.#job = job;
  }

  /** A message is about to be stored. Those that are merely recorded do not come this way. */
  expect(roomId: string): Promise<undefined> | undefined {
    const { clock, batchLines, idleMs } = this.#deps;
    const now = clock.now();
    const known = this.#rooms.get(roomId);
    if (known && known.trustedUntil > now && known.unread < batchLines) return undefined;

    this.#rooms.delete(roomId);
    for (const [id, { trustedUntil }] of this.#rooms) {
      if (trustedUntil > now && this.#rooms.size < MOST_WATCHED) break;
      this.#rooms.delete(id);
    }
    const watched: Watched = { trustedUntil: now + idleMs / 2, unread: 0 };
    this.#rooms.set(roomId, watched);
    return this.#queue(roomId).then(
      (found): undefined => {
        watched.trustedUntil = Math.min(watched.trustedUntil, found.dueAt - idleMs / 2);
        watched.unread += found.unread;
      },
      // The message's own commit reports a failing store, and the next message tries again.
      () => void this.#rooms.delete(roomId),
    );
  }

  count(roomId: string, lines: number): void {
    const watched = this.#rooms.get(roomId);
    if (watched) watched.unread += lines;
  }

  /** Has the room's next message look afresh at what is unread. */
  distrust(roomId: string): void {
    this.#rooms.delete(roomId);
  }

  /** Has every line so far read, however many there are. */
  async wish(roomId: string): Promise<Job> {
    const { input, head } = await this.#read(roomId);
    const wish = { id: newId(), upTo: head };
    return this.#deps.jobs.start(
      this.#job,
      { roomId, until: input?.until ?? 0, wish },
      { key: roomId, origin: null },
    );
  }

  /** These lines have other words, so whatever has been read with them is read again. */
  async reread(sources: readonly Source[]): Promise<void> {
    for (const [roomId, some] of Map.groupBy(sources, (source) => source.roomId)) {
      const { job, input } = await this.#read(roomId);
      if (await noteRereads(this.#deps, roomId, some, backlogOf((job?.cursor ?? {}) as Cursors)))
        await this.#deps.jobs.start(this.#job, input ?? { roomId, until: 0 }, { key: roomId, origin: null });
    }
  }

  async backlog(): ReturnType<Memory["backlog"]> {
    const listed = await Promise.all(
      (["running", "queued"] as const).map((status) =>
        this.#deps.jobs.list({ name: this.#job.name, status }),
      ),
    );
    const rooms = listed.flat().map(async (job) => {
      const found = await this.#read(job.key);
      return { roomId: job.key, lines: unreadLines((found.job?.cursor ?? {}) as Cursors, found.head), job };
    });
    return (await Promise.all(rooms)).filter(({ lines, job }) => lines > 0 || job.status === "running");
  }

  async #read(roomId: string) {
    const { jobs, rooms } = this.#deps;
    const [job, state] = await Promise.all([jobs.find(this.#job, roomId), rooms.get(roomId)]);
    return {
      job,
      input: job?.input,
      head: state?.head ?? 0,
      windowStart: state?.windowStart ?? 0,
    };
  }

  /** Tells until when the job will go on looking, and how many lines count towards its next batch. */
  async #queue(roomId: string): Promise<{ dueAt: number; unread: number }> {
    const { clock, batchLines, idleMs } = this.#deps;
    const { job, input, head, windowStart } = await this.#read(roomId);
    const now = clock.now();
    const unread = unreadLines((job?.cursor ?? {}) as Cursors, head);
    const isFull = unread >= batchLines || head - unread + 1 < windowStart;
    const queuedFor = job?.status === "queued" ? job.dueAt : Number.POSITIVE_INFINITY;
    // Another process, or an earlier life of this one, has seen to it.
    if (input && input.until - idleMs / 2 > now && (!isFull || queuedFor <= now))
      return { dueAt: input.until, unread: isFull ? 0 : unread };

    const until = now + idleMs;
    // Only the wait for quiet is put off, and not a retry or a run that is overdue.
    const isAwaitingQuiet = queuedFor === input?.until && queuedFor > now;
    const dueAt = Math.min(isFull ? now : until, isAwaitingQuiet ? until : queuedFor);
    await this.#deps.jobs.start(
      this.#job,
      { roomId, until, wish: input?.wish },
      { key: roomId, dueAt, sync: false, origin: null },
    );
    return { dueAt: until, unread: isFull ? 0 : unread };
  }
}
