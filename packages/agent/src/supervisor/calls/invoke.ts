import {
  type Citation,
  clip,
  type EffectStatus,
  GreenroomError,
  isViewableImage,
  type Progress,
  type RoomFile,
  type RoomFiles,
  roomFiles,
  sourceKey,
  type ToolContext,
  type ToolDisplay,
  type ToolSpec,
  toError,
} from "@greenroom/core";
import { type Countdown, withDeadline } from "../../deadline.ts";
import { safeProgress } from "../../jobs/record.ts";
import { MOST_IMAGES } from "../../prompt/images.ts";
import { traced } from "../../tracing.ts";
import type { RunAttempt } from "../runs/attempt.ts";
import { asResult } from "../runs/payloads.ts";
import { runRecords, type StepResult } from "../runs/records.ts";
import { recordLateResult } from "./late-result.ts";

export interface Invocation {
  readonly tool: ToolSpec;
  readonly input: unknown;
  readonly idempotencyKey: string;
  readonly resultLength: number;
}

export interface CallOutcome {
  readonly status: EffectStatus;
  readonly result: StepResult;
}

/** Marks the jobs that tools start, among all that the runner has. */
export const JOB_KEY_PREFIX = "call:";
const PROGRESS_EVERY_MS = 100;
const ERROR_LENGTH = 1_000;
const DISPLAY_LENGTH = 100_000;
/** @limit Handoffs for one message that start jobs */
const MOST_JOB_RUNS = 16;

/** What a tool hands over besides its return value. Nothing is taken once its call is over. */
interface Extras {
  readonly citations: Citation[];
  readonly artifacts: RoomFile[];
  readonly images: RoomFile[];
  readonly jobIds: string[];
  display?: ToolDisplay;
  isOver: boolean;
}

export function filesOf({ runs, scope: { characterId, room, messageId, requester } }: RunAttempt): RoomFiles {
  const now = () => runs.clock.now();
  const files = roomFiles(runs.store, { characterId, roomId: room.id, now, personId: requester.id });
  return { ...files, save: (file) => files.save({ ...file, messageId: file.messageId ?? messageId }) };
}

function progressOf(
  attempt: RunAttempt,
  tool: string,
  extras: Extras,
  extend?: () => void,
): (progress: Progress) => void {
  let last: { at: number; phase?: string } | undefined;
  return (reported) => {
    const progress = safeProgress(reported);
    const at = attempt.runs.clock.now();
    const isDone = progress.total !== undefined && progress.done === progress.total;
    const isNews = !last || at - last.at >= PROGRESS_EVERY_MS || progress.phase !== last.phase || isDone;
    if (extras.isOver || !isNews) return;
    extend?.();
    last = { at, phase: progress.phase };
    attempt.emit({ type: "tool.progressed", tool, progress });
  };
}

/** The end of a job gets a turn of its own, so a model that loops could otherwise start them for ever. */
async function refuseEndlessJobs({ runs, journal, scope }: RunAttempt): Promise<void> {
  if (journal.run.jobs) return;
  const keys = [sourceKey(scope.characterId, { roomId: scope.room.id, messageId: scope.messageId })];
  let count = 0;
  for await (const { value } of runRecords.scan(runs.store, { keys })) if (value.jobs) count++;
  if (count < MOST_JOB_RUNS) return;
  throw new GreenroomError("step_limit", {
    message: `${MOST_JOB_RUNS} handoffs for this message have started jobs already, so no more may.`,
    hint: "Ask for the rest in a new message.",
  });
}

function startJobOf(
  attempt: RunAttempt,
  { tool, idempotencyKey }: Invocation,
  extras: Extras,
): ToolContext["startJob"] {
  let started = 0;
  return async (job, input) => {
    const key = `${JOB_KEY_PREFIX}${idempotencyKey}:${started++}`;
    await refuseEndlessJobs(attempt);
    if (extras.isOver) {
      const message = `The call to "${tool.name}" is over, so it cannot start a job.`;
      throw new GreenroomError("closed", { message, hint: "Await `startJob` before the tool returns." });
    }
    const { jobs } = attempt.runs;
    const { jobId, write } = jobs.prepare(job, input, key);
    extras.jobIds.push(jobId);
    const { run } = attempt.journal;
    const others = run.jobs?.filter(({ id }) => id !== jobId) ?? [];
    attempt.journal.run = { ...run, jobs: [...others, { id: jobId, tool: tool.name }] };
    await attempt.save({ optionalWrites: [write], sync: true });
    jobs.wake();
    return { jobId };
  };
}

/** Node's and its fetch's codes for a connection that broke after it was made. A refused one carried nothing. */
const CONNECTION_LOST = new Set<unknown>([
  "ECONNRESET",
  "ECONNABORTED",
  "EPIPE",
  "ETIMEDOUT",
  "UND_ERR_SOCKET",
  "UND_ERR_HEADERS_TIMEOUT",
  "UND_ERR_BODY_TIMEOUT",
]);
const MOST_CAUSES = 8;

/** A tool that ran out of time, by our clock or by one of its own, or lost its connection, may still have done its work. */
function wasCutShort(thrown: unknown, depth = 0): boolean {
  if (thrown instanceof GreenroomError) return thrown.code === "timeout" || thrown.code === "outcome_unknown";
  if (!(thrown instanceof Error) || depth > MOST_CAUSES) return false;
  return (
    thrown.name === "TimeoutError" ||
    thrown.name === "AbortError" ||
    ("code" in thrown && CONNECTION_LOST.has(thrown.code)) ||
    wasCutShort(thrown.cause, depth + 1)
  );
}

