import { type LogEntry, type LogReader, unescapeId } from "@greenroom/core";
import type { Sql } from "./database.ts";
import { keyOf, logKey, MOST_ROWS, sqlLimit } from "./keys.ts";

export const isSeq = (seq: number): boolean => Number.isInteger(seq) && seq >= 1 && seq <= MOST_ROWS;

export function logReader(sql: Sql, tenant: string): LogReader {
  async function read(where: string, ...values: unknown[]): Promise<LogEntry[]> {
    const select = `SELECT seq, id, value FROM ${sql.schema}.log_entries WHERE ${where}`;
    return (await sql.query<LogEntry<string>>(select, values))
      .map(({ seq, id, value }) => ({ seq, id: unescapeId(id), value: JSON.parse(value) }))
      .sort((a, b) => a.seq - b.seq);
  }
  return {
    async range(log, { after = 0, before = Infinity, limit, newest }) {
      const first = Math.max(after + 1, 1);
      const last = Math.min(before - 1, MOST_ROWS);
      if (first > last) return [];
      const where = `log = $1 AND seq BETWEEN $2 AND $3 ORDER BY seq ${newest ? "DESC" : "ASC"} LIMIT $4`;
      return read(where, logKey(tenant, log), first, last, sqlLimit(limit));
    },
    byId: (log, ids) =>
      read(
        "key = ANY ($1::uuid[])",
        ids.map((id) => keyOf(logKey(tenant, log), id)),
      ),
    bySeq: (log, seqs) =>
      read("log = $1 AND seq = ANY ($2::integer[])", logKey(tenant, log), seqs.filter(isSeq)),
  };
}
