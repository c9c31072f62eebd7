import type { ModelImage, ModelMessage, ModelRequest } from "@greenroom/core";
import { type MarkStyle, markedBlocks } from "../chat/cache-marks.ts";
import { ACKNOWLEDGED_RESULTS, type Concessions } from "../chat/concessions.ts";
import { imagesAfterResults } from "../chat/images.ts";
import type { AssistantMessage } from "../chat/order.ts";
import { replayableInput } from "../chat/tool-input.ts";
import { EMPTY_REASONING, NO_REASONING, UNSIGNED_CALLS } from "./concessions.ts";
import type { Replay } from "./replay.ts";

export const BREAKPOINT = { prompt_cache_breakpoint: { mode: "explicit" } } as const;

const MARKS = { anthropic: { cache_control: { type: "ephemeral" } }, openai: BREAKPOINT };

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

export const imageUrl = ({ mediaType, source }: ModelImage) =>
  source instanceof URL ? source.href : `data:${mediaType};base64,${toBase64(source)}`;

const imageBlock = (image: ModelImage) => ({ type: "image_url", image_url: { url: imageUrl(image) } });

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

interface Target {
  /** Opaque data goes only to the model that wrote it. */
  readonly author: string;
  readonly made: Concessions;
  readonly marks: MarkStyle | false;
}

/** The transcript as the chat API takes it. Content is a plain string unless it has marks or images. */
export function toWireMessages(given: ModelRequest, { author, made, marks }: Target) {
  const request = imagesAfterResults(given, made.has(ACKNOWLEDGED_RESULTS));
  const { messages } = request;
  const replayOf = (message: ModelMessage) =>
    message.role === "assistant" && message.opaque?.provider === author
      ? (message.opaque.data as Replay)
      : undefined;
  // DeepSeek wants the field on every assistant message once it is on one.
  const padded =
    made.has(EMPTY_REASONING) || messages.some((message) => replayOf(message)?.reasoning_content);
  const padding = padded ? { reasoning_content: "" } : {};

  const marked = marks
    ? markedBlocks(request, marks).map((blocks) =>
        blocks.flatMap(({ text, marked }) =>
          text ? [{ type: "text", text, ...(marked && MARKS[marks]) }] : [],
        ),
      )
    : undefined;

  return messages.map((message, at) => {
    const { role } = message;
    if (role === "assistant") {
      const isPlain = !padded && !message.opaque && !message.toolCalls;
      if (isPlain) return { role, content: message.content };
      return assistantMessage(message, { ...padding, ...replayOf(message) }, made);
    }
    const images = ((role === "user" && message.images) || []).map(imageBlock);
    const content =
      images.length > 0 || marked?.[at]?.length
        ? [...(marked?.[at] ?? textBlocks(message.content)), ...images]
        : message.content;
    return role === "tool" ? { role, tool_call_id: message.toolCallId, content } : { role, content };
  });
}
