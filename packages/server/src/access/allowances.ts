import { type Clock, GreenroomError } from "@greenroom/core";
import type { ServerLimits } from "../options.ts";
import type { Caller } from "./caller.ts";

const MINUTE_MS = 60_000;

/** The seconds that a `rate_limited` error asks the caller to wait. */
export const retryAfter = new WeakMap<object, number>();

/** Lets each person spend a minute's allowance at once, and gives it back evenly. Returns the wait, if any. */
function createRate(perMinute: number, clock: Clock) {
  const repaidAt = new Map<string, number>();
  let sweptAt = clock.now();
  return (personId: string): number => {
    const now = clock.now();
    if (now - sweptAt > MINUTE_MS) {
      sweptAt = now;
      for (const [id, at] of repaidAt) if (at <= now) repaidAt.delete(id);
    }
    const next = Math.max(now, repaidAt.get(personId) ?? 0) + MINUTE_MS / perMinute;
    const waitMs = Math.round(next - now - MINUTE_MS);
    if (waitMs <= 0) repaidAt.set(personId, next);
    return waitMs;
  };
}

/** What each person may still ask of this process. The operator has no limits. */
export function createAllowances(limits: ServerLimits, clock: Clock) {
  const rates = {
    requests: createRate(limits.requestsPerMinute, clock),
    messages: createRate(limits.messagesPerMinute, clock),
  };
  const open = new Map<string, number>();

  function spend({ person, operator }: Caller, what: keyof typeof rates): void {
    const seconds = operator ? 0 : Math.ceil(rates[what](person.id) / 1_000);
    if (seconds <= 0) return;
    const error = new GreenroomError("rate_limited", {
      message: `The limit is ${limits[`${what}PerMinute`]} ${what} a minute.`,
      hint: `Try again in ${seconds} s.`,
    });
    retryAfter.set(error, seconds);
    throw error;
  }

  function assertMayConnect({ person, operator }: Caller): void {
    if (operator || (open.get(person.id) ?? 0) < limits.connections) return;
    throw new GreenroomError("rate_limited", {
      message: `The limit is ${limits.connections} open connections.`,
      hint: "Close one first.",
    });
  }

  /** Counts an open connection, and returns its undo. */
  function connect(caller: Caller): () => void {
    assertMayConnect(caller);
    const { id } = caller.person;
    open.set(id, (open.get(id) ?? 0) + 1);
    return () => {
      const left = (open.get(id) ?? 0) - 1;
      if (left > 0) open.set(id, left);
      else open.delete(id);
    };
  }

  return { spend, assertMayConnect, connect };
}

export type Allowances = ReturnType<typeof createAllowances>;
