export { type DocumentWorkerOptions, documentWorker } from "./worker.ts";
