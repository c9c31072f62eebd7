export type { ChatOptions } from "../chat/chat-model.ts";
export { type ConcurrencyLimit, concurrencyLimit } from "../chat/limit.ts";
export type { BatchOptions } from "../search/batches.ts";
export type { RetryOptions } from "../service/retry.ts";
export type { ConnectionOptions } from "./connection.ts";
export { type OpenaiModelOptions, openaiModel } from "./model.ts";
export {
  type OpenaiEmbedderOptions,
  type OpenaiRerankerOptions,
  openaiEmbedder,
  openaiReranker,
} from "./search.ts";
export {
  type OpenaiSpeechOptions,
  type OpenaiTranscriberOptions,
  openaiSpeech,
  openaiTranscriber,
} from "./speech.ts";
