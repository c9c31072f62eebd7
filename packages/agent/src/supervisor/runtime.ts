import {
  type Clock,
  type GreenroomError,
  type Handoff,
  isAbandoned,
  LEASE_MS,
  type Lease,
  type Model,
  type Registry,
  type Room,
  type RunEvent,
  type RunReport,
  type Store,
  storeKey,
  type Versioned,
} from "@greenroom/core";
import type { JobRunner } from "../jobs/index.ts";
import type { ModelDeadlines } from "../models/call-model.ts";
import type { StoredPolicy } from "./stored/policy.ts";
import { type Ending, type RunRecord, runRecords } from "./stored/records.ts";

/** A run that this runtime is working on. */
export interface LiveRun {
  /** As it stands in memory, which may be ahead of the store. */
  record(): RunRecord;
  isStopped(): boolean;
  stop(ending: Ending): void;
  /** Undefined if it turned out to be someone else's. */
  readonly report: Promise<RunReport | undefined>;
}

/** What every part of one supervisor shares. */
export interface Runtime {
  readonly store: Store;
  readonly clock: Clock;
  readonly characterId: string;
  readonly holder: string;
  readonly registry: Registry;
  readonly policy: StoredPolicy;
  readonly owners: readonly string[];
  readonly models: readonly Model[];
  readonly deadlines: ModelDeadlines | undefined;
  readonly requestTtlMs: number;
  readonly jobs: JobRunner;
  readonly live: Map<string, LiveRun>;
  /** Runs whose report went to a caller that has yet to acknowledge it. */
  readonly telling: Set<string>;
  /** Aborts when the supervisor closes. */
  readonly closing: AbortSignal;
  /** Something may now be due for the sweep. */
  wake(): void;
  /** Tells the supervisor's listener and the caller's. Never throws. */
  publish(event: RunEvent, room: Room, caller?: (event: RunEvent) => void): void;
  readonly currentRoom: ((roomId: string) => Promise<Room | undefined>) | undefined;
  onReport(report: RunReport): Promise<void>;
  onError(error: GreenroomError): void;
}

export const loadRun = (
  { store, characterId }: Runtime,
  runId: string,
): Promise<Versioned<RunRecord> | undefined> => runRecords.get(store, storeKey(characterId, runId));

/** Changes a stored run, again if another writer came between. `change` returns undefined to leave it alone. */
export async function amendRun(
  runtime: Runtime,
  runId: string,
  change: (run: RunRecord) => RunRecord | undefined,
  { sync = false } = {},
): Promise<void> {
  while (true) {
    const found = await loadRun(runtime, runId);
    const changed = found && change(found.value);
    if (!changed) return;
    const write = runRecords.put(found.id, changed, found.version);
    if ((await runtime.store.commit([write], { sync })).ok) return;
  }
}

export const newLease = ({ holder, store, clock }: Runtime, fence: number): Lease => ({
  holder,
  process: store.presence.process,
  fence,
  expiresAt: clock.now() + LEASE_MS,
});

/** Whether the process that was working on a run has died, stalled or handed it back. */
export async function isHolderGone(
  { live, clock, store }: Runtime,
  { lease, handoff }: RunRecord,
): Promise<boolean> {
  return !!lease && !live.has(handoff.runId) && isAbandoned(lease, clock.now(), store.presence);
}

/** Also true of a run that a failed commit left under our own lease. Only a conditional commit may act on it. */
export async function isOrphaned(runtime: Runtime, run: RunRecord): Promise<boolean> {
  const wasOurs = run.lease?.holder === runtime.holder && !runtime.live.has(run.handoff.runId);
  return wasOurs || isHolderGone(runtime, run);
}

export const isOwner = ({ owners }: Runtime, { room, requester }: Handoff, personId: string): boolean =>
  owners.includes(personId) || (room.kind === "desktop" && personId === requester.id);
