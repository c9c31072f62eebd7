export { type MemoryStore, memoryStore, type StoreSnapshot } from "../packages/agent/src/index.ts";
export { defineTool, defineWorker, GreenroomError } from "../packages/core/src/index.ts";
