import type { z } from "zod";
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
