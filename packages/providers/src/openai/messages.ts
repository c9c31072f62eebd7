import type { ModelImage, ModelMessage } from "@greenroom/core";
import { type Concessions, sendsImages } from "../chat/concessions.ts";
import { replayableInput } from "../chat/tool-input.ts";
import { EMPTY_REASONING, NO_REASONING, UNSIGNED_CALLS } from "./concessions.ts";
import type { Replay } from "./replay.ts";

type AssistantMessage = Extract<ModelMessage, { role: "assistant" }>;

/** Google's marker for a call that no Gemini model made. */
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };

/** Browsers have no `Buffer`, and Node 22 has no `Uint8Array.toBase64`. */
function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    binary += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + 8192));
  }
  return btoa(binary);
}

const imageBlock = ({ mediaType, source }: ModelImage) => ({
  type: "image_url",
  image_url: { url: source instanceof URL ? source.href : `data:${mediaType};base64,${toBase64(source)}` },
});

const textBlocks = (text: string) => (text ? [{ type: "text", text }] : []);

function assistantMessage({ content, toolCalls }: AssistantMessage, replay: Replay, made: Concessions) {
  const { calls, thinking, reasoning, reasoning_content, ...signed } = replay;
  return {
    role: "assistant",
    content: thinking
      ? [{ type: "thinking", thinking: textBlocks(thinking) }, ...textBlocks(content)]
      : content,
    ...signed,
    ...(!made.has(NO_REASONING) && { reasoning, reasoning_content }),
    tool_calls: toolCalls?.length
      ? toolCalls.map(({ id, name, input }, at) => ({
          id,
          type: "function",
          function: { name, arguments: JSON.stringify(replayableInput(input)) },
          // Of several calls in one message, Gemini signs the first.
          extra_content: calls?.[id] ?? (at === 0 && made.has(UNSIGNED_CALLS) ? UNSIGNED : undefined),
        }))
      : undefined,
  };
}

/** The transcript as the chat API takes it. Opaque data goes only to the `provider` that wrote it. */
export function toWireMessages(messages: readonly ModelMessage[], provider: string, made: Concessions) {
  const replayOf = (message: ModelMessage) =>
    message.role === "assistant" && message.opaque?.provider === provider
      ? (message.opaque.data as Replay)
      : undefined;
  // DeepSeek wants the field on every assistant message once it is on one.
  const padded =
    made.has(EMPTY_REASONING) || messages.some((message) => replayOf(message)?.reasoning_content);
  const padding = padded ? { reasoning_content: "" } : {};

  return messages.map((message) => {
    const { role, content } = message;
    if (role === "assistant") return assistantMessage(message, { ...padding, ...replayOf(message) }, made);
    if (role === "tool") return { role, tool_call_id: message.toolCallId, content };
    if (role === "user" && message.images?.length && sendsImages(made)) {
      return { role, content: [...textBlocks(content), ...message.images.map(imageBlock)] };
    }
    return { role, content };
  });
}
