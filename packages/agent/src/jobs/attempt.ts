import {
  type Clock,
  GreenroomError,
  type JobContext,
  type JobDefinition,
  type JobResult,
  LEASE_MS,
  LEASE_RENEW_MS,
  type Progress,
  type Store,
  toError,
  type Write,
} from "@greenroom/core";
import { traced } from "../tracing.ts";
import { failed, handedBack, succeeded } from "./moves.ts";
import { allowListed } from "./progress.ts";
import { changeJob, type JobRecord, jobIdOf } from "./record.ts";

export interface JobSite {
  readonly store: Store;
  readonly clock: Clock;
  readonly onError: (error: GreenroomError) => void;
  /** Sees a record after progress, or the end of an attempt, was stored. */
  readonly onChange: (record: JobRecord) => void;
}

export const DEFAULT_ATTEMPTS = 3;
const PROGRESS_EVERY_MS = 500;
const HINT = "Fix the cause, then queue it again with `jobs.retry`.";

export const leaseLost = (): GreenroomError =>
  new GreenroomError("lease_lost", {
    message: "The job was cancelled, or another process has taken it over.",
    hint: "Stop when the job's signal aborts.",
  });

/** One try at a claimed job. Every write is refused once the job is no longer this attempt's. */
export class Attempt {
  readonly #site: JobSite;
  readonly #job: JobDefinition;
  readonly #claimed: JobRecord;
  readonly #controller = new AbortController();
  readonly #stopped = Promise.withResolvers<never>();
  #progress: Progress | undefined;
  #beat = { at: 0, cancel: () => {} };
  #beatenAt = Number.NEGATIVE_INFINITY;
  #ended = false;
  #isLost = false;

  constructor(site: JobSite, job: JobDefinition, claimed: JobRecord) {
    this.#site = site;
    this.#job = job;
    this.#claimed = claimed;
  }

  stop(reason: GreenroomError): void {
    if (this.#ended) return;
    this.#stopped.reject(reason);
    this.#controller.abort(reason);
  }

  /** Ends on time even if the job ignores its signal. `shutdown` hands the job back. */
  async run(shutdown: AbortSignal): Promise<void> {
    const { clock, onChange, onError } = this.#site;
    const { name, timeoutMs, attempts = DEFAULT_ATTEMPTS } = this.#job;
    const timedOut = {
      message: `The job "${name}" took over ${timeoutMs} ms.`,
      hint: "Raise its `timeoutMs`.",
    };
    const cancelTimeout =
      timeoutMs && clock.after(timeoutMs, () => this.stop(new GreenroomError("timeout", timedOut)));
    shutdown.addEventListener("abort", () => this.stop(shutdown.reason));
    this.#beatAt(clock.now() + LEASE_RENEW_MS);

    let end: (record: JobRecord) => JobRecord;
    let failure: GreenroomError | undefined;
    try {
      shutdown.throwIfAborted();
      const result = await Promise.race([this.#stopped.promise, this.#work()]);
      end = (record) => succeeded(record, result, clock.now());
    } catch (thrown) {
      const error = toError(thrown, "job_failed", HINT);
      end = shutdown.aborted ? handedBack : (record) => failed(record, error.toJSON(), attempts, clock.now());
      failure = error;
    }
    this.#ended = true;
    this.#beat.cancel();
    if (cancelTimeout) cancelTimeout();
    const ended = await this.#write(end, { sync: true });
    if (ended) onChange(ended);
    if (failure && ended && !shutdown.aborted && this.#claimed.attempts >= attempts) onError(failure);
  }

  #work(): Promise<JobResult | undefined> {
    const job = this.#job;
    const { attempts, input } = this.#claimed;
    return traced(`job ${job.name}`, { "greenroom.job.attempt": attempts }, async () => {
      const result = await job.run(await job.input.parseAsync(input), this.#context());
      return result ? JSON.parse(JSON.stringify(result)) : undefined;
    });
  }

  #context(): JobContext {
    let { cursor } = this.#claimed;
    return {
      jobId: jobIdOf(this.#claimed),
      signal: this.#controller.signal,
      attempt: this.#claimed.attempts,
      get cursor() {
        return cursor;
      },
      progress: (progress) => {
        this.#progress = allowListed(progress);
        const at = this.#beatenAt + PROGRESS_EVERY_MS;
        if (at < this.#beat.at) this.#beatAt(Math.max(at, this.#site.clock.now()));
      },
      checkpoint: async (next, writes) => {
        const stored = JSON.parse(JSON.stringify(next));
        const change = (record: JobRecord) => ({ ...record, cursor: stored });
        if (await this.#write(change, { sync: true, writes })) {
          cursor = stored;
          return true;
        }
        if (this.#isLost) throw leaseLost();
        return false;
      },
    };
  }

  /** Renews the lease, stores the latest progress, and so also notices a cancellation from elsewhere. */
  #beatAt(at: number): void {
    const { clock, onChange, onError } = this.#site;
    if (this.#ended) return;
    const beat = async () => {
      const hasProgress = this.#progress !== undefined;
      this.#beatenAt = clock.now();
      this.#beatAt(clock.now() + LEASE_RENEW_MS);
      const record = await this.#write((held) => held, { sync: false });
      if (record && hasProgress) onChange(record);
    };
    const onTime = () => beat().catch((error) => onError(toError(error, "storage_error", HINT)));
    this.#beat.cancel();
    this.#beat = { at, cancel: clock.after(at - clock.now(), onTime) };
  }

  async #write(
    change: (held: JobRecord) => JobRecord,
    options: { sync: boolean; writes?: readonly Write[] },
  ) {
    const { store, clock } = this.#site;
    const whileHeld = (record: JobRecord | undefined) => {
      if (record?.lease?.fence === this.#claimed.fence) {
        const lease = { ...record.lease, expiresAt: clock.now() + LEASE_MS };
        return change({ ...record, lease, progress: this.#progress ?? record.progress });
      }
      this.#isLost = true;
      this.stop(leaseLost());
      return undefined;
    };
    const { record, ok } = await changeJob(store, jobIdOf(this.#claimed), whileHeld, options);
    return ok ? record : undefined;
  }
}
