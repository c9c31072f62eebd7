import type { z } from "zod";
import type { ErrorInfo } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import type { RoomFile } from "../storage/room-files.ts";
import type { Write } from "../storage/store.ts";
import type { Progress } from "./report.ts";

export interface JobContext {
  readonly jobId: string;
  /** Aborts on cancellation, timeout, a lost lease and shutdown. */
  readonly signal: AbortSignal;
  /** Counts from 1. */
  readonly attempt: number;
  /** What the last `checkpoint` stored under this key, in this attempt or an earlier one. */
  readonly cursor: Json | undefined;
  progress(progress: Progress): void;
  /** Commits the cursor and `writes` together, under the job's lease. False if a condition of `writes` failed. */
  checkpoint(cursor: Json, writes?: readonly Write[]): Promise<boolean>;
}

export interface JobResult {
  /** Told to the character, if a tool started the job. */
  readonly summary?: string;
  readonly artifacts?: readonly RoomFile[];
  /** Runs the job again at this time, with its cursor. */
  readonly againAt?: number;
}

/** Durable background work. After a crash it runs again from its cursor, so each stretch must be safe to repeat. */
// biome-ignore lint/suspicious/noExplicitAny: a list holds jobs of different inputs
export interface JobDefinition<Input = any> {
  readonly name: string;
  readonly input: z.ZodType<Input>;
  /** Attempts before it is listed as failed. Defaults to 3. */
  readonly attempts?: number;
  readonly timeoutMs?: number;
  /** How many may run at once in one process. Defaults to 1. */
  readonly concurrency?: number;
  run(input: Input, context: JobContext): Promise<JobResult | undefined>;
}

export const defineJob = <Input>(job: JobDefinition<Input>): JobDefinition<Input> => job;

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

/** The one job runner, as the features that use it see it. */
export interface Jobs {
  /**
   * Durable once resolved. There is one job for each name and key: a queued one takes the new input and due
   * time, a running one runs once more afterwards, and an ended one is queued again with its cursor.
   */
  start<Input>(
    job: JobDefinition<Input>,
    input: Input,
    options?: {
      /** Without one, every start makes a new job. */
      key?: string;
      dueAt?: number;
      /** False skips the wait for the disk, where losing the start to a power cut costs nothing. */
      sync?: boolean;
    },
  ): Promise<Job>;
  get(jobId: string): Promise<Job | undefined>;
  /** Newest first. */
  list(filter?: { name?: string; status?: Job["status"]; limit?: number }): Promise<Job[]>;
  /** Works from any process. A late completion cannot overwrite it. */
  cancel(jobId: string): Promise<Job>;
  /** Queues a failed or cancelled job again. */
  retry(jobId: string): Promise<Job>;
}