function deadlineOf({ runs, countdown, signal }: RunAttempt, { name, timeoutMs }: ToolSpec) {
  // The other half of the worker's time is for it to go on, or to report.
  const ms = timeoutMs ?? Math.ceil((countdown?.leftMs ?? 0) / 2);
  const message = `"${name}" did not finish within ${ms} ms.`;
  const error = () =>
    new GreenroomError("timeout", { message, hint: "Raise its `timeoutMs`, or start a job." });
  return { clock: runs.clock, ms, signal, error };
}

/** Returns what to call when the tool reports progress: it gets its time again, as far as `maxTimeoutMs` allows. */
function extenderOf({ runs, countdown: worker }: RunAttempt, { maxTimeoutMs }: ToolSpec, own: Countdown) {
  if (maxTimeoutMs === undefined) return undefined;
  const [ms, endsAt] = [own.leftMs, runs.clock.now() + maxTimeoutMs];
  return () => {
    const moreMs = Math.min(ms, endsAt - runs.clock.now()) - own.leftMs;
    if (moreMs > 0) for (const each of [worker, own]) each?.start(each.leftMs + moreMs);
  };
}

const unfitDisplay = (tool: string) =>
  new GreenroomError("too_large", {
    message: `What "${tool}" gave to \`display\` was left out: it is not JSON of at most ${DISPLAY_LENGTH} characters.`,
    hint: "Save large data as a file, and `attach` it.",
  });

const unfitImage = (tool: string) =>
  new GreenroomError("invalid_input", {
    message: `What "${tool}" gave to \`showModel\` was left out: it is not a PNG, JPEG, WebP or GIF of at most 12 MiB.`,
    hint: "Pass what `await files.save({ name, mediaType, bytes })` gives.",
  });

const withExtras = (
  result: StepResult,
  { citations, artifacts, images, jobIds, display }: Extras,
): StepResult => ({
  ...result,
  ...(citations.length > 0 && { citations: [...citations] }),
  ...(artifacts.length > 0 && { artifacts: [...artifacts] }),
  ...(display && { display }),
  ...(images.length > 0 && { images: images.slice(-MOST_IMAGES) }),
  ...(jobIds.length > 0 && { jobIds }),
});

async function runTool(attempt: RunAttempt, invocation: Invocation, extras: Extras): Promise<CallOutcome> {
  const { tool, input, idempotencyKey, resultLength } = invocation;
  const contextWith = (signal: AbortSignal, countdown: Countdown): ToolContext => ({
    ...attempt.scope,
    signal,
    idempotencyKey,
    files: filesOf(attempt),
    progress: progressOf(attempt, tool.name, extras, extenderOf(attempt, tool, countdown)),
    cite: (citation) => void extras.citations.push(citation),
    attach: (file) => void extras.artifacts.push(file),
    display(given) {
      const { output: data = null, clipped } = asResult(given, DISPLAY_LENGTH);
      // Throwing would fail a call whose effect may already have happened.
      if (clipped) attempt.runs.onError(unfitDisplay(tool.name));
      else extras.display = { id: idempotencyKey, tool: tool.name, data };
    },
    showModel(image) {
      if (isViewableImage(image)) extras.images.push(image);
      else attempt.runs.onError(unfitImage(tool.name));
    },
    recordUsage(usage) {
      const { room, requester } = attempt.scope;
      attempt.runs.meter?.record({ purpose: tool.name, ...usage, room: room.id, person: requester.id });
    },
    startJob: startJobOf(attempt, invocation, extras),
    jobs: { get: attempt.runs.jobs.get, cancel: attempt.runs.jobs.cancel },
  });
  const resultOf = (returned: unknown) => withExtras(asResult(returned, resultLength), extras);
  let running: Promise<unknown> | undefined;
  try {
    const returned = await withDeadline(
      (signal, countdown) => {
        running = Promise.resolve(tool.run(input, contextWith(signal, countdown)));
        return running;
      },
      deadlineOf(attempt, tool),
    );
    return { status: "completed", result: resultOf(returned) };
  } catch (thrown) {
    const { code, message, hint } = toError(thrown, "tool_failed", `The tool "${tool.name}" threw this.`);
    const isInDoubt = tool.mutatesData && (attempt.stopReason !== undefined || wasCutShort(thrown));
    const error = { code, message: clip(message, ERROR_LENGTH), hint };
    const { runs, journal } = attempt;
    const record = (returned: unknown) =>
      recordLateResult(runs, { handoff: journal.run.handoff, idempotencyKey, result: resultOf(returned) });
    // A tool that throws after it was given up on says nothing about what it did.
    if (isInDoubt) running?.then(record, () => {});
    return { status: isInDoubt ? "outcome_unknown" : "failed", result: withExtras({ error }, extras) };
  } finally {
    extras.isOver = true;
  }
}

/** Runs a tool once. Never rejects, and ends on time even if the tool ignores its signal. */
export function invoke(attempt: RunAttempt, invocation: Invocation): Promise<CallOutcome> {
  const { name } = invocation.tool;
  const attributes = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name };
  return traced(`execute_tool ${name}`, attributes, async (span) => {
    const extras: Extras = { citations: [], artifacts: [], images: [], jobIds: [], isOver: false };
    const outcome = await runTool(attempt, invocation, extras);
    if (outcome.status !== "completed") span.fail(outcome.status);
    return outcome;
  });
}
