import {
  type Clock,
  createRegistry,
  type Delegator,
  type Eraser,
  GreenroomError,
  type Model,
  type Policy,
  permissionOf,
  type RegisteredTool,
  type Room,
  type RunEvent,
  type RunReport,
  type Store,
  systemClock,
  type ToolSpec,
  type WorkerSpec,
} from "@greenroom/core";
import type { JobRunner } from "../jobs/index.ts";
import { Scheduler } from "../jobs/scheduler.ts";
import type { ModelDeadlines } from "../models/call-model.ts";
import type { Meter } from "../spending/meter.ts";
import { JOB_KEY_PREFIX } from "./calls/invoke.ts";
import { type StoredPolicy, storedPolicy } from "./calls/policy.ts";
import { erase } from "./cancel.ts";
import { HAND_BACK, type HandoffDeps } from "./execute.ts";
import { delegate, recover } from "./handoffs.ts";
import { createRequests, createRuns, type Requests, type Runs } from "./queries.ts";
import { resume } from "./resume.ts";
import { ReportQueue } from "./runs/report-queue.ts";
import { RunStore } from "./runs/run-store.ts";
import { createSweep } from "./sweep.ts";

/** Options of {@link createSupervisor}: the store, the model, and the workers and tools to run. */
export interface SupervisorOptions {
  readonly store: Store;
  readonly characterId: string;
  /** For workers that have none of their own. In a list, each stands in for the one before. */
  readonly model: Model | readonly Model[];
  readonly workers?: readonly WorkerSpec[];
  /** Tools with no worker around them, for direct handoffs. */
  readonly tools?: readonly ToolSpec[];
  readonly owners?: readonly string[];
  /** For a list of `owners` that changes: updates it in place, before a run begins, goes on or is answered. */
  readonly refreshOwners?: () => Promise<unknown>;
  /** Must know the workers' `jobs`. The caller closes it, after the supervisor. */
  readonly jobs: JobRunner;
  readonly clock?: Clock;
  readonly deadlines?: ModelDeadlines;
  /** Counts what its models and tools use. A character passes its own. */
  readonly meter?: Meter;
  /** Stored rules are laid over these. */
  readonly policy?: Policy;
  /** How long a request can be answered. Defaults to seven days. */
  readonly requestTtlMs?: number;
  /** A room as it is now. Without it, a run that goes on days later reads with the audience that it began with. */
  currentRoom?(roomId: string): Promise<Room | undefined>;
  /** With `"manual"`, detached runs are looked after only in `runDue`. Defaults to `"auto"`. */
  readonly background?: "auto" | "manual";
  /**
   * Takes a report that no caller waits for. Resolving acknowledges it. If this rejects or the process dies,
   * the report is offered again, in any process, with the same `runId` and `revision`.
   */
  onReport(report: RunReport): Promise<void>;
  /** Sees the events of every run in this process, including those that a caller's own `onEvent` sees. */
  onEvent?(event: RunEvent, room: Room): void;
  /** Told of failures in the background and in listeners. */
  onError?(error: GreenroomError): void;
}

/** Runs workers and tools for a character, and keeps their runs, approvals and policy. */
export interface Supervisor extends Delegator {
  readonly runs: Runs;
  readonly requests: Requests;
  /** `describe` reflects the policy as this process last read it. Every handoff and call reads it afresh. */
  readonly policy: Pick<StoredPolicy, "get" | "set">;
  /** A lookup cannot wait for approval, so it is open only while the tools that read the same data are. */
  allowsLookup(name: string): boolean;
  /** Every tool as it is declared now, whatever the policy says of it. */
  readonly tools: { list(): RegisteredTool[] };
  /** The workers that `describe` lists. */
  offered(): WorkerSpec[];
  readonly erase: Eraser;
  /** Looks after detached runs until nothing is due, or for `deadlineMs`. Call it after the job runner's. */
  runDue(options?: { deadlineMs?: number }): Promise<void>;
  /** Hands back the runs under way, for this or another process to recover. */
  close(): Promise<void>;
}

