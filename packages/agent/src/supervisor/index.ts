export { intentHints } from "./intent-hints.ts";
export type { Requests, Runs } from "./runs.ts";
export { createSupervisor, type Supervisor, type SupervisorOptions } from "./supervisor.ts";
