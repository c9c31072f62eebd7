export { type ConfigWorkerOptions, configWorker } from "./config/index.ts";
export { type DocumentWorkerOptions, documentWorker } from "./document/index.ts";
export { type KnowledgeWorkerOptions, knowledgeWorker } from "./knowledge/index.ts";
export { type Live2dWorkerOptions, live2dWorker } from "./live2d/index.ts";
export * from "./mcp/index.ts";
export { type RvcWorkerOptions, rvcWorker } from "./rvc/index.ts";
export * from "./skills/index.ts";
export { type VoiceWorkerOptions, voiceWorker } from "./voice/index.ts";