const WEEK_MS = 7 * 24 * 3_600_000;

const invalid = (message: string, hint: string) => new GreenroomError("invalid_options", { message, hint });

function checkOptions({ model, owners = [], requestTtlMs = WEEK_MS }: SupervisorOptions) {
  const models = [model ?? []].flat();
  if (models.length === 0) throw invalid("`model` is missing.", "Pass a model, or a list of them.");
  // A string also has `includes`, and would make an owner of every id that is part of it.
  if (!Array.isArray(owners)) throw invalid("`owners` is not a list.", "Pass a list of person ids.");
  if (!(requestTtlMs > 0 && Number.isFinite(requestTtlMs))) {
    throw invalid(`\`requestTtlMs\` is ${requestTtlMs}.`, "Pass a positive number of milliseconds.");
  }
  return { models, owners, requestTtlMs };
}

/**
 * Runs handoffs under policy and approval, and journals their effects. Several may share one store. Without a
 * character, store each `runId` before you call `delegate`, and call `recover` with it after a crash. `acknowledge`
 * a report from `resume` within 10 seconds, or it also goes to `onReport`.
 */
export function createSupervisor(options: SupervisorOptions): Supervisor {
  const { store, characterId, jobs, deadlines, meter, currentRoom, onEvent } = options;
  const { clock = systemClock, workers = [], tools = [], background = "auto", onError = () => {} } = options;
  const { models, owners, requestTtlMs } = checkOptions(options);
  const registry = createRegistry(options);
  const policy = storedPolicy(store, characterId, options.policy ?? {}, registry);
  const closing = new AbortController();
  const wake = () => scheduler.wake();
  const common = { store, clock, characterId, onError };
  const reports = new ReportQueue({ ...common, onReport: (report) => options.onReport(report) });
  const runs = new RunStore({ ...common, jobs, reports, closing: closing.signal, wake, onEvent, meter });
  const permissions = { registry, policy, owners, refreshOwners: options.refreshOwners };
  const deps: HandoffDeps = {
    runs,
    permissions,
    models: { models, deadlines, meter },
    requestTtlMs,
    currentRoom,
  };
  const auto = background === "auto" && workers.length + tools.length > 0;
  const scheduler = new Scheduler({ clock, auto, onError, sources: [createSweep(deps), reports.jobs] });
  const unwatch = jobs.watch(({ key }) => key.startsWith(JOB_KEY_PREFIX) && wake());
  const release = store.retain();
  let closed: Promise<void> | undefined;

  async function close(): Promise<void> {
    closing.abort();
    unwatch();
    const underWay = [...runs.live.values()];
    for (const run of underWay) run.stop(HAND_BACK);
    await Promise.allSettled([scheduler.close(), ...underWay.map(({ report }) => report)]);
    await reports.release();
  }

  return {
    describe: () => registry.describe(policy.known),
    callables: () => registry.callables(policy.known),
    offered: () => registry.offered(policy.known).workers,
    allowsLookup: (name) =>
      registry
        .list()
        .every(
          ({ worker, tool }) =>
            tool.lookup !== name || permissionOf(policy.known, worker.name, tool.name) === "enabled",
        ),
    delegate: (handoff, runOptions) => delegate(deps, handoff, runOptions),
    recover: (runId, runOptions) => recover(deps, runId, runOptions),
    resume: (requestId, answer, runOptions) => resume(deps, requestId, answer, runOptions),
    acknowledge: (report) => reports.acknowledge(report),
    runs: createRuns(runs),
    requests: createRequests(deps),
    policy: { get: policy.get, set: policy.set },
    tools: { list: registry.list },
    erase: (sources) => erase(runs, sources),
    runDue: (limits) => scheduler.runDue(limits),
    close() {
      closed ??= close().finally(release);
      return closed;
    },
  };
}
