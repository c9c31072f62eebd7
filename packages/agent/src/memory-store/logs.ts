import type { LogEntry, LogReader } from "@greenroom/core";
import type { Shelf } from "./shelf.ts";

export interface Log {
  readonly entries: LogEntry[];
  readonly seqOf: Map<string, number>;
}

export function restoreLog(saved: readonly LogEntry[] = []): Log {
  const seqOf = new Map<string, number>();
  for (const { id, seq } of saved) seqOf.set(id, seq);
  return { entries: [...saved], seqOf };
}

function pick(log: Log | undefined, seqs: readonly number[]): LogEntry[] {
  const distinct = seqs.length > 1 ? [...new Set(seqs)].sort((a, b) => a - b) : seqs;
  return distinct.map((seq) => log?.entries[seq - 1]).filter((entry) => entry !== undefined);
}

export const logReader = (logs: Shelf<Log, unknown>): LogReader => ({
  async range(name, { after = 0, before = Infinity, limit, newest }) {
    const entries = logs.find(name)?.entries ?? [];
    const start = Math.max(after, 0);
    const end = Math.min(before - 1, entries.length);
    if (end <= start || limit <= 0) return [];
    return newest
      ? entries.slice(Math.max(start, end - limit), end)
      : entries.slice(start, Math.min(end, start + limit));
  },
  async byId(name, ids) {
    const log = logs.find(name);
    const seqs = ids.map((id) => log?.seqOf.get(id) ?? 0);
    return pick(log, seqs);
  },
  bySeq: async (name, seqs) => pick(logs.find(name), seqs),
});
