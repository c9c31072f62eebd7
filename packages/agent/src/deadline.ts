import { type Clock, GreenroomError } from "@greenroom/core";

interface Deadline {
  readonly clock: Clock;
  readonly ms: number;
  /** Names the work in the timeout's message. */
  readonly what: string;
  readonly signal?: AbortSignal;
}

/** Waits for code that Greenroom was given, so that if it hangs it cannot hold up a room. */
export function withDeadline<Result>(
  work: Result | PromiseLike<Result>,
  deadline: Deadline,
): Promise<Result> {
  const { clock, ms, what, signal } = deadline;
  return new Promise((resolve, reject) => {
    const settleWith =
      <Value>(settle: (value: Value) => void) =>
      (value: Value) => {
        cancelTimer();
        signal?.removeEventListener("abort", onAbort);
        settle(value);
      };
    const fail = settleWith(reject);
    const onAbort = () => fail(signal?.reason);
    const cancelTimer = clock.after(ms, () =>
      fail(
        new GreenroomError("timeout", {
          message: `${what} took more than ${ms} ms.`,
          hint: "Make it return sooner.",
        }),
      ),
    );
    Promise.resolve(work).then(settleWith(resolve), fail);
    if (signal?.aborted) onAbort();
    else signal?.addEventListener("abort", onAbort);
  });
}
