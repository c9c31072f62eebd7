export type { Delegator, Handoff, RunOptions } from "./delegator.ts";
export {
  defineJob,
  type Job,
  type JobContext,
  type JobDefinition,
  type JobResult,
  type Jobs,
} from "./job.ts";
export type {
  Answer,
  Citation,
  EffectStatus,
  InputField,
  OpenRequest,
  Progress,
  RunReport,
  WorkEvent,
} from "./report.ts";
export {
  defineTool,
  type PersonPredicate,
  type ToolContext,
  type ToolOptions,
  type ToolSpec,
  type WorkScope,
} from "./tool.ts";
export {
  defineWorker,
  type Task,
  type WorkerContext,
  type WorkerOptions,
  type WorkerSpec,
} from "./worker.ts";
