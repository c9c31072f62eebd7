import type { DecisionFrame } from "../actions/frame.ts";
import type { Json, JsonSchema } from "../base/json.ts";

/** A chat model. */
export interface Model {
  /** Labels for events and traces. */
  readonly provider?: string;
  readonly name?: string;
  /** The size of its context, if known. Requests are fitted to it. */
  readonly contextTokens?: number;
  /** Whether its server follows a request's `grammar`. An adapter may learn this from a response. */
  readonly takesGrammar?: boolean;
  /**
   * Throws `provider_error` on any failure, even one inside a successful response, with a `fault` where one
   * applies. Yields a tool call only once it is whole. Aborting the signal or leaving the iteration ends the request.
   */
  stream(request: ModelRequest): AsyncIterable<ModelPart>;
}

/** A preset of {@link ResponseForm}. `auto` asks for no more than the room and the model need. */
export type Protocol = "auto" | "tags" | "tools" | "plain";

/** How a model is asked to write its response in a turn. */
export interface ResponseForm {
  /** How it says which ending it chose: not at all, in a short or a full tag, or by calling a function. */
  readonly header: "none" | "short" | "full" | "call";
  /** How it asks for lookups and work. */
  readonly calls: "none" | "native" | "tags";
}

/** Whom a model call is counted against, besides the character. */
export interface Payer {
  readonly roomId?: string;
  readonly personIds?: readonly string[];
}

/** Whose daily budget is meant: the whole character's, one room's or one person's. */
export type SpendingScope = "day" | "room" | "person";

/** What a model is asked: the transcript, the tools that it may call, and limits on its response. */
export interface ModelRequest {
  /** At most one system message, and it comes first. The roles alternate, and a tool's result follows its call. */
  readonly messages: readonly ModelMessage[];
  /** `"turn"`, `"worker"` or the name of a background task. */
  readonly purpose?: string;
  readonly tools?: readonly ToolDeclaration[];
  /** A wish: where the service refuses `required`, the model may answer in prose. */
  readonly toolChoice?: "auto" | "required" | "none";
  readonly maxTokens?: number;
  /** A wish for an answer that is a JSON object of this shape. The messages also ask for it in words. */
  readonly responseSchema?: JsonSchema;
  /**
   * Where the prefix that later requests will repeat ends, for services that cache only at marks: after the
   * message at this index or, with `parts`, after that many of its parts.
   */
  readonly stable?: { readonly message: number; readonly parts?: number };
  /** Builds a GBNF grammar of the legal responses. It never comes together with `tools`. */
  readonly grammar?: () => string;
  readonly signal?: AbortSignal;
  /** For the usage ledger and spending limits. It is never sent to a service. */
  readonly payer?: Payer;
  /** On a turn, what the prompt says in words. It is for scripted models, and is never sent to a service. */
  readonly turn?: {
    readonly protocol: Protocol;
    readonly form: ResponseForm;
    readonly stage: "decide" | "speak";
    readonly frame: DecisionFrame;
  };
}

/** One message of the transcript that a model is sent. */
export type ModelMessage =
  | { readonly role: "system"; readonly content: string }
  | {
      readonly role: "user";
      readonly content: string;
      /** The pieces that `content` was joined from, with a line break between them. A cache mark can follow any. */
      readonly parts?: readonly string[];
      readonly images?: readonly ModelImage[];
    }
  | {
      readonly role: "assistant";
      readonly content: string;
      readonly toolCalls?: readonly ToolCall[];
      readonly opaque?: OpaqueData;
    }
  | {
      readonly role: "tool";
      readonly toolCallId: string;
      readonly name: string;
      readonly content: string;
      /** Where a service takes none in a result, its adapter sends them in a message that follows. */
      readonly images?: readonly ModelImage[];
    };

/** A picture in a message to a model. It is left out for a model that takes no images. */
export interface ModelImage {
  readonly mediaType: string;
  readonly source: Uint8Array | URL;
}

/** A model's request to run a tool, with input that has not been validated yet. */
export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** The parsed arguments, or the raw string where they were not JSON. */
  readonly input: unknown;
}

/** An OpenAI-style function declaration. */
export interface ToolDeclaration {
  readonly type: "function";
  readonly function: { readonly name: string; readonly description: string; readonly parameters: JsonSchema };
}

/** Reasoning and signatures that a service wants back. Kept with the transcript, and replayed only to `provider`. */
export interface OpaqueData {
  readonly provider: string;
  readonly data: Json;
}

/** The tokens that model calls consumed. */
export interface Usage {
  /** Cached tokens included. */
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cachedTokens: number;
  /** The part of the input that a service charged extra to cache. Absent if there was none. */
  readonly cacheWriteTokens?: number;
}

/** What one request to a service used. */
export interface ServiceUsage extends Partial<Usage> {
  readonly kind: "chat" | "embedding" | "reranking" | "speech" | "transcription";
  readonly provider?: string;
  readonly model?: string;
  /** Of text read aloud. */
  readonly characters?: number;
  /** Of audio transcribed. */
  readonly seconds?: number;
  /** The service gave no final count. */
  readonly estimated?: boolean;
}

/** Takes the usage of each request that a service bills. */
export type OnUsage = (usage: ServiceUsage) => void;

/** Options of a call to an embedder, a reranker or a speech engine. */
export interface ServiceCallOptions {
  readonly signal?: AbortSignal;
  /** An adapter calls it for each request that its service bills. */
  readonly onUsage?: OnUsage;
}

/** A call for the usage ledger, with what it was for. */
export interface UsageEntry extends ServiceUsage {
  /** Defaults to its `kind`. */
  readonly purpose?: string;
  readonly room?: string;
  readonly person?: string;
}

/** Why a model ended its response. `length` means that it was cut short. */
export type FinishReason = "stop" | "length" | "tool-calls" | "content-filter";

/** One piece of a model's streamed response, such as text, a tool call or token usage. */
export type ModelPart =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "reasoning"; readonly text: string }
  | { readonly type: "tool-call"; readonly id?: string; readonly name: string; readonly input: unknown }
  /** The model has begun a tool call. It keeps a long call from looking like a silent service. */
  | { readonly type: "tool-call-start" }
  /** The call waits for a slot of the caller's own, and then has one. No deadline runs in between. */
  | { readonly type: "queued" | "dequeued" }
  /** At most one in a response. */
  | ({ readonly type: "opaque" } & OpaqueData)
  | ({ readonly type: "usage" } & Partial<Usage>)
  /** The service's count so far. The last one is used if the response ends before its `usage`. */
  | ({ readonly type: "running-usage" } & Partial<Usage>)
  /** The adapter changed the request so that the service would take it. */
  | { readonly type: "warning"; readonly message: string }
  | { readonly type: "finish"; readonly reason: FinishReason };

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };

/** One odd figure from a service must not spoil a total that spending limits rest on. */
const count = (tokens: number | undefined) => Math.max(0, Number(tokens) || 0);

export const addUsage = (total: Usage, more: Partial<Usage>): Usage => ({
  inputTokens: total.inputTokens + count(more.inputTokens),
  outputTokens: total.outputTokens + count(more.outputTokens),
  cachedTokens: total.cachedTokens + count(more.cachedTokens),
  ...((total.cacheWriteTokens || more.cacheWriteTokens) && {
    cacheWriteTokens: count(total.cacheWriteTokens) + count(more.cacheWriteTokens),
  }),
});
