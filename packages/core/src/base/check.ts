import * as z from "zod";
import { type ErrorCode, GreenroomError } from "./errors.ts";

/** One line that names each wrong field and what is wrong with it. */
export function describeIssues(error: z.ZodError): string {
  return error.issues
    .map(({ path, message }) => (path.length ? `${path.join(".")}: ${message}` : message))
    .join("; ");
}

/** Parses `value`, or throws a coded error that names `what` and the wrong fields. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  { what, hint, code = "invalid_input" }: { what: string; hint: string; code?: ErrorCode },
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const overLimit =
    code === "invalid_input" && result.error.issues.every((issue) => issue.code === "too_big");
  throw new GreenroomError(overLimit ? "too_large" : code, {
    message: `Invalid ${what}. ${describeIssues(result.error)}`,
    hint,
  });
}

/** Parses the options of the function named `factory`. */
export const checkOptions = <Schema extends z.ZodType>(factory: string, schema: Schema, options: unknown) =>
  check(schema, options, {
    code: "invalid_options",
    what: `options for ${factory}`,
    hint: "Correct the options that the message names.",
  });

/** Whole milliseconds. A timer that is set for longer fires at once. */
export const durationSchema = z
  .int()
  .positive()
  .max(2 ** 31 - 1);

/** The schema of an injected part, which is known by its methods. */
export const having = <Value = unknown>(methods: string | readonly string[], what: string) =>
  z.custom<Value>(
    (value) => [methods].flat().every((name) => typeof Object(value)[name] === "function"),
    `expected ${what}`,
  );
