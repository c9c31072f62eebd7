import { once } from "node:events";
import { type Clock, type GreenroomError, sleep } from "@greenroom/core";
import { type ConnectionReporter, explained } from "./connection.ts";

const FIRST_DELAY_MS = 1_000;
const LONGEST_DELAY_MS = 60_000;
/** A server may open a socket only to refuse it, so a connection must last this long to count as good. */
const STEADY_MS = 30_000;

interface Redialling {
  readonly clock: Clock;
  readonly hint: string;
  readonly connection: ConnectionReporter;
  /** Told once of each kind of failure in a row. */
  report(error: GreenroomError): void;
}

/** Runs `connect`, which lasts as long as its connection, again and again with backoff. Returns its undo. */
export function redial(
  connect: (signal: AbortSignal) => Promise<void>,
  { clock, hint, report, connection }: Redialling,
) {
  const stopping = new AbortController();
  const { signal } = stopping;
  async function run(): Promise<void> {
    let failures = 0;
    let told: string | undefined;
    while (!signal.aborted) {
      const begunAt = clock.now();
      const error = await connect(signal).catch((thrown) => explained(thrown, hint));
      if (!signal.aborted) connection.down(error ?? explained("the other side closed it.", hint));
      if (clock.now() - begunAt >= STEADY_MS) [failures, told] = [0, undefined];
      if (error && !signal.aborted && error.message !== told) report(error);
      told = error?.message;
      await sleep(clock, Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** failures++), signal);
    }
  }
  const running = run();
  return () => {
    stopping.abort();
    return running;
  };
}

/** Resolves when the signal has aborted. */
export const aborted = async (signal: AbortSignal): Promise<void> =>
  void (signal.aborted || (await once(signal, "abort")));

/** Stops waiting for work that takes no signal. Unlike a race with `aborted`, it leaves no listener behind. */
export async function unlessAborted<Result>(
  work: Result | Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  const { promise, reject } = Promise.withResolvers<never>();
  const stop = () => reject(signal.reason);
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();
  return Promise.race([work, promise]).finally(() => signal.removeEventListener("abort", stop));
}
