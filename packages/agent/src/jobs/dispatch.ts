import { GreenroomError, isAbandoned, type JobDefinition, LEASE_MS, type Versioned } from "@greenroom/core";
import { Attempt, DEFAULT_ATTEMPTS, type JobSite } from "./attempt.ts";
import { claimed, failed } from "./moves.ts";
import type { Chores } from "./pump.ts";
import { type JobRecord, jobKeys, jobRecords } from "./record.ts";

export interface Dispatcher extends JobSite {
  readonly namespace: string;
  readonly holder: string;
  readonly definitions: ReadonlyMap<string, JobDefinition>;
  /** The jobs that this runner is claiming or running, by id. */
  readonly active: Map<string, { readonly name: string; attempt?: Attempt }>;
}

const PAGE = 8;

/** A crash counts as an attempt, so that a job that kills its process cannot do so for ever. */
async function reclaimAbandoned(dispatcher: Dispatcher): Promise<void> {
  const { store, clock, namespace, definitions, active } = dispatcher;
  const keys = [jobKeys.listed(namespace, "running")];
  for await (const { id, version, value } of jobRecords.scan(store, { keys })) {
    const job = definitions.get(value.name);
    if (!job || !value.lease || active.has(id)) continue;
    if (!(await isAbandoned(value.lease, clock.now(), store.presence))) continue;
    const error = new GreenroomError("job_failed", {
      message: `The process that ran the job "${job.name}" ended or stalled.`,
      hint: "See why it did, then queue the job again with `jobs.retry`.",
    });
    // The wait for its lease has been backoff enough.
    const record = failed(value, error.toJSON(), job.attempts ?? DEFAULT_ATTEMPTS, clock.now(), 0);
    if (!(await store.commit([jobRecords.put(id, record, version)], { sync: false })).ok) continue;
    dispatcher.onChange(record);
    if (record.status === "failed") dispatcher.onError(error);
  }
}

async function claimAndRun(
  dispatcher: Dispatcher,
  job: JobDefinition,
  { id, version, value }: Versioned<JobRecord>,
  shutdown: AbortSignal,
): Promise<boolean> {
  const { store, clock, holder, active } = dispatcher;
  const record = claimed(value, {
    holder,
    process: store.presence.process,
    expiresAt: clock.now() + LEASE_MS,
  });
  active.set(id, { name: job.name });
  try {
    if ((await store.commit([jobRecords.put(id, record, version)], { sync: false })).ok) {
      const attempt = new Attempt(dispatcher, job, record);
      active.set(id, { name: job.name, attempt });
      await attempt.run(shutdown);
    }
    return true;
  } finally {
    active.delete(id);
  }
}

/** Starts every due job for which there is room, and returns when the next one is due. */
export async function dispatchDue(dispatcher: Dispatcher, chores: Chores): Promise<number | undefined> {
  const { store, clock, namespace, definitions, active } = dispatcher;
  const hasRoom = ({ name, concurrency = 1 }: JobDefinition) =>
    [...active.values()].filter((running) => running.name === name).length < concurrency;
  await reclaimAbandoned(dispatcher);

  let after: { order: number; id: string } | undefined;
  do {
    const keys = [...definitions.values()].filter(hasRoom).map(({ name }) => jobKeys.due(namespace, name));
    const page = keys.length > 0 ? await jobRecords.find(store, { keys, after, limit: PAGE }) : [];
    for (const found of page) {
      if (found.order > clock.now()) return found.order;
      const job = definitions.get(found.value.name);
      if (!job || !hasRoom(job) || !chores.isFree(found.id)) continue;
      chores.spawn(found.id, (shutdown) => claimAndRun(dispatcher, job, found, shutdown));
    }
    after = page[PAGE - 1];
  } while (after);
  return undefined;
}
