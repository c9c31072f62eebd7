import type { z } from "zod";

/** A JSON object from a stranger's file. */
export type Fields = Readonly<Record<string, unknown>>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});

export const textOf = (value: unknown): string | undefined =>
  typeof value === "string" && value.trim() ? value : undefined;

export const numberOf = (value: unknown): number | undefined => {
  const number = typeof value === "number" ? value : Number(textOf(value));
  return Number.isFinite(number) ? number : undefined;
};

export function countOf(value: unknown): number | undefined {
  const number = numberOf(value);
  return number !== undefined && number >= 0 ? number : undefined;
}

/** The non-blank texts of a list, or of a lone text. Undefined if there are none. */
export function textsOf(value: unknown): string[] | undefined {
  const texts = [value].flat().flatMap((item) => textOf(item) ?? []);
  return texts.length > 0 ? texts : undefined;
}

export const defined = <Value extends object>(value: Value): Value =>
  Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as Value;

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
