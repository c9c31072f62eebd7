export { intentHints } from "./intent-hints.ts";
export type { Requests, Runs } from "./queries.ts";
export { REPORT_WORDING } from "./runs/report-text.ts";
export { createSupervisor, type Supervisor, type SupervisorOptions } from "./supervisor.ts";
