export { type MemoryStore, memoryStore, type StoreSnapshot } from "./memory-store/index.ts";
export { callModel } from "./models/call-model.ts";
