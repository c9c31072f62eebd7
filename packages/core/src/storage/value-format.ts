import { GreenroomError } from "../base/errors.ts";

/** Takes a stored value from one format to the next. It must not change the value that it is given. */
export type Upgrade = (older: never) => unknown;

/** A value of format 1 is stored bare. */
interface Stamped {
  readonly $format: number;
  readonly value: unknown;
}

const isStamped = (stored: unknown): stored is Stamped =>
  (stored as Partial<Stamped> | null)?.$format !== undefined;

/** Each record carries its own format, so an upgrade needs no pass over the store and no help from an adapter. */
export function createValueFormat<Value>(collection: string, upgrades: readonly Upgrade[]) {
  const newest = upgrades.length + 1;

  function upgrade(stored: unknown): unknown {
    const { $format, value } = isStamped(stored) ? stored : { $format: 1, value: stored };
    if ($format > newest) {
      throw new GreenroomError("store_too_new", {
        message: `A record in "${collection}" has format ${$format}, and this version reads up to ${newest}.`,
        hint: "Upgrade to the version that wrote it. The record was left untouched.",
      });
    }
    return upgrades.slice($format - 1).reduce((older, step) => step(older as never), value);
  }

  const isBare = (value: unknown) => newest === 1 && !isStamped(value);
  return {
    write: (value: Value): unknown => (isBare(value) ? value : { $format: newest, value }),
    read: <Found extends { readonly value: unknown }>(record: Found) =>
      (isBare(record.value) ? record : { ...record, value: upgrade(record.value) }) as Found & {
        value: Value;
      },
  };
}
