import {
  type Clock,
  type GreenroomError,
  isAbandoned,
  type Job,
  newId,
  type OpenRequest,
  type Room,
  type RunEvent,
  type RunReport,
  type Store,
  toError,
  type Versioned,
} from "@greenroom/core";
import type { JobRunner } from "../../jobs/index.ts";
import type { Meter } from "../../spending/meter.ts";
import { Journal, type JournalCommit } from "./journal.ts";
import { type Stop, stopped } from "./moves.ts";
import { canonical } from "./payloads.ts";
import {
  isDetached,
  openRequestOf,
  type RunRecord,
  runKeys,
  runRecordId,
  runRecords,
  type StopReason,
} from "./records.ts";
import type { ReportQueue } from "./report-queue.ts";

/** A run that this process is working on. */
export interface LiveRun {
  /** As it stands in memory, which may be ahead of the store. */
  record(): RunRecord;
  isStopped(): boolean;
  stop(reason: StopReason): void;
  /** Undefined if it turned out to be someone else's. */
  readonly report: Promise<RunReport | undefined>;
}

interface RunStoreOptions {
  readonly store: Store;
  readonly clock: Clock;
  readonly characterId: string;
  readonly jobs: JobRunner;
  readonly reports: ReportQueue;
  readonly meter: Meter | undefined;
  /** Aborts when the supervisor closes. */
  readonly closing: AbortSignal;
  /** Says that background work may now be due. */
  wake(): void;
  onEvent?(event: RunEvent, room: Room): void;
  onError(error: GreenroomError): void;
}

export const REQUEST_EXPIRED: StopReason = {
  kind: "cancelled",
  error: {
    code: "request_expired",
    message: "The request expired before anyone answered it.",
    hint: "Ask for the work again.",
  },
};

/** One character's runs: those in the store, and those that this process is working on. */
export class RunStore {
  readonly store: Store;
  readonly clock: Clock;
  readonly characterId: string;
  readonly jobs: JobRunner;
  readonly reports: ReportQueue;
  readonly meter: Meter | undefined;
  readonly closing: AbortSignal;
  readonly wake: () => void;
  readonly onError: (error: GreenroomError) => void;
  /** Names this supervisor in the leases that it takes. */
  readonly holder = newId();
  readonly live = new Map<string, LiveRun>();
  readonly #onEvent: RunStoreOptions["onEvent"];

  constructor(options: RunStoreOptions) {
    this.store = options.store;
    this.clock = options.clock;
    this.characterId = options.characterId;
    this.jobs = options.jobs;
    this.reports = options.reports;
    this.meter = options.meter;
    this.closing = options.closing;
    this.wake = options.wake;
    this.onError = options.onError;
    this.#onEvent = options.onEvent;
  }

  load(runId: string): Promise<Versioned<RunRecord> | undefined> {
    return runRecords.get(this.store, runRecordId(this.characterId, runId));
  }

  async findByRequest(requestId: string): Promise<Versioned<RunRecord> | undefined> {
    const keys = [runKeys.request(this.characterId, requestId)];
    return (await runRecords.find(this.store, { keys, limit: 1 }))[0];
  }

  /** An open request for this call that the run's requester made in the same room, with another message. */
  async findApproval({ handoff }: RunRecord, tool: string, call: string): Promise<OpenRequest | undefined> {
    const keys = [runKeys.room(this.characterId, handoff.room.id, "waiting_approval")];
    for await (const { value } of runRecords.scan(this.store, { keys })) {
      const request = openRequestOf(value);
      if (request?.kind !== "approval" || request.expiresAt <= this.clock.now()) continue;
      if (request.requester.id !== handoff.requester.id || value.handoff.messageId === handoff.messageId)
        continue;
      if (request.tool === tool && canonical(request.input) === call) return request;
    }
    return undefined;
  }

  /** The run's jobs as they stand. */
  async jobsOf(run: RunRecord): Promise<Job[]> {
    const found = await Promise.all((run.jobs ?? []).map(({ id }) => this.jobs.get(id)));
    return found.filter((job) => job !== undefined);
  }

  /** Whether the process that was working on a run has died, stalled or handed it back. */
  async isHolderGone({ state, handoff }: RunRecord): Promise<boolean> {
    if (state.status !== "running" || this.live.has(handoff.runId)) return false;
    return isAbandoned(state.lease, this.clock.now(), this.store.presence);
  }

  /** Like `isHolderGone`, but also true of a run that a failed commit left under our own lease. */
  async mayTakeOver(run: RunRecord): Promise<boolean> {
    const isOurs = run.state.status === "running" && run.state.lease.holder === this.holder;
    return isOurs ? !this.live.has(run.handoff.runId) : this.isHolderGone(run);
  }

  /** Resolves once this process has stopped working on the run, or at once when `signal` aborts. */
  async whenIdle(runId: string, signal?: AbortSignal): Promise<void> {
    const report = this.live.get(runId)?.report;
    if (!report || signal?.aborted) return;
    const { promise, resolve } = Promise.withResolvers<unknown>();
    signal?.addEventListener("abort", resolve);
    report.then(resolve, resolve);
    await promise;
    signal?.removeEventListener("abort", resolve);
  }

  /** The change that stops a run, and queues its report if it is detached. `toCaller`: someone awaits the report. */
  stopping(stop: Stop, { toCaller }: { toCaller: boolean }): JournalCommit["change"] {
    return (run, effects) => {
      const next = stopped(run, effects, stop);
      // The end of a job is reported by the run that started it, not by those that joined it.
      const isReportedByAnother =
        !toCaller && stop.jobs && stop.reason.kind !== "cancelled" && run.jobs?.every(({ joined }) => joined);
      if (!isDetached(run) || isReportedByAnother) return next;
      return { ...next, writes: [this.reports.enqueue(next.run, { toCaller })] };
    };
  }

  /** Stops a run that this process is not working on. False if someone else changed it first. */
  async stop(
    { value: run, version }: Versioned<RunRecord>,
    reason: StopReason,
    jobs?: readonly Job[],
  ): Promise<boolean> {
    const resultsDelivered =
      run.state.status === "paused" && !run.unqueuedReport && !(await this.reports.pending(run));
    const journal = await Journal.open(this, run, version);
    const stop = { reason, jobs, resultsDelivered, now: this.clock.now() };
    try {
      await journal.commit({ sync: true, change: this.stopping(stop, { toCaller: false }) });
    } catch (error) {
      if (journal.isLost) return false;
      throw error;
    }
    this.publish(journal.run, run.events.at(-1)?.seq ?? 0);
    this.wake();
    return true;
  }

  /** Passes the run's events that are numbered above `after` to the listeners. Never throws. */
  publish({ events, worker, handoff }: RunRecord, after: number, caller?: (event: RunEvent) => void): void {
    const guarded = (listen: () => void) => {
      try {
        listen();
      } catch (error) {
        this.onError(toError(error, "hook_failed", "An `onEvent` listener threw this. The run went on."));
      }
    };
    for (const stored of events.filter(({ seq }) => seq > after)) {
      const event = { ...stored, runId: handoff.runId, worker };
      guarded(() => caller?.(event));
      guarded(() => this.#onEvent?.(event, handoff.room));
    }
  }
}
