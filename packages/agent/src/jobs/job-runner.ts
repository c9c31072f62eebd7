import {
  type Clock,
  check,
  GreenroomError,
  type Job,
  type JobDefinition,
  type Jobs,
  newId,
  type Store,
  systemClock,
  type UsageEntry,
  type Write,
} from "@greenroom/core";
import * as z from "zod";
import { provenanceOf } from "../provenance.ts";
import { pageSize } from "../queries.ts";
import { JobQueue } from "./job-queue.ts";
import { cancelled, erased, requeued, restarted } from "./moves.ts";
import { asJob, isPending, type JobRecord, jobIdOf, jobKeys, jobRecords } from "./record.ts";
import { Scheduler } from "./scheduler.ts";

/** Options of {@link createJobRunner}: the store, and the jobs that it can run. */
export interface JobRunnerOptions {
  readonly store: Store;
  /** Keeps this runner's jobs apart from others in the store: a character's id. */
  readonly namespace: string;
  readonly jobs: readonly JobDefinition[];
  readonly clock?: Clock;
  /** With `"manual"`, nothing runs outside `runDue`. Defaults to `"auto"`. */
  readonly background?: "auto" | "manual";
  /** Told of a job that has used up its attempts, and of a store that fails in the background. */
  readonly onError?: (error: GreenroomError) => void;
  /** Takes what jobs give to `recordUsage`. */
  readonly recordUsage?: (entry: UsageEntry) => void;
}

/** Starts, runs and watches background jobs that survive restarts. */
export interface JobRunner extends Jobs {
  /** Runs jobs until none is due, or for `deadlineMs`. A manual runner then hands back those still running. */
  runDue(options?: { deadlineMs?: number }): Promise<void>;
  /** A new job as a write, so that it starts together with the caller's own commit. It fails if the job exists. */
  prepare<Input>(job: JobDefinition<Input>, input: Input, key: string): { jobId: string; write: Write };
  /** Looks for due jobs now rather than at the next poll. */
  wake(): void;
  /** Sees the progress and the endings that this runner stores. Returns its undo. */
  watch(listener: (job: Job) => void): () => void;
  /** Cancels a job if it is pending, and blanks its input, cursor, progress and result. */
  erase(jobId: string): Promise<void>;
  /** Hands running jobs back, with no attempt counted. */
  close(): Promise<void>;
}

const STATUSES = ["queued", "running", "completed", "failed", "cancelled"] as const;

const jobFilter = z.strictObject({
  name: z.string().optional(),
  status: z.enum(STATUSES).optional(),
  limit: pageSize(50),
});

const wrongStatus = ({ name, status }: JobRecord, verb: string) =>
  new GreenroomError("conflict", {
    message: `The job "${name}" is ${status}, so it cannot be ${verb}.`,
    hint: "Use `start` to run it again.",
  });

/** Runs durable background work. Any number of runners, in any processes, may share one store. */
export function createJobRunner(options: JobRunnerOptions): JobRunner {
  const { store, namespace, jobs, clock = systemClock, background = "auto", onError = () => {} } = options;
  const listeners = new Set<(job: Job) => void>();
  const onChange = (record: JobRecord) => {
    for (const listener of listeners) listener(asJob(record));
  };
  const queue = new JobQueue({
    store,
    clock,
    namespace,
    jobs,
    onError,
    onChange,
    recordUsage: options.recordUsage,
  });
  const auto = background === "auto" && jobs.length > 0;
  const scheduler = new Scheduler({ clock, auto, onError, sources: [queue] });
  const release = store.retain();
  let closing: Promise<void> | undefined;

  async function change(jobId: string, move: (record: JobRecord) => JobRecord): Promise<Job> {
    const record = await jobRecords.update(store, jobId, (found) => {
      if (found?.namespace === namespace) return move(found);
      const message = `There is no job with the id "${jobId}".`;
      throw new GreenroomError("not_found", { message, hint: "Take an id from `jobs.list`." });
    });
    if (isPending(record)) scheduler.wake();
    else queue.abort(jobId);
    onChange(record);
    return asJob(record);
  }

  return {
    async start(job, input, startOptions) {
      const { key = newId(), dueAt = clock.now(), sync } = startOptions ?? {};
      if (!Number.isFinite(dueAt)) {
        const hint = "Pass milliseconds since the Unix epoch.";
        throw new GreenroomError("invalid_input", { message: `\`dueAt\` is ${dueAt}.`, hint });
      }
      const origin = startOptions?.origin ? provenanceOf(startOptions.origin, namespace) : undefined;
      const fresh = { ...queue.newJob(job, input, key, dueAt), origin };
      const { afterRestore } = fresh;
      const start = (found?: JobRecord) =>
        found
          ? restarted({ ...found, afterRestore }, { input: fresh.input, dueAt, origin }, clock.now())
          : fresh;
      const record = await jobRecords.update(store, jobIdOf(fresh), start, { sync });
      scheduler.wake(dueAt);
      return asJob(record);
    },
    prepare(job, input, key) {
      const record = queue.newJob(job, input, key);
      return { jobId: jobIdOf(record), write: jobRecords.put(jobIdOf(record), record, 0) };
    },
    cancel: (jobId) =>
      change(jobId, (record) => {
        if (isPending(record) || record.status === "cancelled") return cancelled(record);
        throw wrongStatus(record, "cancelled");
      }),
    retry: (jobId) =>
      change(jobId, (record) => {
        if (record.status !== "failed" && record.status !== "cancelled") throw wrongStatus(record, "retried");
        return requeued(record, { ...record, dueAt: clock.now() }, clock.now());
      }),
    erase: async (jobId) => void (await change(jobId, erased)),
    async get(jobId) {
      const record = (await jobRecords.get(store, jobId))?.value;
      return record?.namespace === namespace ? asJob(record) : undefined;
    },
    async list(filter = {}) {
      const hint = "Pass { name?, status?, limit? }.";
      const { name, status, limit } = check(jobFilter, filter, { what: "filter", hint });
      const keys = (status ? [status] : STATUSES).map((each) => jobKeys.listed(namespace, each, name));
      const found = await jobRecords.find(store, { keys, descending: true, limit });
      return found.map(({ value }) => asJob(value));
    },
    runDue: (limits) => scheduler.runDue(limits),
    wake: () => scheduler.wake(),
    watch(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    close() {
      closing ??= scheduler.close().finally(release);
      return closing;
    },
  };
}
