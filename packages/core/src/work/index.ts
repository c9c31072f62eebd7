export {
  CITATION_MARK,
  type Citation,
  type NumberedSource,
  normalizeMarks,
  placeLabel,
  SourceNumbers,
  unfinishedMarkAt,
} from "./citation.ts";
export { ASK_TOOL } from "./definition.ts";
export type { Delegator, Handoff, RunOptions } from "./delegator.ts";
export {
  defineJob,
  type Job,
  type JobContext,
  type JobDefinition,
  type JobResult,
  type Jobs,
  type StartOptions,
} from "./job.ts";
export { type Permission, type Policy, permissionOf, policySchema } from "./policy.ts";
export { createRegistry, type RegisteredTool, type Registry } from "./registry.ts";
export type {
  Answer,
  EffectStatus,
  InputField,
  OpenRequest,
  Progress,
  RunReport,
  ToolDisplay,
  WorkEvent,
} from "./report.ts";
export {
  hasEnded,
  moveRun,
  RUN_STATUSES,
  type Run,
  type RunEvent,
  type RunStatus,
  type RunStep,
  type RunTask,
  type StepStatus,
  stepStatusOf,
} from "./run.ts";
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
