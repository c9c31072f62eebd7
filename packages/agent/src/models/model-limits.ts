// What calls have taught about a model's limits. It is kept in memory, so a restart notices a raised limit.
import {
  estimateTokens,
  GreenroomError,
  IMAGE_TOKENS,
  type Model,
  type ModelMessage,
  type ModelRequest,
  type ServiceFault,
} from "@greenroom/core";

interface Limits {
  readonly expiresAt: number;
  contextTokens?: number;
  /** The model's tokens for each estimated one. It only grows, because each change moves the prompt's start. */
  scale: number;
  /** The most input that the service has said that it read. */
  mostRead: number;
  refusesTools?: true;
}

type Request = Pick<ModelRequest, "messages" | "tools">;

const MESSAGE_TOKENS = 4;
const MOST_FOR_ANSWER = 4_096;
const MOST_SCALE = 4;
/** The context is taken to be this share of a refused request, when the refusal gives no figure that explains it. */
const SHRINK = 0.9;
/** Ollama's smallest default context. */
const LEAST_CONTEXT = 2_048;
const REMEMBERED_MS = 24 * 3_600_000;

const learned = new WeakMap<Model, Limits>();

function limitsOf(model: Model, now: number): Limits {
  const known = learned.get(model);
  if (known && known.expiresAt > now) return known;
  const fresh = { expiresAt: now + REMEMBERED_MS, scale: 1, mostRead: 0 };
  learned.set(model, fresh);
  return fresh;
}

const inputShare = (contextTokens: number) => contextTokens - Math.min(MOST_FOR_ANSWER, contextTokens / 5);

type Part = ModelMessage | NonNullable<Request["tools"]>;

const partsOf = ({ messages, tools }: Request): readonly Part[] => (tools ? [tools, ...messages] : messages);

function textOf(part: Part): string {
  if (!("role" in part)) return JSON.stringify(part);
  return part.content + ("toolCalls" in part ? JSON.stringify(part.toolCalls) : "");
}

/** The system message, the tools and the history are the same objects from turn to turn, and are counted once. */
const counted = new WeakMap<Part, number>();

function tokensOf(part: Part): number {
  if (!counted.has(part)) counted.set(part, estimateTokens(textOf(part)) + MESSAGE_TOKENS);
  return counted.get(part) as number;
}

const countImages = ({ messages }: Request) =>
  messages.reduce((count, message) => count + (("images" in message && message.images?.length) || 0), 0);

export const estimateRequest = (request: Request): number =>
  partsOf(request).reduce((total, part) => total + tokensOf(part), countImages(request) * IMAGE_TOKENS);

/** Whether a request asks less of the service than one that it refused, and so is worth sending. */
export const asksLess = (request: Request, refused: Request): boolean =>
  (refused.tools !== undefined && !request.tools) || estimateRequest(request) < estimateRequest(refused);

/** How many tokens, as `estimateTokens` counts them, a request may have. Undefined while no limit is known. */
export function inputBudget(model: Model, now: number): number | undefined {
  const { contextTokens = model.contextTokens, scale } = limitsOf(model, now);
  return contextTokens && Math.floor(inputShare(contextTokens) / scale);
}

export const takesTools = (model: Model, now: number): boolean => !limitsOf(model, now).refusesTools;

function calibrate(limits: Limits, ratio: number): void {
  limits.scale = Math.min(MOST_SCALE, Math.max(limits.scale, Math.ceil(10 * ratio) / 10));
}

/** True if the refusal taught something that the next request can follow. */
export function learnFromRefusal(
  model: Model,
  request: Request,
  fault: ServiceFault | undefined,
  now: number,
): boolean {
  const limits = limitsOf(model, now);
  if (fault?.kind === "no-tools" && request.tools) limits.refusesTools = true;
  if (fault?.kind !== "overflow") return fault?.kind === "no-tools" && request.tools !== undefined;

  const refused = estimateRequest(request);
  if (fault.inputTokens && countImages(request) === 0) calibrate(limits, fault.inputTokens / refused);
  if (fault.contextTokens)
    limits.contextTokens = Math.min(fault.contextTokens, limits.contextTokens ?? fault.contextTokens);
  if ((inputBudget(model, now) ?? refused) >= refused)
    limits.contextTokens = Math.ceil(refused * limits.scale * SHRINK);
  return true;
}

/** Fewer than any tokenizer would count: one for a word, and less for an ideograph that is no repeat. */
function leastTokens(request: Request): number {
  const text = partsOf(request).map(textOf).join(" ");
  const words = text.match(/[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]+/gu)?.length ?? 0;
  return words + 0.4 * (text.match(/(\p{sc=Han})\1*/gu)?.length ?? 0);
}

/**
 * Takes note of how much input the service read. Ollama drops what does not fit and reports no error, so a
 * count that is too low for the request teaches the limit too. That is returned as an error to tell the host.
 */
export function learnFromUsage(
  model: Model,
  request: Request,
  { inputTokens: read, cachedTokens }: { inputTokens: number; cachedTokens: number },
  now: number,
): GreenroomError | undefined {
  const limits = limitsOf(model, now);
  if (read < LEAST_CONTEXT / 2) return undefined;
  limits.mostRead = Math.max(limits.mostRead, read);
  const estimated = estimateRequest(request);
  if (countImages(request) === 0) calibrate(limits, read / estimated);
  const contextTokens = Math.max(LEAST_CONTEXT, 2 ** Math.ceil(Math.log2(read)));
  // A service that has a cache to report on, or has read more before, has not met its limit.
  if (cachedTokens > 0 || limits.mostRead > contextTokens) return undefined;
  if (estimated <= contextTokens || leastTokens(request) <= read) return undefined;
  limits.contextTokens = contextTokens;
  return new GreenroomError("provider_error", {
    message: `The model read only ${read} tokens of a longer request, and dropped the rest. Requests are now fitted to ${contextTokens}.`,
    hint: "Ollama does this. Start it with OLLAMA_CONTEXT_LENGTH=16384 or more, and pass that number as `contextTokens`.",
    fault: { kind: "overflow", contextTokens },
  });
}
