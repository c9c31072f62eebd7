import type { Model } from "@greenroom/core";
import * as z from "zod";
import { type RetryOptions, retryShape } from "../service/retry.ts";
import { RefusedImages } from "./images.ts";
import type { ConcurrencyLimit } from "./limit.ts";
import { type ChatApi, type Learned, Tries } from "./tries.ts";

/** Options that every chat model takes, whichever service it is at. */
export interface ChatOptions extends RetryOptions {
  readonly temperature?: number | undefined;
  /** The most that any one call may write. A request may ask for less. */
  readonly maxTokens?: number | undefined;
  /** The size of the model's context, which requests are fitted to. Default: learned from a refusal, for a day. */
  readonly contextTokens?: number | undefined;
  /** Whose cache marks to send, or `false` for none. Default: by the model's name, for Claude and GPT from 5.6 on. */
  readonly cacheMarks?: "anthropic" | "openai" | false | undefined;
  /** From `concurrencyLimit`. Give the same one to every model that shares a service. */
  readonly limit?: ConcurrencyLimit | undefined;
}

export const chatShape = {
  ...retryShape,
  temperature: z.number().min(0).optional(),
  maxTokens: z.int().min(1).optional(),
  contextTokens: z.int().min(1).optional(),
  cacheMarks: z.literal(["anthropic", "openai", false]).optional(),
  limit: z
    .custom<ConcurrencyLimit>(
      (value) => typeof Object(value).acquire === "function",
      "expected the result of concurrencyLimit(max)",
    )
    .optional(),
};

const lowerOf = (a: number | undefined, b: number | undefined) => (a && b ? Math.min(a, b) : (a ?? b));

/** A slot that is free, or was released a moment ago, is granted before any timer runs. */
const isSlow = (slot: Promise<unknown>) =>
  new Promise<boolean>((resolve, reject) => {
    const timer = setTimeout(resolve, 0, true);
    slot.then(() => resolve(false), reject).finally(() => clearTimeout(timer));
  });

/** Puts a chat API behind the model port, with the limit, retries, concessions and errors that all share. */
export function createChatModel(api: ChatApi, options: ChatOptions): Model {
  const learned: Learned = { concessions: new Set(), images: new RefusedImages() };
  return {
    provider: api.provider,
    name: api.name,
    contextTokens: options.contextTokens,
    get takesGrammar() {
      return api.takesGrammar?.(learned.concessions);
    },
    async *stream(request) {
      request.signal?.throwIfAborted();
      const hangUp = new AbortController();
      const { signal } = hangUp;
      const onAbort = () => hangUp.abort(request.signal?.reason);
      request.signal?.addEventListener("abort", onAbort);
      let isRead = false;
      let release: (() => void) | undefined;
      try {
        const slot = options.limit?.acquire(request.purpose, signal);
        const waits = slot && (await isSlow(slot));
        if (waits) yield { type: "queued" };
        release = await slot;
        if (waits) yield { type: "dequeued" };

        const maxTokens = lowerOf(request.maxTokens, options.maxTokens);
        const tries = new Tries(api, { ...request, maxTokens, signal }, learned, options.retries);
        while (true) {
          try {
            const { chunks, reader } = await tries.open();
            for await (const chunk of chunks) {
              signal.throwIfAborted();
              for (const part of tries.deliver(reader.read(chunk))) yield part;
              if (reader.isDone) break;
            }
            signal.throwIfAborted();
            const last = tries.deliver(reader.end());
            isRead = true;
            for (const part of last) yield part;
            return;
          } catch (thrown) {
            await tries.recover(thrown);
          }
        }
      } finally {
        request.signal?.removeEventListener("abort", onAbort);
        if (!isRead) hangUp.abort();
        release?.();
      }
    },
  };
}
