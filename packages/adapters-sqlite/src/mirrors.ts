import { setImmediate as nextTurn } from "node:timers/promises";
import { unescapeId } from "@greenroom/core";
import { type Connection, type Name, nameKey } from "./connection.ts";
import type { Database } from "./database.ts";
import { readChanges, readForgotten } from "./search-entries.ts";

/** Entries loaded before other work gets a turn. */
const SLICE = 250;
/** Past this size in all, mirrors that have been idle this long are dropped. */
const SPARE_BYTES = 64 * 2 ** 20;
const IDLE_MS = 600_000;
const OVERHEAD_BYTES = 200;

interface Removable {
  delete(id: string): void;
}

/** How one kind of index is built from stored entries. */
export interface IndexKind<Index, Body> {
  create(): Index;
  add(index: Index, id: string, body: Body, audience: readonly string[]): void;
}

/** Copies in memory of the stored indexes that are being searched. */
export interface Mirrors<Index> {
  /** The index, with every change that any process has committed so far. */
  current(name: Name): Promise<Index>;
  clear(): void;
}

interface Mirror<Index> {
  readonly index: Index;
  seen: number;
  readonly forgotten: number;
  bytes: number;
  usedAt: number;
}

export function createMirrors<Index extends Removable, Body extends { readonly length: number }>(
  database: Database,
  kind: IndexKind<Index, Body>,
): Mirrors<Index> {
  /** Least recently used first. */
  const mirrors = new Map<string, Mirror<Index>>();
  let bytes = 0;

  function drop(key: string): void {
    bytes -= mirrors.get(key)?.bytes ?? 0;
    mirrors.delete(key);
  }

  /** Gives the index once there is nothing more to load. */
  function advance(sql: Connection, name: Name): Index | undefined {
    const key = nameKey(name);
    const owner = sql.lookUp(name);
    if (!owner) return kind.create();
    const mirror = usable(mirrors.get(key), readForgotten(sql, owner), kind);
    const loaded = load(sql, owner, mirror, kind);
    drop(key);
    mirror.bytes += loaded.bytes;
    mirror.usedAt = performance.now();
    mirrors.set(key, mirror);
    bytes += mirror.bytes;
    for (const [other, { usedAt }] of mirrors) {
      if (bytes <= SPARE_BYTES || mirror.usedAt - usedAt < IDLE_MS) break;
      drop(other);
    }
    return loaded.count < SLICE ? mirror.index : undefined;
  }

  return {
    async current(name) {
      for (;;) {
        const index = await database.read((sql) => sql.transaction("DEFERRED", () => advance(sql, name)));
        if (index) return index;
        await nextTurn();
      }
    },
    clear() {
      mirrors.clear();
      bytes = 0;
    },
  };
}

/** The mirror, or an empty one if it missed removals whose markers are gone. */
function usable<Index>(mirror: Mirror<Index> | undefined, forgotten: number, kind: { create(): Index }) {
  if (mirror && (mirror.forgotten === forgotten || mirror.seen >= forgotten)) return mirror;
  return { index: kind.create(), seen: 0, forgotten, bytes: 0, usedAt: 0 };
}

function load<Index extends Removable, Body extends { readonly length: number }>(
  sql: Connection,
  owner: number,
  mirror: Mirror<Index>,
  kind: IndexKind<Index, Body>,
): { count: number; bytes: number } {
  const changes = readChanges<Body>(sql, owner, mirror.seen, SLICE);
  let bytes = 0;
  for (const { revision, id, audience, body } of changes) {
    if (body === null) mirror.index.delete(unescapeId(id));
    else kind.add(mirror.index, unescapeId(id), body, JSON.parse(audience));
    mirror.seen = revision;
    bytes += OVERHEAD_BYTES + (body?.length ?? 0);
  }
  return { count: changes.length, bytes };
}
