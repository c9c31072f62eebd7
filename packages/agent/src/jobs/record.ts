import {
  defineCollection,
  type ErrorInfo,
  type Job,
  type JobResult,
  type Json,
  type Lease,
  type Progress,
  type Store,
  storeKey,
  type Write,
} from "@greenroom/core";

export interface Start {
  readonly input: Json | undefined;
  readonly dueAt: number;
}

export interface JobRecord extends Start {
  readonly namespace: string;
  readonly name: string;
  readonly key: string;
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

// Only a queued job has a `due` entry, so polling never meets a finished one.
export const jobRecords = defineCollection<JobRecord>(
  "jobs",
  ({ namespace, name, status, queuedAt, dueAt, lease }) => [
    { key: jobKeys.listed(namespace, status), order: queuedAt },
    { key: jobKeys.listed(namespace, status, name), order: queuedAt },
    ...(status === "queued" ? [{ key: jobKeys.due(namespace, name), order: dueAt }] : []),
    ...(lease ? [{ key: jobKeys.leased(namespace, name), order: lease.expiresAt }] : []),
  ],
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

/**
 * Reads, changes and writes one job, again if another writer came between. `change` returns undefined to
 * leave it alone. `ok` is false then, and also if a condition of `writes` failed.
 */
export async function changeJob<Changed extends JobRecord | undefined>(
  store: Store,
  id: string,
  change: (record: JobRecord | undefined) => Changed,
  { sync, writes = [] }: { sync?: boolean; writes?: readonly Write[] } = {},
): Promise<{ record: Changed; ok: boolean }> {
  while (true) {
    const found = await jobRecords.get(store, id);
    const changed = change(found?.value);
    if (!changed) return { record: changed, ok: false };
    const result = await store.commit([jobRecords.put(id, changed, found?.version ?? 0), ...writes], {
      sync,
    });
    if (result.ok || result.failed > 0) return { record: changed, ok: result.ok };
  }
}
