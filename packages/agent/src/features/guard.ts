import { type Clock, GreenroomError, toError } from "@greenroom/core";
import { withDeadline, within } from "../deadline.ts";

/** What a feature threw, as an error that names the feature and its part. A Greenroom error keeps its code. */
export function featureError(feature: string, what: string, cause: unknown): GreenroomError {
  const error = toError(cause, "feature_failed", "Correct the feature, or leave it out.");
  const message = `The feature "${feature}" failed in ${what}. ${error.message}`;
  return new GreenroomError(error.code, { ...error.toJSON(), message, cause });
}

/** One call into a feature's code. */
export interface FeatureCall {
  readonly feature: string;
  /** The part that is called, as in `its lookup "tides"`. */
  readonly what: string;
  readonly ms: number;
  readonly signal?: AbortSignal;
}

/** Calls features' code, so that one that throws or hangs fails alone and under its own name. */
export class Guard {
  readonly #clock: Clock;
  readonly report: (error: unknown) => void;

  constructor(clock: Clock, report: (error: unknown) => void) {
    this.#clock = clock;
    this.report = report;
  }

  /** Rejects with the feature's name if the work fails or is late. */
  async run<Result>(
    { feature, what, ms, signal }: FeatureCall,
    work: (signal: AbortSignal) => Result | Promise<Result>,
  ): Promise<Result> {
    try {
      return await withDeadline(work, { clock: this.#clock, ms, what: "It", signal });
    } catch (error) {
      signal?.throwIfAborted();
      throw featureError(feature, what, error);
    }
  }

  /** Reports a failure and gives undefined. Work that returns at once costs no timer and no promise. */
  attempt<Result>(
    call: FeatureCall,
    work: () => Result | Promise<Result>,
  ): Result | undefined | Promise<Result | undefined> {
    const result = this.attemptNow(call, work);
    if (typeof (result as Promise<Result> | undefined)?.then !== "function") return result;
    const { feature, what, ms, signal } = call;
    return within({ clock: this.#clock, ms, what: "It", signal }, () => result).catch((error) => {
      // An aborted turn no longer waits for it, and so would leave its failure unhandled.
      if (signal?.aborted) Promise.resolve(result).catch(() => {});
      else this.report(featureError(feature, what, error));
      return undefined;
    });
  }

  /** The same for a part that cannot be waited for. */
  attemptNow<Result>(
    { feature, what }: Pick<FeatureCall, "feature" | "what">,
    work: () => Result,
  ): Result | undefined {
    try {
      return work();
    } catch (error) {
      return void this.report(featureError(feature, what, error));
    }
  }
}
