import type { ModelImage, ModelMessage, ModelPart, ModelRequest } from "@greenroom/core";
import { type Failure, failureOf, providerError, type Service } from "../service/failure.ts";
import { waitToRetry } from "../service/retry.ts";
import { COMMON_CONCESSIONS, type Concession, type Concessions } from "./concessions.ts";
import { imagesOf, keepImages, mayBlameImages, RefusedImages } from "./images.ts";

/** One response on its way in. Reading is synchronous, so a chunk passes through one generator only. */
export interface ResponseReader<Chunk> {
  read(chunk: Chunk): readonly ModelPart[];
  /** No further chunk is wanted, though the connection may stay open. */
  readonly isDone?: boolean;
  /** The parts that must wait for the end. Throws if the response is not whole. */
  end(): readonly ModelPart[];
}

export interface OpenResponse<Chunk = unknown> {
  readonly chunks: AsyncIterable<Chunk> | Iterable<Chunk>;
  readonly reader: ResponseReader<Chunk>;
}

/** What differs between one kind of chat API and another. */
export interface ChatApi {
  readonly provider: string;
  readonly name: string;
  readonly service: Service;
  /** Besides those that every API has. The first that answers a refusal is made. */
  readonly concessions: readonly Concession[];
  takesGrammar?(made: Concessions): boolean | undefined;
  open(request: ModelRequest, made: Concessions): Promise<OpenResponse>;
}

/** What a model's earlier calls have taught about its service. */
export interface Learned {
  readonly concessions: Set<Concession>;
  readonly images: RefusedImages;
}

/** Someone is waiting for the reply, and the next model in the list may be free. */
const LONGEST_WAIT_MS = 2_000;

const IMAGE_LEFT_OUT = "The service refused an image, so the request went without it.";

const textsOf = (message: ModelMessage) =>
  message.role === "assistant"
    ? [message.content, JSON.stringify([message.toolCalls, message.opaque?.data])]
    : [message.content];

/** The tries of one call: what it has conceded, and whether a failure deserves another. */
export class Tries {
  readonly #api: ChatApi;
  readonly #request: ModelRequest & { readonly signal: AbortSignal };
  readonly #learned: Learned;
  readonly #retries: number;
  readonly #made: Set<Concession>;
  readonly #warnings: Set<string>;
  /** The model's own list, until this call meets a refusal and needs a copy. */
  #refusedImages: RefusedImages;
  #sentImages: readonly ModelImage[] = [];
  #testedImages = false;
  #retried = 0;
  #answered = false;

  constructor(api: ChatApi, request: ModelRequest & { signal: AbortSignal }, learned: Learned, retries = 1) {
    this.#api = api;
    this.#request = request;
    this.#learned = learned;
    this.#retries = retries;
    this.#made = new Set(learned.concessions);
    this.#warnings = new Set(
      [...this.#made].flatMap(({ costs, warning }) => (costs?.(request) ? warning : [])),
    );
    this.#refusedImages = learned.images;
  }

  async open(): Promise<OpenResponse> {
    let request: ModelRequest = this.#request;
    for (const { change } of this.#made) request = change?.(request) ?? request;
    const images = imagesOf(request);
    this.#sentImages = images.length > 0 ? await this.#refusedImages.filter(images) : images;
    if (this.#sentImages.length < images.length) {
      this.#warnings.add(IMAGE_LEFT_OUT);
      request = keepImages(request, this.#sentImages);
    }
    return this.#api.open(request, this.#made);
  }

  /** Only an answer proves that the changes were right, so they are remembered with its first parts. */
  deliver(parts: readonly ModelPart[]): readonly ModelPart[] {
    if (this.#answered || parts.length === 0) return parts;
    this.#answered = true;
    const { concessions, images } = this.#learned;
    for (const concession of this.#made) if (!concession.once) concessions.add(concession);
    if (this.#refusedImages !== images) images.addAll(this.#refusedImages);
    return [...[...this.#warnings].map((message) => ({ type: "warning" as const, message })), ...parts];
  }

  /** Resolves when the call should be tried again. */
  async recover(thrown: unknown): Promise<void> {
    const { signal, messages } = this.#request;
    signal.throwIfAborted();
    const failure = failureOf(this.#api.service, thrown);
    if (!this.#answered) {
      if (this.#concede(failure)) return;
      if (this.#sentImages.length > 0 && mayBlameImages(failure)) return this.#blameImages();
      const policy = { retries: this.#retries, longestWaitMs: LONGEST_WAIT_MS };
      if (await waitToRetry(failure, this.#retried++, policy, signal)) return;
    }
    throw providerError(this.#api.service, failure, messages.flatMap(textsOf));
  }

  #concede(failure: Failure): boolean {
    const next = [...COMMON_CONCESSIONS, ...this.#api.concessions].find(
      (offer) => !this.#made.has(offer) && offer.answers(failure, this.#request),
    );
    if (!next) return false;
    this.#made.add(next);
    this.#warnings.add(next.warning);
    return true;
  }

  /** A refusal seldom says which image it means, so each is offered alone. */
  async #blameImages(): Promise<void> {
    const images = this.#sentImages;
    this.#refusedImages = new RefusedImages(this.#refusedImages);
    await this.#refusedImages.add(images);
    if (images.length === 1 || this.#testedImages) return;
    this.#testedImages = true;
    for (const image of images) if (await this.#isRefusedAlone(image)) await this.#refusedImages.add([image]);
  }

  async #isRefusedAlone(image: ModelImage): Promise<boolean> {
    const hangUp = new AbortController();
    const { maxTokens, signal: outer } = this.#request;
    const messages = [{ role: "user" as const, content: "Say OK.", images: [image] }];
    try {
      const signal = AbortSignal.any([outer, hangUp.signal]);
      const { chunks, reader } = await this.#api.open({ messages, maxTokens, signal }, this.#made);
      for await (const chunk of chunks) {
        if (reader.read(chunk).length > 0) return false;
        if (reader.isDone) break;
      }
      reader.end();
      return false;
    } catch (thrown) {
      outer.throwIfAborted();
      return mayBlameImages(failureOf(this.#api.service, thrown));
    } finally {
      hangUp.abort();
    }
  }
}
