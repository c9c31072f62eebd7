import {
  defineCollection,
  type ErrorInfo,
  type Job,
  type JobDefinition,
  type JobResult,
  type Json,
  type Lease,
  type Progress,
  storeKey,
} from "@greenroom/core";
import { keysOf, type Provenance } from "../provenance.ts";

export interface Start {
  readonly input: Json | undefined;
  readonly dueAt: number;
  /** Whose data the input holds. On a record, also the cursor, result and error. */
  readonly origin?: Provenance;
}

export interface JobRecord extends Start {
  readonly namespace: string;
  readonly name: string;
  readonly key: string;
  /** From the job's definition, because a backup is made without the definitions. */
  readonly afterRestore?: JobDefinition["afterRestore"];
  readonly status: Job["status"];
  readonly queuedAt: number;
  readonly attempts: number;
  /** Grows with each attempt and is never reset, so that an old holder cannot pass for the current one. */
  readonly fence: number;
  readonly lease?: Lease;
  readonly cursor?: Json;
  /** A start that came while the job was running. */
  readonly next?: Start;
  readonly progress?: Progress;
  readonly result?: JobResult;
  readonly error?: ErrorInfo;
}

export const jobKeys = {
  due: (namespace: string, name: string) => storeKey("due", namespace, name),
  /** Running jobs, by when their leases expire. */
  leased: (namespace: string, name: string) => storeKey("leased", namespace, name),
  listed: (namespace: string, status: Job["status"], name = "") => storeKey(status, namespace, name),
};

/** Version 0.1.0 stored no `afterRestore`. These were its jobs that go on in a restored copy. */
const withAfterRestore = (record: JobRecord): JobRecord =>
  /^(?:purge|forget|learn|embed|ingest:.+|initiative\..+)$/.test(record.name)
    ? { ...record, afterRestore: "continue" }
    : record;

// Only a queued job has a `due` entry, so polling never meets a finished one.
export const jobRecords = defineCollection<JobRecord>(
  "jobs",
  ({ namespace, name, status, queuedAt, dueAt, lease, origin, next }) => [
    { key: jobKeys.listed(namespace, status), order: queuedAt },
    { key: jobKeys.listed(namespace, status, name), order: queuedAt },
    ...(status === "queued" ? [{ key: jobKeys.due(namespace, name), order: dueAt }] : []),
    ...(lease ? [{ key: jobKeys.leased(namespace, name), order: lease.expiresAt }] : []),
    ...[...new Set([origin, next?.origin].flatMap((each) => (each ? keysOf(namespace, each) : [])))].map(
      (key) => ({ key, order: 0 }),
    ),
  ],
  [withAfterRestore],
);

export const jobIdOf = ({ namespace, name, key }: Pick<JobRecord, "namespace" | "name" | "key">): string =>
  storeKey(namespace, name, key);

export function asJob(record: JobRecord): Job {
  const { name, key, status, dueAt, attempts, progress, result, error } = record;
  return {
    id: jobIdOf(record),
    name,
    key,
    status,
    dueAt,
    attempts,
    ...(progress && { progress }),
    ...(result && { result }),
    ...(error && { error }),
  };
}

export const isPending = ({ status }: { status: Job["status"] }): boolean =>
  status === "queued" || status === "running";

const PHASE_LENGTH = 80;

/** Only the fields of `Progress`, whatever else the caller put in, since progress is shown to anyone. */
export const safeProgress = ({ phase, done, total }: Progress): Progress => ({
  ...(typeof phase === "string" && { phase: phase.slice(0, PHASE_LENGTH).toWellFormed() }),
  ...(Number.isFinite(done) && { done }),
  ...(Number.isFinite(total) && { total }),
});
