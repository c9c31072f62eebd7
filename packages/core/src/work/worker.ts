import type { z } from "zod";
import type { Json } from "../base/json.ts";
import type { InputOf, OutputOf, StandardSchema } from "../base/schema.ts";
import type { Model } from "../models/model.ts";
import type { Erasable } from "../storage/erasure.ts";
import type { RoomFile } from "../storage/room-files.ts";
import type { Citation } from "./citation.ts";
import { checkWorker } from "./definition.ts";
import type { JobDefinition } from "./job.ts";
import type { InputField } from "./report.ts";
import type { ToolSpec, WorkScope } from "./tool.ts";

/** The work handed to a worker's `run`. */
export interface Task {
  /** What the character asked for, in its own words. */
  readonly text: string;
  /** The files on the message that asked. */
  readonly attachments: readonly RoomFile[];
}

/**
 * What a coded worker runs on. After a pause or a crash `run` starts over, and `call`, `ask` and `generate`
 * return what the journal holds, so `run` must make the same calls in the same order given the same answers.
 */
export interface WorkerContext extends WorkScope {
  readonly signal: AbortSignal;
  /** Runs one of the worker's tools under policy. Suspends for approval; throws if it is denied or fails. */
  call<Schema extends StandardSchema, Output>(
    tool: ToolSpec<Schema, Output>,
    input: InputOf<Schema>,
  ): Promise<Output>;
  /** Suspends until the requester has answered. */
  ask(question: string, fields: readonly InputField[]): Promise<Record<string, Json>>;
  /** Asks the worker's model for JSON that fits `schema`, with one corrective retry. */
  generate<Schema extends StandardSchema>(request: {
    system: string;
    prompt: string;
    schema: Schema;
  }): Promise<OutputOf<Schema>>;
  /** Adds a retrieved passage to the report. */
  cite(citation: Citation): void;
  /** Ends the run without an answer, for want of evidence. */
  insufficient(reason: string): never;
}

/** What {@link defineWorker} takes: the worker's tools, and its instructions or its code. */
export interface WorkerOptions {
  readonly name: string;
  /** Tells the character when to hand work to it. */
  readonly description: string;
  /**
   * Words or phrases, or patterns for text in lower case. When a message has one, the prompt suggests this worker.
   * Case and accents are ignored, a Latin word also matches with -s, -ed or -ing, and a negation just before it
   * cancels the match.
   */
  readonly keywords?: readonly (string | RegExp)[];
  /** A function gives a list that may change, such as an MCP server's. It is called often, so keep it cheap. */
  readonly tools?: readonly ToolSpec[] | (() => readonly ToolSpec[]);
  /** The long jobs that its tools may start. */
  readonly jobs?: readonly JobDefinition[];
  /** Erases what its tools have stored, when the messages behind it are erased. */
  readonly erase?: Erasable["erase"];
  /** For each stretch of work between pauses. Defaults to 60 seconds plus its longest tool timeout. */
  readonly timeoutMs?: number;
  /** How often its model loop may call the model in one run. Defaults to 10. */
  readonly maxSteps?: number;
  /** Defaults to the character's. */
  readonly model?: Model;
  /** Added to the system message of its model loop. */
  readonly instructions?: string;
  /** A result that does not fit never reaches the character. */
  readonly result?: z.ZodType;
  /** A fixed pipeline in place of the model loop. */
  run?(task: Task, context: WorkerContext): unknown;
}

/** A worker with its defaults filled in, from {@link defineWorker}. Pass it in a character's `workers`. */
export type WorkerSpec = Omit<WorkerOptions, "tools"> &
  Required<Pick<WorkerOptions, "jobs" | "timeoutMs" | "maxSteps">> & {
    /** Its tools as of now. */
    readonly tools: readonly ToolSpec[];
  };

const NO_TOOLS: readonly ToolSpec[] = [];

/**
 * Declares a specialist that a character can hand tasks to. It works with its own tools, in a model loop or in
 * code of yours (`run`), and reports back. Throws `invalid_options` if the declaration is incomplete.
 *
 * @example
 * ```ts
 * import { defineWorker, type ToolSpec } from "greenroom";
 *
 * declare const findOrder: ToolSpec, refund: ToolSpec;
 * const shop = defineWorker({
 *   name: "shop",
 *   description: "Orders and refunds.",
 *   instructions: "Find the order before you refund it.",
 *   tools: [findOrder, refund],
 * });
 * ```
 */
export function defineWorker(worker: WorkerOptions): WorkerSpec {
  checkWorker(worker);
  const { tools = NO_TOOLS } = worker;
  const toolsNow = typeof tools === "function" ? tools : () => tools;
  const slowestToolMs = Math.max(0, ...toolsNow().map((tool) => tool.timeoutMs ?? 0));
  return {
    ...worker,
    get tools() {
      return toolsNow();
    },
    jobs: worker.jobs ?? [],
    timeoutMs: worker.timeoutMs ?? 60_000 + slowestToolMs,
    maxSteps: worker.maxSteps ?? 10,
  };
}
