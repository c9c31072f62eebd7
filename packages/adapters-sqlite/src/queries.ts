import type { Connection } from "./connection.ts";

/** The highest position in a log or search index: the low half of a `key`. */
export const LAST_POSITION = 2 ** 32 - 1;

/** To SQLite a negative limit means none, and Infinity is an error. */
export const sqlLimit = (limit: number): number => Math.max(0, Math.min(Math.floor(limit), LAST_POSITION));

/** Reads for each item, all as of one moment. */
export const readEach = <Item, Result>(
  sql: Connection,
  items: readonly Item[],
  read: (item: Item) => Result,
): Result[] => (items.length > 1 ? sql.transaction("DEFERRED", () => items.map(read)) : items.map(read));
