import type {
  LanguageModelV4CustomPart,
  LanguageModelV4FilePart,
  LanguageModelV4Message,
  LanguageModelV4ReasoningPart,
  SharedV4ProviderMetadata,
} from "@ai-sdk/provider";
import type { ModelImage, ModelMessage } from "@greenroom/core";
import { replayableInput } from "../chat/tool-input.ts";

/** The data of an `opaque` part: reasoning, and the metadata that the provider put on its text and calls. */
export interface Replay {
  blocks?: (LanguageModelV4ReasoningPart | LanguageModelV4CustomPart)[];
  text?: SharedV4ProviderMetadata;
  calls?: Record<string, SharedV4ProviderMetadata>;
}

export interface PromptTarget {
  /** Only opaque data of this provider is replayed. */
  readonly provider: string;
  readonly version: string;
  readonly takes: (image: ModelImage) => boolean;
}

/** An image's address, or else its content: bytes, or the base64 of a `data:` URL. */
export const contentOf = ({ source }: ModelImage): URL | Uint8Array | string =>
  (source instanceof URL && /^data:[^,]*;base64,(.*)/.exec(source.href)?.[1]) || source;

/** The one place where the prompts of the three specifications differ: V4 tags a file's data. */
function filePart(image: ModelImage, version: string): LanguageModelV4FilePart {
  const { mediaType } = image;
  const source = contentOf(image);
  const tagged = source instanceof URL ? { type: "url", url: source } : { type: "data", data: source };
  return { type: "file", mediaType, data: version === "v4" ? tagged : source } as LanguageModelV4FilePart;
}

/** Anthropic refuses an empty text block. */
const textParts = (text: string, providerOptions?: SharedV4ProviderMetadata) =>
  text ? [{ type: "text" as const, text, providerOptions }] : [];

function toMessage(
  message: ModelMessage,
  { provider, version, takes }: PromptTarget,
): LanguageModelV4Message {
  const { role, content } = message;
  if (role === "system") return { role, content };
  if (role === "user") {
    const files = (message.images ?? []).filter(takes).map((image) => filePart(image, version));
    return { role, content: [...textParts(content), ...files] };
  }
  if (role === "tool") {
    const { toolCallId, name: toolName } = message;
    return {
      role,
      content: [{ type: "tool-result", toolCallId, toolName, output: { type: "text", value: content } }],
    };
  }
  const replay = (message.opaque?.provider === provider ? message.opaque.data : {}) as Replay;
  const calls = (message.toolCalls ?? []).map(({ id, name, input }) => ({
    type: "tool-call" as const,
    toolCallId: id,
    toolName: name,
    input: replayableInput(input),
    providerOptions: replay.calls?.[id],
  }));
  return { role, content: [...(replay.blocks ?? []), ...textParts(content, replay.text), ...calls] };
}

export function toPrompt(messages: readonly ModelMessage[], target: PromptTarget): LanguageModelV4Message[] {
  const prompt: LanguageModelV4Message[] = [];
  for (const message of messages) {
    const next = toMessage(message, target);
    const last = prompt.at(-1);
    // Gemini wants the results of parallel calls in one message.
    if (next.role === "tool" && last?.role === "tool") last.content.push(...next.content);
    else if (next.content.length > 0) prompt.push(next);
  }
  return prompt;
}
