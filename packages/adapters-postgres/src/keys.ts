import { hash } from "node:crypto";

/**
 * The 128-bit key of a row, as Postgres reads a uuid. A B-tree entry holds under 3 kB, which an id made of
 * other ids can pass, so rows are found by a hash of their scope, name and id.
 */
export const keyOf = (...parts: readonly string[]): string =>
  hash("sha256", JSON.stringify(parts)).slice(0, 32);

/** The most of a key that is exact as a JSON number. */
export const numberOf = (key: string): number => Number.parseInt(key.slice(0, 13), 16);

export const recordKey = (tenant: string, collection: string, id: string) =>
  keyOf("record", tenant, collection, id);
export const listKey = (tenant: string, collection: string, key: string) =>
  keyOf("list", tenant, collection, key);
export const logKey = (tenant: string, log: string) => keyOf("log", tenant, log);
export const textKey = (tenant: string, index: string) => keyOf("text", tenant, index);

export const MOST_ROWS = 2 ** 31 - 1;

/** To Postgres a negative or infinite limit is an error. */
export const sqlLimit = (limit: number): number => Math.max(0, Math.min(Math.floor(limit) || 0, MOST_ROWS));
