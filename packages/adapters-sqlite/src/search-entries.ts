import { escapeId } from "@greenroom/core";
import type { Connection } from "./connection.ts";
import { LAST_POSITION } from "./queries.ts";

// A text or vector index is stored as its entries in order of change. A changed entry moves to the end, and
// a removed one leaves a marker there, so a process catches up by reading past the last revision it saw.
// `names.forgotten` is the last revision whose marker is gone: whoever is behind that must start again.

export interface SearchEntry<Body> {
  readonly revision: number;
  readonly id: string;
  readonly audience: string;
  /** Null marks a removal. */
  readonly body: Body | null;
}

const OWNED = `key BETWEEN (:owner << 32) AND (:owner << 32 | ${LAST_POSITION})`;
const NEXT_REVISION = `1 + max(
  (SELECT forgotten FROM names WHERE number = :owner),
  coalesce((SELECT max(key) FROM search_entries WHERE ${OWNED}) & ${LAST_POSITION}, 0))`;

const PUT = `REPLACE INTO search_entries VALUES (:owner << 32 | (${NEXT_REVISION}), :owner, :id, :audience, :body)`;
const REMOVE = `
  UPDATE search_entries SET key = :owner << 32 | (${NEXT_REVISION}), audience = NULL, body = NULL
  WHERE owner = :owner AND id = :id AND body NOT NULL`;
const CHANGES = `
  SELECT key & ${LAST_POSITION} AS revision, id, audience, body FROM search_entries
  WHERE key > (:owner << 32 | :seen) AND key <= (:owner << 32 | ${LAST_POSITION}) ORDER BY key LIMIT :limit`;

export function putEntry(
  sql: Connection,
  owner: number,
  { id, audience = [] }: { id: string; audience?: readonly string[] },
  body: string | Uint8Array,
): void {
  sql.run(PUT, { owner, id: escapeId(id), audience: JSON.stringify(audience), body });
}

export function removeEntry(sql: Connection, owner: number, id: string): void {
  sql.run(REMOVE, { owner, id: escapeId(id) });
}

export function dropEntries(sql: Connection, owner: number): void {
  sql.run(`UPDATE names SET forgotten = ${NEXT_REVISION} WHERE number = :owner`, { owner });
  sql.run(`DELETE FROM search_entries WHERE ${OWNED}`, { owner });
}

/** Markers still hold the ids of what was removed. */
export const FORGET_REMOVALS = `
  UPDATE names SET forgotten = max(forgotten, last) FROM (
    SELECT owner, max(key) & ${LAST_POSITION} AS last FROM search_entries NOT INDEXED
    WHERE body IS NULL GROUP BY owner
  ) WHERE number = owner;
  DELETE FROM search_entries WHERE body IS NULL`;

export const readForgotten = (sql: Connection, owner: number): number =>
  sql.get<{ forgotten: number }>("SELECT forgotten FROM names WHERE number = ?", owner)?.forgotten ?? 0;

export const readChanges = <Body>(sql: Connection, owner: number, seen: number, limit: number) =>
  sql.all<SearchEntry<Body>>(CHANGES, { owner, seen, limit });

/** The size in bytes of any one entry, if there is one. */
export const readBodySize = (sql: Connection, owner: number): number | undefined =>
  sql.get<{ size: number }>(
    `SELECT length(body) AS size FROM search_entries WHERE ${OWNED} AND body NOT NULL LIMIT 1`,
    { owner },
  )?.size;
