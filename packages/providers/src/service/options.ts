import { check } from "@greenroom/core";
import { z } from "zod";

export interface RetryOptions {
  /** Further tries after a rate limit, an outage or a lost connection. Default: 1 for chat, otherwise 2. */
  readonly retries?: number | undefined;
}

export const retryShape = { retries: z.int().min(0).optional() };

/** Refuses unknown options too, since a misspelt `baseURL` would send the key to the default service. */
export const checkOptions = <Shape extends z.ZodRawShape>(factory: string, shape: Shape, options: unknown) =>
  check(z.strictObject(shape), options, {
    code: "invalid_options",
    what: `options for ${factory}`,
    hint: `The options are ${Object.keys(shape).join(", ")}.`,
  });
