import {
  type Clock,
  CONFLICT,
  GreenroomError,
  type JobContext,
  type JobDefinition,
  type JobResult,
  keepRenewing,
  newLease,
  type Progress,
  retryOnConflict,
  type Store,
  toError,
  type UsageEntry,
  type Write,
} from "@greenroom/core";
import { withDeadline } from "../deadline.ts";
import { traced } from "../tracing.ts";
import { failed, handedBack, succeeded } from "./moves.ts";
import { type JobRecord, jobIdOf, jobRecords, safeProgress } from "./record.ts";

export interface AttemptDeps {
  readonly store: Store;
  readonly clock: Clock;
  readonly onError: (error: GreenroomError) => void;
  readonly recordUsage?: (entry: UsageEntry) => void;
  /** Sees a record after progress, or the end of an attempt, was stored. */
  readonly onChange?: (record: JobRecord) => void;
}

export const DEFAULT_ATTEMPTS = 3;
const PROGRESS_EVERY_MS = 500;
const HINT = "Fix the cause, then queue it again with `jobs.retry`.";

/** One try at a claimed job. Every write is refused once the job is no longer this attempt's. */
export class JobAttempt {
  readonly job: JobDefinition;
  readonly #deps: AttemptDeps;
  readonly #claimed: JobRecord;
  readonly #leaseLost = new AbortController();
  #progress: Progress | undefined;
  #cancelProgressTimer: (() => void) | undefined;
  #renewedAt = Number.NEGATIVE_INFINITY;
  #ended = false;

  constructor(deps: AttemptDeps, job: JobDefinition, claimed: JobRecord) {
    this.job = job;
    this.#deps = deps;
    this.#claimed = claimed;
  }

  /** The job is no longer this attempt's. */
  abort(): void {
    const message = "The job was cancelled, or another process has taken it over.";
    this.#leaseLost.abort(
      new GreenroomError("lease_lost", { message, hint: "Stop when the job's signal aborts." }),
    );
  }

  /** Ends on time even if the job ignores its signal. `shutdown` hands the job back. */
  async run(shutdown: AbortSignal): Promise<void> {
    const { clock, onChange, onError } = this.#deps;
    const { attempts = DEFAULT_ATTEMPTS } = this.job;
    const stopRenewing = keepRenewing(clock, () => this.#renew());
    let end: (record: JobRecord) => JobRecord;
    let failure: GreenroomError | undefined;
    try {
      const result = await this.#work(AbortSignal.any([shutdown, this.#leaseLost.signal]));
      end = (record) => succeeded(record, result, clock.now());
    } catch (thrown) {
      const error = toError(thrown, "job_failed", HINT);
      end = shutdown.aborted ? handedBack : (record) => failed(record, error.toJSON(), attempts, clock.now());
      failure = error;
    }
    this.#ended = true;
    stopRenewing();
    this.#cancelProgressTimer?.();
    const ended = await this.#write(end, { sync: true });
    if (ended) onChange?.(ended);
    if (failure && ended && !shutdown.aborted && this.#claimed.attempts >= attempts) onError(failure);
  }

  #work(signal: AbortSignal): Promise<JobResult | undefined> {
    const { job } = this;
    const { attempts, input } = this.#claimed;
    const { name, timeoutMs: ms = Number.POSITIVE_INFINITY } = job;
    const error = () =>
      new GreenroomError("timeout", {
        message: `The job "${name}" took over ${ms} ms.`,
        hint: "Raise its `timeoutMs`.",
      });
    return traced(`job ${name}`, { "greenroom.job.attempt": attempts }, async () => {
      const result = await withDeadline(
        async (signal) => job.run(await job.input.parseAsync(input), this.#context(signal)),
        { clock: this.#deps.clock, ms, signal, error },
      );
      return result ? JSON.parse(JSON.stringify(result)) : undefined;
    });
  }

  #context(signal: AbortSignal): JobContext {
    let { cursor } = this.#claimed;
    const { origin } = this.#claimed;
    return {
      origin: origin ? { room: origin.rooms?.at(-1), people: origin.people, sources: origin.sources } : null,
      jobId: jobIdOf(this.#claimed),
      signal,
      attempt: this.#claimed.attempts,
      get cursor() {
        return cursor;
      },
      progress: (progress) => this.#setProgress(progress),
      recordUsage: (usage) => this.#deps.recordUsage?.({ purpose: this.job.name, ...usage }),
      checkpoint: async (next, writes) => {
        const stored = JSON.parse(JSON.stringify(next));
        if (await this.#write((record) => ({ ...record, cursor: stored }), { sync: true, writes })) {
          cursor = stored;
          return true;
        }
        this.#leaseLost.signal.throwIfAborted();
        return false;
      },
    };
  }

  #setProgress(progress: Progress): void {
    const { clock } = this.#deps;
    this.#progress = safeProgress(progress);
    if (this.#ended) return;
    const waitMs = Math.max(0, this.#renewedAt + PROGRESS_EVERY_MS - clock.now());
    this.#cancelProgressTimer ??= clock.after(waitMs, () => {
      this.#cancelProgressTimer = undefined;
      this.#renew();
    });
  }

  /** Also stores the latest progress, and notices a cancellation by another process. */
  #renew(): void {
    const { clock, onChange, onError } = this.#deps;
    this.#renewedAt = clock.now();
    this.#write((record) => record, { sync: false })
      .then((record) => record && this.#progress && onChange?.(record))
      .catch((error) => onError(toError(error, "storage_error", HINT)));
  }

  /** Renews the lease as it writes. Undefined if the lease is lost, or a condition of `writes` failed. */
  #write(
    change: (record: JobRecord) => JobRecord,
    { sync, writes = [] }: { sync: boolean; writes?: readonly Write[] },
  ): Promise<JobRecord | undefined> {
    const { store, clock } = this.#deps;
    const id = jobIdOf(this.#claimed);
    return retryOnConflict(`the job "${this.job.name}"`, async () => {
      const found = await jobRecords.get(store, id);
      const held = found?.value.lease;
      if (!found || held?.fence !== this.#claimed.fence) return void this.abort();
      const lease = newLease({ holder: held.holder, store, clock }, held.fence);
      const changed = change({ ...found.value, lease, progress: this.#progress ?? found.value.progress });
      const result = await store.commit([jobRecords.put(id, changed, found.version), ...writes], { sync });
      if (result.ok) return changed;
      return result.failed === 0 ? CONFLICT : undefined;
    });
  }
}
