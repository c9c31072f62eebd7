import { check } from "@greenroom/core";
import { z } from "zod";

export const having = (method: string, what: string) =>
  z.custom((value) => typeof Object(value)[method] === "function", `expected ${what}`);

export const checkOptions = <Schema extends z.ZodType>(factory: string, schema: Schema, options: unknown) =>
  check(schema, options, {
    code: "invalid_options",
    what: `options for ${factory}`,
    hint: "Correct the options that the message names.",
  });
