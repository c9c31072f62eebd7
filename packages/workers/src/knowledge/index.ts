export { type KnowledgeWorkerOptions, knowledgeWorker } from "./worker.ts";
