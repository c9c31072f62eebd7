import type { ErrorInfo } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import type { Person, Room } from "../base/message.ts";
import type { Usage } from "../models/model.ts";
import type { RoomFile } from "../storage/room-files.ts";
import type { Citation } from "./citation.ts";

/** Something that only a person can supply. */
export interface InputField {
  readonly name: string;
  readonly label: string;
  readonly kind: "text" | "number" | "choice" | "attachment";
  readonly options?: readonly string[];
  /** Media type prefixes that an attachment may have, such as `audio/`. */
  readonly accept?: readonly string[];
  readonly optional?: boolean;
}

/** An approval or a question that a run is waiting on. Answer it with `resume`. No model words an approval. */
export type OpenRequest = {
  readonly id: string;
  readonly runId: string;
  readonly roomId: string;
  readonly requester: Person;
  readonly expiresAt: number;
  /** Set by the HTTP API: whether this caller may approve it or fill it in. If not, show that it waits for staff. */
  readonly mayAnswer?: boolean;
} & (
  | {
      readonly kind: "approval";
      readonly tool: string;
      readonly description: string;
      readonly input: Json;
      /** An earlier attempt at this very call may have taken effect. Whoever is asked must be told. */
      readonly repeat?: boolean;
    }
  | { readonly kind: "input"; readonly question: string; readonly fields: readonly InputField[] }
);

/**
 * A person's response to an open request, passed to `resume`: an approval, a denial or the values asked for. It is
 * refused with `not_allowed` if this person may not give it, `invalid_input` for a wrong value, `conflict` if
 * another answer came first, and `request_expired` if it is too late.
 */
export interface Answer {
  /** The id of the person answering, as the host has verified it. */
  readonly by: string;
  /** Required for an approval. False also declines a request for input. */
  readonly approve?: boolean;
  /** Why it is declined, in at most 1,000 characters. The character is told, and may pass it on. */
  readonly reason?: string;
  /** Values for a request's fields, by name. An attachment is given by its file id. */
  readonly input?: Readonly<Record<string, Json>>;
}

/** How a tool's side effect stands. `outcome_unknown` means that it may or may not have happened. */
export type EffectStatus =
  "running" | "awaiting_approval" | "completed" | "failed" | "denied" | "outcome_unknown";

/** What a tool gave for the page to show, such as an order's card. No model sees it. */
export interface ToolDisplay {
  /** The same wherever it appears: in events, on the outcome and in history. */
  readonly id: string;
  readonly tool: string;
  readonly data: Json;
}

/** How a handoff stands, taken from the journal and not from a worker's prose. */
export interface RunReport {
  readonly runId: string;
  /** Grows with each report of one run, so that a report told twice is recognised. */
  readonly revision: number;
  readonly room: Room;
  readonly requester: Person;
  /** The message that asked for the work. */
  readonly messageId: string;
  /** The `data` that the host passed with that message. */
  readonly data?: Json;
  readonly worker: string;
  /**
   * `started` means that a long job goes on, and another report will follow. `insufficient` means that a coded
   * worker found too little evidence, and `denied` that a person, the policy or an access rule refused a step. A
   * run is also `cancelled` when its message is erased or its request expires.
   */
  readonly status:
    | "completed"
    | "insufficient"
    | "started"
    | "waiting"
    | "denied"
    | "failed"
    | "cancelled"
    | "outcome_unknown";
  /** All that the character is told, as plain text of bounded size. The turn fences it. */
  readonly text: string;
  /** A call that started a job stands as that job does, so it may also be `cancelled`. */
  readonly effects: readonly { readonly tool: string; readonly status: EffectStatus | "cancelled" }[];
  readonly citations: readonly Citation[];
  readonly artifacts: readonly RoomFile[];
  readonly displays?: readonly ToolDisplay[];
  /** The pictures that its tools gave for the model to see. */
  readonly images?: readonly RoomFile[];
  readonly request?: OpenRequest;
  readonly error?: ErrorInfo;
  /** What was spent since the report before. */
  readonly usage: Usage;
  /** The caller had to leave, as at shutdown. The run goes on, and whoever finishes it gives the real report. */
  readonly interim?: true;
}

/** Progress that is safe to show: identifiers, counts and durations. */
export type WorkEvent = { readonly runId: string; readonly worker: string } & (
  | { readonly type: "worker.started" }
  | { readonly type: "worker.ended"; readonly status: RunReport["status"]; readonly durationMs: number }
  | { readonly type: "tool.started"; readonly tool: string }
  | { readonly type: "tool.progressed"; readonly tool: string; readonly progress: Progress }
  | {
      readonly type: "tool.ended";
      readonly tool: string;
      readonly status: EffectStatus;
      readonly durationMs: number;
    }
);

/** How far a piece of work has come. Leave out `total` when it is not known. */
export interface Progress {
  readonly phase?: string;
  readonly done?: number;
  readonly total?: number;
}
