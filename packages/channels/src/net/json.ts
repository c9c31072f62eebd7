import * as z from "zod";

const keepDigits = (_key: string, value: unknown, context?: { source?: string }) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) ? context?.source : value;

/** JSON in which an integer past 2^53 becomes its digits, where `JSON.parse` would round it. */
export const parseJson = (text: string): unknown =>
  JSON.parse(text, /\d{16}/.test(text) ? keepDigits : undefined);

/** Has `JSON.stringify` write these digits as a number, however many they are. */
export const jsonInteger = (digits: string): unknown =>
  /^-?(?:0|[1-9]\d*)$/.test(digits)
    ? (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON(digits)
    : digits;

/** Platforms send ids as numbers or as strings. */
export const wireId = z.union([z.int(), z.string().min(1).max(100)]).transform(String);
