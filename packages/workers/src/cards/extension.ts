import type { z } from "zod";
import { defined, type Fields, fieldsOf } from "./fields.ts";

const isEmptyList = (value: unknown) => Array.isArray(value) && value.length === 0;
const isBlank = (value: unknown) => isEmptyList(value) || (!value && value !== 0);

export const same = (a: unknown, b: unknown): boolean =>
  (isBlank(a) && isBlank(b)) || JSON.stringify(a) === JSON.stringify(b);

/** The key in `extensions` for what the format has no field for. */
const OURS = "greenroom";

export const oursIn = (owner: Fields): Fields => fieldsOf(fieldsOf(owner.extensions)[OURS]);

export function withOurs(owner: Fields, ours: Fields): Fields {
  const { [OURS]: _, ...others } = fieldsOf(owner.extensions);
  return { ...owner, extensions: Object.keys(ours).length > 0 ? { ...others, [OURS]: ours } : others };
}

/** Lays our extension over what was read from the standard fields. `null` unsets a field, and an invalid value is ignored. */
export function overlay<Value extends object>(read: Value, owner: Fields, { shape }: z.ZodObject): Value {
  const ours = oursIn(owner);
  const valid = Object.entries(shape).flatMap(([field, schema]) => {
    const parsed = Object.hasOwn(ours, field) ? schema.safeParse(ours[field] ?? undefined) : undefined;
    return parsed?.success ? [[field, isEmptyList(parsed.data) ? undefined : parsed.data]] : [];
  });
  return defined({ ...read, ...Object.fromEntries(valid) });
}

/** The overlay that makes `read` into `wanted`. */
export function shortfall(wanted: object, read: object, { shape }: z.ZodObject): Fields {
  const lost = Object.keys(shape).filter((field) => !same(fieldsOf(wanted)[field], fieldsOf(read)[field]));
  return Object.fromEntries(lost.map((field) => [field, fieldsOf(wanted)[field] ?? null]));
}
