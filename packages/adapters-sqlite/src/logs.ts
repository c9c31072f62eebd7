import type { LogEntry, LogReader, Write } from "@greenroom/core";
import { escapeId, unescapeId } from "@greenroom/core";
import type { Connection } from "./connection.ts";
import type { Database } from "./database.ts";
import { LAST_POSITION, readEach, sqlLimit } from "./queries.ts";

type Row = LogEntry<string>;

const SELECT = `SELECT key & ${LAST_POSITION} AS seq, id, value FROM log_entries`;
const BY_SEQ = `${SELECT} WHERE key = ? << 32 | ?`;
const BY_ID = `${SELECT} WHERE log = ? AND id = ?`;
const RANGE = `${SELECT} WHERE key BETWEEN (:log << 32 | :first) AND (:log << 32 | :last) ORDER BY key`;
const OLDEST = `${RANGE} LIMIT :limit`;
const NEWEST = `${RANGE} DESC LIMIT :limit`;
const APPEND = `
  INSERT OR IGNORE INTO log_entries SELECT :log << 32 | :seq, :log, :id, :value
  WHERE :seq = 1 OR EXISTS (SELECT 1 FROM log_entries WHERE key = (:log << 32 | :seq) - 1)`;

const isSeq = (seq: number) => Number.isInteger(seq) && seq >= 1 && seq <= LAST_POSITION;
const toEntry = ({ seq, id, value }: Row): LogEntry => ({
  seq,
  id: unescapeId(id),
  value: JSON.parse(value),
});

/** False if the write's condition does not hold. */
export function writeLog(sql: Connection, tenant: string, write: Extract<Write, { log: string }>): boolean {
  const { seq } = write;
  if (!isSeq(seq)) return false;
  const log = sql.intern({ tenant, kind: "log", name: write.log });
  const value = JSON.stringify(write.value ?? null);
  if (write.op === "append") return sql.run(APPEND, { log, seq, id: escapeId(write.id), value }) > 0;
  return sql.run("UPDATE log_entries SET value = ? WHERE key = ? << 32 | ?", value, log, seq) > 0;
}

export function logReader(database: Database, tenant: string): LogReader {
  const pick = (name: string, select: string, wanted: readonly (string | number)[]) =>
    database.read((sql) => {
      const log = sql.lookUp({ tenant, kind: "log", name });
      return readEach(sql, [...new Set(wanted)], (each) => sql.get<Row>(select, log, each))
        .filter((row) => row !== undefined)
        .sort((a, b) => a.seq - b.seq)
        .map(toEntry);
    });
  return {
    range: (name, { after = 0, before = Infinity, limit, newest }) =>
      database.read((sql) => {
        const first = Math.max(after + 1, 1);
        const last = Math.min(before - 1, LAST_POSITION);
        if (first > last) return [];
        const log = sql.lookUp({ tenant, kind: "log", name });
        const rows = sql.all<Row>(newest ? NEWEST : OLDEST, { log, first, last, limit: sqlLimit(limit) });
        return (newest ? rows.reverse() : rows).map(toEntry);
      }),
    byId: (name, ids) => pick(name, BY_ID, ids.map(escapeId)),
    bySeq: (name, seqs) => pick(name, BY_SEQ, seqs.filter(isSeq)),
  };
}
