import type { z } from "zod";
import type { ErrorInfo } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import type { OnUsage } from "../models/model.ts";
import type { Origin } from "../storage/erasure.ts";
import type { RoomFile } from "../storage/room-files.ts";
import type { Write } from "../storage/store.ts";
import type { Progress } from "./report.ts";

/** The second argument of a job's `run`: an abort signal, the saved cursor and progress reporting. */
export interface JobContext {
  readonly jobId: string;
  /** Aborts on cancellation, timeout, a lost lease and shutdown. */
  readonly signal: AbortSignal;
  /** Counts from 1. */
  readonly attempt: number;
  /** What the last `checkpoint` stored under this key, in this attempt or an earlier one. */
  readonly cursor: Json | undefined;
  /** The origin that it was started with, to pass on to what it stores or says. */
  readonly origin: Origin | null;
  progress(progress: Progress): void;
  /** Adds a call that the job made to a paid service to the usage ledger, with the job's name as its purpose. */
  readonly recordUsage: OnUsage;
  /** Commits the cursor and `writes` together, under the job's lease. False if a condition of `writes` failed. */
  checkpoint(cursor: Json, writes?: readonly Write[]): Promise<boolean>;
}

/** What a job's `run` may return: a summary, files, or a time to run again. */
export interface JobResult {
  /** Told to the character, if a tool started the job. */
  readonly summary?: string;
  readonly artifacts?: readonly RoomFile[];
  /** Runs the job again at this time, with its cursor. */
  readonly againAt?: number;
}

/**
 * Background work that survives restarts. After a crash it runs again from its cursor, so the work between
 * checkpoints must be safe to repeat.
 */
// biome-ignore lint/suspicious/noExplicitAny: a list holds jobs of different inputs
export interface JobDefinition<Input = any> {
  readonly name: string;
  readonly input: z.ZodType<Input>;
  /**
   * Attempts before it is listed as failed. Defaults to 3. A crash counts as one, and a shutdown does not. The wait
   * after a failure grows fourfold from 1 second to at most 5 minutes.
   */
  readonly attempts?: number;
  /** For each attempt. By default there is none. */
  readonly timeoutMs?: number;
  /** How many may run at once in one process. Defaults to 1. */
  readonly concurrency?: number;
  /**
   * What becomes of a pending job in a restored backup. By default it is cancelled, since the original may have
   * done it. `"continue"` suits a job that works only on the store itself.
   */
  readonly afterRestore?: "cancel" | "continue";
  // biome-ignore lint/suspicious/noConfusingVoidType: a job need not return anything
  run(input: Input, context: JobContext): JobResult | void | Promise<JobResult | void>;
}

/** Declares background work that survives restarts, with `run`'s input typed by its schema. */
export const defineJob = <Input>(job: JobDefinition<Input>): JobDefinition<Input> => job;

/** One piece of background work as it stands: its status, progress, and result or error. */
export interface Job {
  readonly id: string;
  readonly name: string;
  readonly key: string;
  readonly status: "queued" | "running" | "completed" | "failed" | "cancelled";
  readonly dueAt: number;
  readonly attempts: number;
  readonly progress?: Progress;
  readonly result?: JobResult;
  readonly error?: ErrorInfo;
}

/** How a job is started. */
export interface StartOptions {
  /** Without one, every start makes a new job. It is an id, and stays after an erasure. */
  readonly key?: string;
  readonly dueAt?: number;
  /** False skips the wait for the disk, where losing the start to a power cut costs nothing. */
  readonly sync?: boolean;
  /** Whose data its input holds. Erasing one of them cancels the job, and takes its input, cursor and result. */
  readonly origin?: Origin | null;
}

/** Starts, inspects and cancels background jobs. */
export interface Jobs {
  /**
   * Durable once resolved. There is one job for each name and key: a queued one takes the new input and due
   * time, a running one runs once more afterwards, and an ended one is queued again with its cursor.
   */
  start<Input>(job: JobDefinition<Input>, input: Input, options?: StartOptions): Promise<Job>;
  get(jobId: string): Promise<Job | undefined>;
  /** Newest first. */
  list(filter?: { name?: string; status?: Job["status"]; limit?: number }): Promise<Job[]>;
  /**
   * Aborts the job's signal, within 4 seconds if it runs in another process. A late completion cannot overwrite
   * this.
   */
  cancel(jobId: string): Promise<Job>;
  /** Queues a failed or cancelled job again. If its run has ended, the room is not told of the new result. */
  retry(jobId: string): Promise<Job>;
}
