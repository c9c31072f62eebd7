import type { Decision } from "../actions/decision.ts";
import type { ActionName } from "../actions/table.ts";
import type { RoomKind } from "../base/message.ts";
import type { Usage } from "../models/model.ts";
import type { GateVerdict } from "./verdict.ts";

export const ACTION_STATUSES = [
  "committed",
  "silent_by_choice",
  "cognitive_step",
  "gate_dropped",
  "parse_error",
  "illegal_action",
  "timeout",
  "provider_error",
  "delivery_failed",
] as const;

/**
 * How one round of a turn ended, as an {@link ActionEvent} records it. `committed` means that the character acted
 * or waited, and `cognitive_step` that it looked something up. `parse_error` is a missing or malformed header, call
 * or speech, and `illegal_action` a decision that failed validation.
 */
export type ActionStatus = (typeof ACTION_STATUSES)[number];

/** The audit record of one round, in four layers: inputs, gate, decision and version. It holds no prompt. */
export interface ActionEvent {
  /** Null for a message dropped on arrival. */
  readonly turnId: string | null;
  readonly round: number;
  readonly watermark: number;
  readonly status: ActionStatus;
  /** What went wrong, or what was changed or discarded. */
  readonly detail?: string;
  /** Slips in the response that had one reading, and how each was read. */
  readonly repairs?: readonly string[];
  /** The start of what a lookup or handoff brought back. */
  readonly observation?: string;
  readonly inputs: {
    readonly roomKind: RoomKind;
    /** Whether the batch was aimed at the character. The gate's reasons say how. */
    readonly addressed: boolean;
    readonly messageIds: readonly string[];
    readonly selectable: readonly number[];
    /** The character's replies here in the last ten minutes. */
    readonly recentReplies: number;
  };
  readonly gate: GateVerdict & { readonly actions: readonly ActionName[] };
  readonly decision: Decision | null;
  /** Null when no model was asked, and after the first call of a response. */
  readonly version: {
    /** Identifies the system message and tool declarations. */
    readonly promptHash: string;
    readonly task: "decide" | "speak";
    readonly provider?: string;
    readonly model?: string;
    readonly latencyMs: number;
    readonly usage: Usage;
  } | null;
}
