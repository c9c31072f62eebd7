import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import * as z from "zod";
import { GreenroomError } from "./errors.ts";
import type { JsonSchema } from "./json.ts";

/** A schema of zod, valibot, ArkType or any other library that follows Standard Schema. */
export type StandardSchema<Input = unknown, Output = Input> = StandardSchemaV1<Input, Output>;

/** What a schema takes. */
export type InputOf<Schema extends StandardSchema> = StandardSchemaV1.InferInput<Schema>;

/** What a schema gives. */
export type OutputOf<Schema extends StandardSchema> = StandardSchemaV1.InferOutput<Schema>;

export const standardSchema = z.custom<StandardSchema>(
  (value) => typeof Object(value)["~standard"]?.validate === "function",
  "must be a Standard Schema, such as one of zod 4, valibot or ArkType",
);

/** The parsed value, or one line that names each wrong field. */
export async function parseWith<Schema extends StandardSchema>(
  schema: Schema,
  value: unknown,
): Promise<{ value: OutputOf<Schema> } | { problem: string }> {
  const result = await schema["~standard"].validate(value);
  if (!result.issues) return { value: result.value };
  const lines = Array.from(result.issues, ({ path = [], message }) => {
    const keys = Array.from(path, (step) => String(typeof step === "object" ? step.key : step));
    return keys.length > 0 ? `${keys.join(".")}: ${message}` : message;
  });
  return { problem: lines.join("; ") };
}

/** What a model must write for `schema` to accept it. */
export function jsonSchemaOf(schema: StandardSchema): JsonSchema {
  const { vendor, jsonSchema } = schema["~standard"] as Partial<StandardJSONSchemaV1.Props>;
  const whole =
    schema instanceof z.core.$ZodType
      ? z.toJSONSchema(schema, { io: "input", unrepresentable: "any" })
      : jsonSchema?.input({ target: "draft-2020-12" });
  if (!whole) {
    throw new GreenroomError("invalid_options", {
      message: `This schema of ${vendor} gives no JSON Schema, which is what a model is shown.`,
      hint: 'For zod 3, import it from "zod/v4". For valibot, wrap it in `toStandardJsonSchema` from @valibot/to-json-schema. A tool can also be given `parameters`.',
    });
  }
  const { $schema: _dialect, ...described } = whole;
  return described;
}
