import { checkIndexEntries, escapeId, GreenroomError, type Write } from "@greenroom/core";
import { keyOf, listKey, logKey, recordKey, textKey } from "./keys.ts";
import { isSeq } from "./logs.ts";
import { termNumber } from "./text.ts";

/** A write as `commit_all` reads it, and what it must lock. */
export interface Encoded {
  readonly row: object;
  readonly lock: string;
  /** One lock on its family can stand for any number of its members'. */
  readonly family: string;
  readonly exclusive: boolean;
}

function toJson(value: unknown): string {
  try {
    return JSON.stringify(value ?? null) ?? "null";
  } catch (cause) {
    const hint = "Store plain JSON, with no cycles and no bigint.";
    throw new GreenroomError("storage_error", { message: "A value is not JSON.", hint, cause });
  }
}

function encodeRecord(tenant: string, write: Extract<Write, { collection: string }>): Encoded {
  const { op, collection, id, ifVersion } = write;
  const key = recordKey(tenant, collection, id);
  // As text, since JSON would turn NaN into no condition at all.
  const row = { op, key, ifVersion: ifVersion?.toString() };
  if (write.op === "put") {
    const { indexes = [] } = write;
    checkIndexEntries(collection, indexes);
    const lists = Object.fromEntries(
      indexes.map((entry) => [listKey(tenant, collection, entry.key), entry.order]),
    );
    Object.assign(row, {
      tenant,
      name: escapeId(collection),
      id: escapeId(id),
      value: toJson(write.value),
      lists,
    });
  }
  return { row, lock: key, family: `${tenant} records ${collection}`, exclusive: op !== "check" };
}

function encodeLog(tenant: string, write: Extract<Write, { log: string }>): Encoded {
  const log = logKey(tenant, write.log);
  const row = { op: write.op, log, seq: isSeq(write.seq) ? write.seq : 0, value: toJson(write.value) };
  if (write.op === "append") {
    Object.assign(row, {
      key: keyOf(log, write.id),
      tenant,
      name: escapeId(write.log),
      id: escapeId(write.id),
    });
  }
  return { row, lock: log, family: `${tenant} logs`, exclusive: true };
}

function encodeText(tenant: string, write: Extract<Write, { index: string }>): Encoded {
  const owner = textKey(tenant, write.index);
  const row = { owner, key: keyOf(owner, write.id) };
  if (write.op === "index") {
    const repeats = new Map<string, number>();
    for (const term of write.terms) repeats.set(term, (repeats.get(term) ?? 0) + 1);
    Object.assign(row, {
      id: escapeId(write.id),
      length: write.terms.length,
      audience: write.audience?.map(escapeId) ?? [],
      terms: `{${Array.from(repeats.keys(), (term) => termNumber(owner, term))}}`,
      repeats: `{${[...repeats.values()]}}`,
    });
  }
  return { row, lock: owner, family: `${tenant} text`, exclusive: true };
}

export function encode(tenant: string, write: Write): Encoded {
  if ("collection" in write) return encodeRecord(tenant, write);
  return "log" in write ? encodeLog(tenant, write) : encodeText(tenant, write);
}
