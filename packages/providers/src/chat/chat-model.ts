import type { Model, ModelMessage, ModelPart, ModelRequest } from "@greenroom/core";
import * as z from "zod";
import { failureOf, providerError, type Service } from "../service/failure.ts";
import { type RetryOptions, retryShape, waitToRetry } from "../service/retry.ts";
import { type Concession, type Concessions, IMAGE_CONCESSIONS, sendsImages } from "./concessions.ts";
import type { ConcurrencyLimit } from "./limit.ts";

export interface ChatOptions extends RetryOptions {
  readonly temperature?: number | undefined;
  /** The most that any one call may write. A request may ask for less. */
  readonly maxTokens?: number | undefined;
  /** From `concurrencyLimit`. Give the same one to every model that shares a service. */
  readonly limit?: ConcurrencyLimit | undefined;
}

export const chatShape = {
  ...retryShape,
  temperature: z.number().min(0).optional(),
  maxTokens: z.int().min(1).optional(),
  limit: z
    .custom<ConcurrencyLimit>(
      (value) => typeof Object(value).acquire === "function",
      "expected the result of concurrencyLimit(max)",
    )
    .optional(),
};

/** One response on its way in. Reading is synchronous, so a chunk passes through one generator only. */
export interface ResponseReader<Chunk> {
  read(chunk: Chunk): readonly ModelPart[];
  /** The parts that must wait for the end. Throws if the response is not whole. */
  end(): readonly ModelPart[];
}

export interface OpenResponse<Chunk> {
  readonly chunks: AsyncIterable<Chunk> | Iterable<Chunk>;
  readonly reader: ResponseReader<Chunk>;
}

/** What differs between one kind of chat API and another. */
export interface ChatApi<Chunk> {
  readonly provider: string;
  readonly name: string;
  readonly service: Service;
  readonly concessions: readonly Concession[];
  open(request: ModelRequest, made: Concessions): Promise<OpenResponse<Chunk>>;
}

/** Someone is waiting for the reply, and the next model in the list may be free. */
const LONGEST_WAIT_MS = 2_000;

const textsOf = (message: ModelMessage) =>
  message.role === "assistant"
    ? [message.content, JSON.stringify([message.toolCalls, message.opaque?.data])]
    : [message.content];

const lowerOf = (a: number | undefined, b: number | undefined) => (a && b ? Math.min(a, b) : (a ?? b));

/** The tries of one call: what it has conceded, and whether a failure deserves another. */
function createTries<Chunk>(
  api: ChatApi<Chunk>,
  request: ModelRequest,
  learned: Set<Concession>,
  retries = 1,
) {
  const made = new Set(learned);
  const toWarnOf = [...learned].filter(({ costs }) => costs?.(request));
  let retried = 0;
  let answered = false;
  return {
    made,
    /** Only an answer proves that the concessions were right, so they are remembered with its first parts. */
    deliver(parts: readonly ModelPart[]): readonly ModelPart[] {
      if (answered || parts.length === 0) return parts;
      answered = true;
      for (const concession of made) if (!concession.once) learned.add(concession);
      return [...toWarnOf.map(({ warning }) => ({ type: "warning" as const, message: warning })), ...parts];
    },
    /** Resolves when the call should be tried again. */
    async recover(thrown: unknown): Promise<void> {
      request.signal?.throwIfAborted();
      const failure = failureOf(api.service, thrown);
      if (!answered) {
        const offers = sendsImages(made) ? [...api.concessions, ...IMAGE_CONCESSIONS] : api.concessions;
        const next = offers.find((offer) => !made.has(offer) && offer.answers(failure, request));
        if (next) {
          made.add(next);
          toWarnOf.push(next);
          return;
        }
        const policy = { retries, longestWaitMs: LONGEST_WAIT_MS };
        if (await waitToRetry(failure, retried++, policy, request.signal)) return;
      }
      throw providerError(api.service, failure, request.messages.flatMap(textsOf));
    },
  };
}

/** Puts a chat API behind the model port, with the limit, retries, concessions and errors that all share. */
export function createChatModel<Chunk>(api: ChatApi<Chunk>, options: ChatOptions): Model {
  const learned = new Set<Concession>();
  return {
    provider: api.provider,
    name: api.name,
    async *stream(request) {
      request.signal?.throwIfAborted();
      const release = await options.limit?.acquire(request.purpose, request.signal);
      const hangUp = new AbortController();
      try {
        const signal = request.signal ? AbortSignal.any([request.signal, hangUp.signal]) : hangUp.signal;
        const maxTokens = lowerOf(request.maxTokens, options.maxTokens);
        const tries = createTries(api, request, learned, options.retries);
        while (true) {
          try {
            const { chunks, reader } = await api.open({ ...request, maxTokens, signal }, tries.made);
            for await (const chunk of chunks) {
              signal.throwIfAborted();
              for (const part of tries.deliver(reader.read(chunk))) yield part;
            }
            signal.throwIfAborted();
            for (const part of tries.deliver(reader.end())) yield part;
            return;
          } catch (thrown) {
            await tries.recover(thrown);
          }
        }
      } finally {
        hangUp.abort();
        release?.();
      }
    },
  };
}
