import { sleep, systemClock } from "./clock.ts";

/** Waits if the slice of time is used up. Calls made together pass their `work`, so that each counts against the next. */
export type Pause = <Result = void>(work?: () => Result) => Promise<Awaited<Result>>;

/** A store may answer without ever leaving the event loop. Awaiting this between reads lets other work run. */
export function createPause(sliceMs = 10, rest: () => Promise<void> = () => sleep(systemClock, 1)): Pause {
  let since = performance.now();
  let resting: Promise<void> | undefined;
  function resume(): void {
    since = performance.now();
    resting = undefined;
  }
  return async <Result>(work?: () => Result): Promise<Awaited<Result>> => {
    while (performance.now() - since >= sliceMs) {
      resting ??= rest().then(resume);
      await resting;
    }
    return await (work?.() as Result);
  };
}
