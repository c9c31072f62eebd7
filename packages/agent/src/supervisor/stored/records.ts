import {
  type Citation,
  defineCollection,
  type EffectStatus,
  type ErrorInfo,
  type Handoff,
  type IndexEntry,
  type Json,
  type Lease,
  type OpenRequest,
  type RoomFile,
  type RunReport,
  type RunStatus,
  sourceKey,
  storeKey,
  type Usage,
  type WorkEvent,
} from "@greenroom/core";

/** What came of a step. */
export interface StepResult {
  readonly output?: Json;
  /** The output was too large, and is now the start of its text. */
  readonly clipped?: true;
  readonly error?: ErrorInfo;
  readonly citations?: readonly Citation[];
  readonly artifacts?: readonly RoomFile[];
  readonly jobIds?: readonly string[];
}

/** One entry of a run's journal: a tool call, a question to the requester, or a model's response. */
export interface Step {
  readonly kind: "tool" | "ask" | "model";
  readonly name: string;
  readonly status: EffectStatus;
  /** As it was asked for, before the tool's schema saw it. */
  readonly input?: Json;
  readonly result?: StepResult;
  /** Its tool changes something or needs approval. */
  readonly guarded?: true;
  /** Its position in the ledger, once it has one. */
  readonly effect?: number;
  readonly answeredBy?: string;
  /** The `origin.revision` of its tool when it was planned. */
  readonly revision?: string;
  /** Its result came after the worker had been told that there was none. */
  readonly late?: true;
}

/** A guarded call, as every run for one message sees it. */
export interface Effect {
  readonly tool: string;
  /** The arguments that the tool gets, as canonical JSON. */
  readonly call: string;
  /** The arguments as they were asked for, where they differ. */
  readonly asked?: string;
  readonly idempotencyKey: string;
  /** The run that last worked on it. */
  readonly runId: string;
  readonly status: EffectStatus;
  readonly result?: StepResult;
  /** An earlier attempt at this call may have taken effect. */
  readonly repeat?: true;
  /** It no longer answers for its call: it lapsed before it ran, or another entry tries it again. */
  readonly replaced?: true;
}

export interface Ledger {
  readonly effects: readonly Effect[];
  /** The message was erased, so nothing more may be done or stored for it. */
  readonly erased?: true;
}

/** Why a stretch of work stopped. */
export type Ending =
  /** A `coded` answer comes from code, which has seen and handled any failed read. */
  | { readonly kind: "answered"; readonly answer: string; readonly coded?: true }
  | { readonly kind: "insufficient"; readonly reason: string }
  /** On a request of its own, or on that of another run for the same call. */
  | { readonly kind: "waiting"; readonly request: OpenRequest }
  | { readonly kind: "failed"; readonly error: ErrorInfo }
  | { readonly kind: "cancelled"; readonly error?: ErrorInfo };

type Without<Union, Key extends PropertyKey> = Union extends unknown ? Omit<Union, Key> : never;

export type Happening = Without<WorkEvent, "runId" | "worker">;

export type StoredReport = Pick<
  RunReport,
  "status" | "text" | "effects" | "citations" | "artifacts" | "request" | "error" | "usage"
>;

export interface RunRecord {
  readonly characterId: string;
  readonly handoff: Handoff;
  /** `""` if the handoff names none that exists. */
  readonly worker: string;
  readonly status: RunStatus;
  readonly createdAt: number;
  readonly updatedAt: number;
  readonly steps: readonly Step[];
  readonly events: readonly (Happening & { readonly seq: number; readonly at: number })[];
  readonly usage: Usage;
  /** Held while it is running. */
  readonly lease?: Lease;
  readonly fence: number;
  /** How often it was taken over from a holder that had died. */
  readonly crashes?: number;
  /** It has outlived its first turn, so the sweep looks after it. */
  readonly detached?: true;
  readonly request?: OpenRequest;
  /** Closed ones too, so that a late answer learns why it is refused. */
  readonly requestIds?: readonly string[];
  /** `joined` marks a job that another run for the same message started, and will report. */
  readonly jobs?: readonly { readonly id: string; readonly tool: string; readonly joined?: true }[];
  /** How the work itself ended, kept while its jobs go on. */
  readonly ending?: Ending;
  readonly revision: number;
  readonly report?: StoredReport;
  /** The report awaits its acknowledgement. Under `lease`, someone is telling it now. */
  readonly untold?: { readonly dueAt: number; readonly failures: number; readonly lease?: Lease };
}

export const runKeys = {
  room: (characterId: string, roomId: string, status: RunStatus) => storeKey(status, characterId, roomId),
  anyRoom: (characterId: string, status: RunStatus) => storeKey(status, characterId),
  waiting: (characterId: string) => storeKey("waiting", characterId),
  request: (characterId: string, requestId: string) => storeKey("request", characterId, requestId),
  due: (characterId: string) => storeKey("due", characterId),
};

/** When the sweep should next look at a run, if ever. */
function dueAt({ status, detached, request, untold }: RunRecord): number {
  if (status === "paused" || (status === "running" && detached)) return 0;
  return Math.min(request?.expiresAt ?? Number.POSITIVE_INFINITY, untold?.dueAt ?? Number.POSITIVE_INFINITY);
}

function indexRun(run: RunRecord): IndexEntry[] {
  const { characterId, handoff, createdAt: order } = run;
  const entries = [
    { key: runKeys.room(characterId, handoff.room.id, run.status), order },
    { key: runKeys.anyRoom(characterId, run.status), order },
    { key: sourceKey(characterId, { roomId: handoff.room.id, messageId: handoff.messageId }), order },
  ];
  for (const id of run.requestIds ?? []) entries.push({ key: runKeys.request(characterId, id), order });
  if (run.request) entries.push({ key: runKeys.waiting(characterId), order });
  if (Number.isFinite(dueAt(run))) entries.push({ key: runKeys.due(characterId), order: dueAt(run) });
  return entries;
}

/** By character and run id. */
export const runRecords = defineCollection<RunRecord>("runs", indexRun);

/** One for each message, by character, room and message id. */
export const ledgers = defineCollection<Ledger>("effects");

export const ledgerId = (characterId: string, roomId: string, messageId: string): string =>
  storeKey(characterId, roomId, messageId);
