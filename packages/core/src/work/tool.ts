import type { Json, JsonSchema } from "../base/json.ts";
import type { Person, Room } from "../base/message.ts";
import type { OutputOf, StandardSchema } from "../base/schema.ts";
import type { OnUsage } from "../models/model.ts";
import type { Audience } from "../storage/audience.ts";
import type { RoomFile, RoomFiles } from "../storage/room-files.ts";
import type { Citation } from "./citation.ts";
import { checkTool } from "./definition.ts";
import type { JobDefinition, Jobs } from "./job.ts";
import type { Progress } from "./report.ts";

/** Where work is done and for whom. The runtime fills it in, and no model can change it. */
export interface WorkScope {
  readonly characterId: string;
  readonly room: Room;
  /** The sender of the message that asked. */
  readonly requester: Person;
  readonly requesterIsOwner: boolean;
  readonly messageId: string;
  /** The reader's keys for this room. */
  readonly audience: Audience;
  /** What the host passed to `hear`. */
  readonly data: Json | undefined;
}

/** The second argument of a tool's `run`: who asked and where, an abort signal, files and progress reporting. */
export interface ToolContext extends WorkScope {
  readonly signal: AbortSignal;
  /** The same on every attempt at this call. Pass it to the service that you call. */
  readonly idempotencyKey: string;
  /** This room's files. Those that the tool saves are erased with the message that asked. */
  readonly files: RoomFiles;
  progress(progress: Progress): void;
  /** Adds a retrieved passage to the report. */
  cite(citation: Citation): void;
  /**
   * Gives the page up to 100,000 characters of JSON to show with the reply. No model sees it. A later call replaces
   * it. It arrives as a `display` event, and in `displays` on the outcome and in history.
   */
  display(data: Json): void;
  /** Shows the model a PNG, JPEG, WebP or GIF from `files` with the result. It sees the newest four. The room gets none. */
  showModel(image: RoomFile): void;
  /** Hands a file to the room with the reply. */
  attach(file: RoomFile): void;
  /** Adds a call that the tool made to a paid service to the usage ledger, under this room and requester. */
  readonly recordUsage: OnUsage;
  /** Starts one of the worker's jobs, once for this call. The run stays open, and the room is told when it ends. */
  startJob<Input>(job: JobDefinition<Input>, input: Input): Promise<{ jobId: string }>;
  /** For a tool that reports on, or stops, a job whose id it was given by `startJob`. */
  readonly jobs: Pick<Jobs, "get" | "cancel">;
}

/** Your own rule for whether a person may ask for, or approve, a tool call with these arguments. */
export type PersonPredicate<Input> = (
  person: { readonly id: string; readonly isOwner: boolean },
  call: WorkScope & { readonly input: Input },
) => boolean | Promise<boolean>;

/** What {@link defineTool} takes: the tool's schema, its code, and who may call and approve it. */
export interface ToolOptions<Schema extends StandardSchema, Output> {
  /** Up to 64 letters, digits, `_` or `-`, and unique across all workers. */
  readonly name: string;
  readonly description: string;
  /**
   * An object in zod, ArkType, or valibot wrapped in `toStandardJsonSchema`. For JSON Schema, pass
   * `z.fromJSONSchema(schema)`, and the original as `parameters`.
   */
  readonly input: Schema;
  /** Shown to models in place of the JSON Schema derived from `input`, such as an MCP server's own. */
  readonly parameters?: JsonSchema;
  /** Whether it changes anything outside. Its calls are then journalled, and never repeated. */
  readonly mutatesData: boolean;
  /** Defaults to `mutatesData`. A function decides for each call, and anything but `false`, or a throw, means yes. */
  readonly requiresConfirmation?:
    | boolean
    | ((input: OutputOf<Schema>, context: WorkScope) => boolean | Promise<boolean>);
  /** Who may ask. Defaults to `"owner"` if it mutates data, and otherwise to `"anyone"`. */
  readonly access?: "owner" | "anyone" | PersonPredicate<OutputOf<Schema>>;
  /** Who may approve. Defaults to `"owner"`. */
  readonly approvers?: "owner" | "requester" | PersonPredicate<OutputOf<Schema>>;
  /** Safe to run again with the same idempotency key after a crash. */
  readonly idempotent?: boolean;
  /** The character may call it without the worker's model. */
  readonly direct?: boolean;
  /** The lookup that reads the same data, such as `"consult"`. It is withheld while policy restricts this tool. */
  readonly lookup?: string;
  /** Defaults to half of the time that its worker has left: at first, 30 seconds. */
  readonly timeoutMs?: number;
  /** With this, each report of progress starts `timeoutMs` afresh, and its worker waits, for up to this long in all. */
  readonly maxTimeoutMs?: number;
  /** Set on tools that come from an MCP server. If `revision` changes, an open approval is asked for again. */
  readonly origin?: { readonly server: string; readonly tool: string; readonly revision?: string };
  /**
   * The result is stored as JSON. A thrown error's message goes to the model and the run's record, and never into
   * events or traces. A `TimeoutError`, an `AbortError`, a broken connection or the code `outcome_unknown` makes
   * the outcome unknown, and any other throw is a failure.
   */
  run(input: OutputOf<Schema>, context: ToolContext): Output | Promise<Output>;
}

type Defaulted = "parameters" | "requiresConfirmation" | "access" | "approvers" | "idempotent" | "direct";

/** A tool with its defaults filled in, from {@link defineTool}. Pass it in `tools`. */
// biome-ignore lint/suspicious/noExplicitAny: a list holds tools of different inputs, and predicates are contravariant
export interface ToolSpec<Schema extends StandardSchema = any, Output = unknown>
  extends Omit<ToolOptions<Schema, Output>, Defaulted>,
    Required<Pick<ToolOptions<Schema, Output>, Defaulted>> {}

/**
 * Declares something that a character can do. The schema checks the model's arguments and types `run`. By
 * default, a tool that mutates data is for owners only, and each call waits for approval. Throws
 * `invalid_options` if the declaration is incomplete.
 *
 * @example
 * ```ts
 * import { defineTool } from "greenroom";
 * import { z } from "zod";
 *
 * const refund = defineTool({
 *   name: "refund",
 *   description: "Refund an order.",
 *   input: z.object({ orderId: z.string() }),
 *   mutatesData: true,
 *   run: ({ orderId }, { requester }) => console.log(`Refunding ${orderId} for ${requester.name}`),
 * });
 * ```
 */
export function defineTool<Schema extends StandardSchema, Output>(
  tool: ToolOptions<Schema, Output>,
): ToolSpec<Schema, Output> {
  const parameters = checkTool(tool);
  return {
    ...tool,
    parameters,
    requiresConfirmation: tool.requiresConfirmation ?? tool.mutatesData,
    access: tool.access ?? (tool.mutatesData ? "owner" : "anyone"),
    approvers: tool.approvers ?? "owner",
    idempotent: tool.idempotent ?? false,
    direct: tool.direct ?? false,
  };
}
