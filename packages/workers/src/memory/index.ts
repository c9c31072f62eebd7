export { type MemoryWorkerOptions, memoryWorker } from "./worker.ts";
