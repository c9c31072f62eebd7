import type { Clock, ErrorInfo } from "@greenroom/core";

const FIRST_BACKOFF_MS = 1_000;
const LONGEST_BACKOFF_MS = 5 * 60_000;
/** A service that is expected back is tried more often, since people are waiting for it. */
const LONGEST_OUTAGE_BACKOFF_MS = 60_000;
/**
 * A quota may be raised long before the time that its refusal named.
 * @limit Wait for a service's `Retry-After`
 */
const LONGEST_RETRY_AFTER_MS = 3_600_000;
const MOST_AT_ONCE = 32;

type Faulted = Pick<ErrorInfo, "fault">;

export const isTransient = ({ fault }: Faulted): boolean => fault?.kind === "transient";

const retryAfterMs = ({ fault }: Faulted): number =>
  Math.min((fault?.kind === "transient" && fault.retryAfterMs) || 0, LONGEST_RETRY_AFTER_MS);

/** How long to wait after the nth failure in a row: 1, 4, 16 seconds and so on, or longer if the service asks. */
export function backoffMs(failures: number, error: Faulted = {}): number {
  const longestMs = isTransient(error) ? LONGEST_OUTAGE_BACKOFF_MS : LONGEST_BACKOFF_MS;
  return Math.max(Math.min(FIRST_BACKOFF_MS * 4 ** (failures - 1), longestMs), retryAfterMs(error));
}

/** The service should be left alone until this time, because of this error. */
export interface Hold {
  readonly until: number;
  readonly error: ErrorInfo;
}

/**
 * What this process knows of one service's health, shared by all that wait for it. After a transient failure it
 * holds their retries back, then lets one through as a probe, and one more at once for each that is answered.
 */
export class CircuitBreaker {
  readonly #clock: Clock;
  readonly #queue = new Set<() => void>();
  #outage: (Hold & { failures: number; failedAt: number; askedUntil: number }) | undefined;
  #slots = 1;
  #running = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** No call has been answered since the last failure. */
  get isDown(): boolean {
    return this.#outage !== undefined;
  }

  /**
   * A failure may be one request's own fault, so first attempts are held only by the service's Retry-After, and
   * only once a call made after the first wait has failed too.
   */
  holdOn(attempt: "first" | "retry"): Hold | undefined {
    const outage = this.#outage;
    if (!outage || (attempt === "first" && outage.failures < 2)) return undefined;
    const until = attempt === "retry" ? outage.until : outage.askedUntil;
    return until > this.#clock.now() ? { until, error: outage.error } : undefined;
  }

  /** Calls that fail during a hold count as one failure, so a burst of them does not lengthen the wait. */
  failed(error: ErrorInfo): Hold {
    const now = this.#clock.now();
    const held = this.holdOn("retry");
    const failures = (this.#outage?.failures ?? 0) + (held ? 0 : 1);
    const askedUntil = Math.max(this.#outage?.askedUntil ?? 0, now + retryAfterMs(error));
    const until = Math.max(held?.until ?? now + backoffMs(failures, error), askedUntil);
    this.#outage = { until, error, failures, failedAt: now, askedUntil };
    this.#slots = 1;
    return this.#outage;
  }

  /** The service answered a call. One that began before the last failure says nothing of how it is now. */
  answered(startedAt: number): void {
    if (this.#outage && startedAt <= this.#outage.failedAt) return;
    this.#outage = undefined;
    if (this.#running > 0) this.#slots = Math.min(this.#slots + 1, MOST_AT_ONCE);
    this.#fillSlots();
  }

  /** Runs a retry once a slot is free, or not at all if `signal` aborts before that. */
  async inSlot<Result>(retry: () => Promise<Result> | undefined, signal: AbortSignal) {
    const { promise: gotSlot, resolve } = Promise.withResolvers<boolean>();
    const enter = () => resolve(true);
    signal.addEventListener("abort", () => this.#queue.delete(enter) && resolve(false));
    this.#queue.add(enter);
    this.#fillSlots();
    if (!(await gotSlot)) return undefined;
    try {
      return await retry();
    } finally {
      this.#running--;
      this.#fillSlots();
      // The next outage may be one that only another process has seen, so it too begins with one probe.
      if (this.#running === 0) this.#slots = 1;
    }
  }

  #fillSlots(): void {
    for (const enter of this.#queue) {
      if (this.#running >= this.#slots) return;
      this.#queue.delete(enter);
      this.#running++;
      enter();
    }
  }
}
