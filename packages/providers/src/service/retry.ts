import { sleep, systemClock } from "@greenroom/core";
import * as z from "zod";
import { type Failure, failureOf, faultOf, providerError, type Service } from "./failure.ts";

/** How often a request to a service is retried after a temporary failure. */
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

/** Reads `Retry-After`, which holds seconds or a date, or the finer `retry-after-ms` of OpenAI and Azure. */
export function retryAfterMs(headers: Pick<Headers, "get"> | undefined): number | undefined {
  const exact = Number(headers?.get("retry-after-ms"));
  if (exact > 0) return exact;
  const header = headers?.get("retry-after");
  if (!header) return undefined;
  const waitMs = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}

/** Resolves to true when it is time for another try, and to false at once if there should be none. */
export async function waitToRetry(
  failure: Failure,
  retried: number,
  { retries, longestWaitMs }: RetryPolicy,
  signal: AbortSignal | undefined,
): Promise<boolean> {
  const fault = faultOf(failure);
  if (fault?.kind !== "transient") return false;
  const waitMs = fault.retryAfterMs ?? Math.min(FIRST_WAIT_MS * 4 ** retried, longestWaitMs);
  if (retried >= retries || waitMs > longestWaitMs) return false;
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
