// How a job's record changes. Every function here is pure.
import type { ErrorInfo, JobResult, Lease } from "@greenroom/core";
import { backoffMs } from "../backoff.ts";
import { carryOver } from "../provenance.ts";
import { isPending, type JobRecord, type Start } from "./record.ts";

/** A cursor or an error may hold something of the earlier input, so the earlier origin stays for as long as they do. */
const originAfter = ({ cursor, error, origin }: JobRecord, start: Start) =>
  cursor === undefined && !error ? start.origin : carryOver(origin, start.origin);

/** Queued with a full set of attempts. The cursor stays. */
export function requeued(record: JobRecord, start: Start, now: number): JobRecord {
  const { namespace, name, key, afterRestore, fence, cursor } = record;
  const origin = originAfter({ ...record, error: undefined }, start);
  return { ...created({ namespace, name, key, afterRestore }, { ...start, origin }, now), fence, cursor };
}

export const created = (
  identity: Pick<JobRecord, "namespace" | "name" | "key" | "afterRestore">,
  { input, dueAt, origin }: Start,
  now: number,
): JobRecord => ({
  ...identity,
  input,
  dueAt,
  origin,
  status: "queued",
  queuedAt: now,
  attempts: 0,
  fence: 0,
});

export function restarted(record: JobRecord, start: Start, now: number): JobRecord {
  if (record.status === "running") return { ...record, next: start };
  if (record.status !== "queued") return requeued(record, start, now);
  return { ...record, ...start, origin: originAfter(record, start), next: undefined };
}

export const claimed = (record: JobRecord, lease: Lease): JobRecord => ({
  ...record,
  status: "running",
  attempts: record.attempts + 1,
  fence: lease.fence,
  lease,
});

export function succeeded(record: JobRecord, result: JobResult | undefined, now: number): JobRecord {
  const { next } = record;
  const { input, origin } = next ?? record;
  const dueAt = Math.min(
    result?.againAt ?? Number.POSITIVE_INFINITY,
    next?.dueAt ?? Number.POSITIVE_INFINITY,
  );
  if (Number.isFinite(dueAt)) return requeued(record, { input, origin, dueAt }, now);
  // Nothing reads the input again, and it may hold someone's words.
  return { ...record, status: "completed", input: undefined, lease: undefined, error: undefined, result };
}

export function failed(
  record: JobRecord,
  error: ErrorInfo,
  allowed: number,
  now: number,
  waitMs = backoffMs(record.attempts, error),
): JobRecord {
  const ended = { ...record, lease: undefined, error };
  if (record.attempts < allowed) return { ...ended, status: "queued", dueAt: now + waitMs };
  if (!record.next) return { ...ended, status: "failed" };
  return { ...requeued(record, record.next, now), origin: originAfter(ended, record.next), error };
}

/** A shutdown is not the job's fault, so it gets the attempt back. */
export const handedBack = (record: JobRecord): JobRecord => ({
  ...record,
  status: "queued",
  attempts: record.attempts - 1,
  lease: undefined,
});

export const cancelled = (record: JobRecord): JobRecord => ({
  ...record,
  status: "cancelled",
  lease: undefined,
  next: undefined,
});

/** Without its input, origin, cursor, progress and result. A pending job is cancelled. */
export const erased = (record: JobRecord): JobRecord => ({
  ...requeued({ ...record, cursor: undefined }, { input: undefined, dueAt: record.dueAt }, record.queuedAt),
  status: isPending(record) ? "cancelled" : record.status,
});
