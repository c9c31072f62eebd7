import { type CommitResult, checkIndexEntries, type Write } from "@greenroom/core";
import { setRecord } from "./records.ts";
import { setText } from "./text.ts";
import type { Workspace } from "./workspace.ts";

type Undo = () => void;
type WriteOf<Op extends Write["op"]> = Extract<Write, { op: Op }>;

const OK: CommitResult = { ok: true };
const NOTHING_TO_UNDO: Undo = () => {};

function writeRecord(workspace: Workspace, write: WriteOf<"put" | "delete" | "check">): Undo | undefined {
  const { id, ifVersion } = write;
  const records = workspace.records.open(write.collection);
  const before = records.byId.get(id);
  const version = before?.record.version ?? 0;
  if (ifVersion !== undefined && ifVersion !== version) return undefined;
  if (write.op === "check") return NOTHING_TO_UNDO;
  if (write.op === "put") {
    const { value, indexes = [] } = write;
    checkIndexEntries(write.collection, indexes);
    setRecord(records, id, { record: { id, version: version + 1, value }, indexes });
  } else setRecord(records, id, undefined);
  return () => setRecord(records, id, before);
}

function append(workspace: Workspace, { log, seq, id, value }: WriteOf<"append">): Undo | undefined {
  const { entries, seqOf } = workspace.logs.open(log);
  if (seq !== entries.length + 1 || seqOf.has(id)) return undefined;
  entries.push({ seq, id, value });
  seqOf.set(id, seq);
  return () => {
    entries.pop();
    seqOf.delete(id);
  };
}

function replace(workspace: Workspace, { log, seq, value }: WriteOf<"replace">): Undo | undefined {
  const entries = workspace.logs.find(log)?.entries ?? [];
  const before = entries[seq - 1];
  if (!before) return undefined;
  entries[seq - 1] = { seq, id: before.id, value };
  return () => {
    entries[seq - 1] = before;
  };
}

function writeText(workspace: Workspace, write: WriteOf<"index" | "unindex">): Undo {
  const { id } = write;
  const texts = workspace.texts.open(write.index);
  const before = texts.byId.get(id);
  const next = write.op === "index" ? { id, terms: write.terms, audience: write.audience ?? [] } : undefined;
  setText(texts, id, next);
  return () => setText(texts, id, before);
}

/** Gives nothing, and changes nothing, if the write's condition does not hold. */
function apply(workspace: Workspace, write: Write): Undo | undefined {
  switch (write.op) {
    case "put":
    case "delete":
    case "check":
      return writeRecord(workspace, write);
    case "append":
      return append(workspace, write);
    case "replace":
      return replace(workspace, write);
    case "index":
    case "unindex":
      return writeText(workspace, write);
  }
}

export function commit(workspace: Workspace, writes: readonly Write[]): CommitResult {
  const undos: Undo[] = [];
  try {
    for (const write of writes) {
      const undo = apply(workspace, write);
      if (!undo) return { ok: false, failed: undos.length };
      undos.push(undo);
    }
    return OK;
  } finally {
    if (undos.length < writes.length) for (const undo of undos.reverse()) undo();
  }
}
