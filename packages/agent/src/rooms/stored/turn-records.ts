import {
  type ActionEvent,
  type ActionName,
  type ActionStatus,
  type ErrorCode,
  type GateVerdict,
  type Line,
  type LogRange,
  NO_USAGE,
  type Outcome,
  type ReasonCode,
  type Store,
  splitBubbles,
  type Usage,
} from "@greenroom/core";
import { nextTurn } from "./open-turn.ts";
import type { RoomDraft } from "./room-draft.ts";
import type { Pending } from "./room-state.ts";
import { roomKeys } from "./room-state.ts";

/** An outcome without anyone's words, which stay in the log where they can be erased. */
export type RecordedOutcome =
  | Extract<Outcome, { status: "acted" | "silent" | "dropped" | "deferred" }>
  | { readonly status: "replied" | "interrupted"; readonly messageId?: string }
  | { readonly status: "waiting"; readonly requestId: string; readonly laterRequestIds?: readonly string[] }
  | { readonly status: "failed"; readonly code: ErrorCode; readonly hint: string; readonly reason?: string };

/** The stored result of a turn, through which a process learns of a turn that another one ran. */
export interface TurnRecord {
  /** Null when the lines were closed without a turn. */
  readonly turnId: string | null;
  readonly at: number;
  readonly seqs: readonly number[];
  readonly outcome: RecordedOutcome;
  /** The lines that its reply or gesture was for, where those were not all of them. */
  readonly targets?: readonly number[];
  /** The reports of work that it had to tell, each with the message that asked for that work. */
  readonly reports?: readonly { readonly seq: number; readonly messageId: string }[];
  /** The verdicts of its lines, taken together. */
  readonly gate?: GateVerdict;
  readonly rounds: readonly {
    status: ActionStatus;
    action?: ActionName;
    reasons?: readonly ReasonCode[];
    model?: string;
    latencyMs?: number;
    usage?: Usage;
  }[];
  readonly usage: Usage;
  readonly durationMs: number;
}

export function recordOutcome(outcome: Outcome, messageId?: string): RecordedOutcome {
  switch (outcome.status) {
    case "replied":
    case "interrupted":
      return { status: outcome.status, messageId };
    case "waiting": {
      const later = outcome.requests.slice(1).map(({ id }) => id);
      return {
        status: "waiting",
        requestId: outcome.request.id,
        ...(later.length > 0 && { laterRequestIds: later }),
      };
    }
    case "failed": {
      const { code, hint, reason } = outcome.error;
      return { status: "failed", code, hint, ...(reason && { reason }) };
    }
    default:
      return outcome;
  }
}

export const recordRound = ({ status, decision, version }: ActionEvent): TurnRecord["rounds"][number] => ({
  status,
  action: decision?.action,
  reasons: decision?.reasons,
  model: version?.model,
  latencyMs: version?.latencyMs,
  usage: version?.usage,
});

/** The part of a record that leads from the reports among these lines back to the messages that asked. */
export function reportsAmong(lines: readonly Line[]): Pick<TurnRecord, "reports"> {
  const reports: { seq: number; messageId: string }[] = [];
  for (const { seq, request } of lines) if (request) reports.push({ seq, messageId: request.messageId });
  return reports.length > 0 ? { reports } : {};
}

export function appendRecord({ state, writes }: RoomDraft, record: TurnRecord): void {
  const seq = ++state.recorded;
  writes.push({
    op: "append",
    log: roomKeys.turns(state.characterId, state.room.id),
    seq,
    id: String(seq),
    value: record,
  });
}

/** Takes lines off the pending list without a turn. */
export function closePending(draft: RoomDraft, seqs: readonly number[], outcome: Outcome, at: number): void {
  const { state } = draft;
  const closed = state.pending.filter(({ seq }) => seqs.includes(seq));
  state.pending = state.pending.filter(({ seq }) => !seqs.includes(seq));
  if (state.pending.length === 0) state.turn = nextTurn(state.turn, state.turn.number);
  if (outcome.status === "dropped" && outcome.reasons.includes("paused")) holdReports(draft, closed, at);
  appendRecord(draft, {
    turnId: null,
    at,
    seqs,
    outcome: recordOutcome(outcome),
    ...reportsAmong(draft.lines.filter(({ seq }) => seqs.includes(seq))),
    rounds: [],
    usage: NO_USAGE,
    durationMs: 0,
  });
}

/** Of these lines, which a pause has overtaken, keeps the reports pending. Someone still waits for their results and files. */
export function holdReports(
  { state, lines }: RoomDraft,
  overtaken: readonly Pick<Pending, "seq" | "data" | "held">[],
  heardAt: number,
): void {
  const verdict = { disposition: "force", reasons: ["pending_thread"] } as const;
  const reports = overtaken
    .filter(({ seq, held }) => held || lines.some((line) => line.seq === seq && line.kind === "work"))
    .map(({ seq, data }): Pending => ({ seq, data, verdict, heardAt, complete: true, held: true }));
  const others = state.pending.filter(({ seq }) => !reports.some((report) => report.seq === seq));
  state.pending = [...others, ...reports].toSorted((a, b) => a.seq - b.seq);
}

export const replied = (
  { id, text, citations = [], attachments = [], turn, truncated, displays }: Line,
  roleplay?: boolean,
): Extract<Outcome, { status: "replied" }> => ({
  status: "replied",
  messageId: id,
  text,
  bubbles: splitBubbles(text, roleplay ? { max: 1 } : undefined),
  citations,
  artifacts: attachments.filter((attachment) => "id" in attachment),
  ...(turn?.sticker && { sticker: turn.sticker }),
  ...(truncated && { truncated }),
  ...(displays && { displays }),
});

export async function readRecords(store: Store, characterId: string, roomId: string, range: LogRange) {
  const entries = await store.logs.range(roomKeys.turns(characterId, roomId), range);
  return entries.map(({ value }) => value as TurnRecord);
}
