import { sleep, systemClock } from "@greenroom/core";
import * as z from "zod";
import { type Failure, failureOf, isTransient, providerError, type Service } from "./failure.ts";

export interface RetryOptions {
  /** Further tries after a rate limit, an outage or a lost connection. Default: 1 for chat, otherwise 2. */
  readonly retries?: number | undefined;
}

export const retryShape = { retries: z.int().min(0).optional() };

export interface RetryPolicy {
  readonly retries: number;
  /** A service that asks for a longer wait is reported at once. */
  readonly longestWaitMs: number;
}

const FIRST_WAIT_MS = 250;

/** Reads a `Retry-After` header, which holds seconds or a date. */
export function retryAfterMs(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const waitMs = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return Number.isNaN(waitMs) ? undefined : waitMs;
}

/** Resolves to true when it is time for another try, and to false at once if there should be none. */
export async function waitToRetry(
  failure: Failure,
  retried: number,
  { retries, longestWaitMs }: RetryPolicy,
  signal: AbortSignal | undefined,
): Promise<boolean> {
  const waitMs = failure.retryAfterMs ?? Math.min(FIRST_WAIT_MS * 4 ** retried, longestWaitMs);
  if (retried >= retries || waitMs > longestWaitMs || !isTransient(failure)) return false;
  await sleep(systemClock, waitMs, signal);
  signal?.throwIfAborted();
  return true;
}

export interface ServiceCall {
  /** The texts in the request, which no error may repeat. */
  readonly sent: readonly string[];
  readonly retries?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** One request that does not stream. Rejects with `provider_error`, or with the signal's reason. */
export async function callService<Result>(
  service: Service,
  { sent, retries = 2, signal }: ServiceCall,
  send: () => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  for (let retried = 0; ; retried++) {
    try {
      return await send();
    } catch (thrown) {
      signal?.throwIfAborted();
      const failure = failureOf(service, thrown);
      if (await waitToRetry(failure, retried, { retries, longestWaitMs: 20_000 }, signal)) continue;
      throw providerError(service, failure, sent);
    }
  }
}
