// A turn's earlier rounds, as messages of its next request.
import { type Model, type ModelImage, type ModelMessage, renderHeader, repairOwnText } from "@greenroom/core";
import type { PromptStyle } from "../prompt/form.ts";
import type { SystemPrompt } from "../prompt/system.ts";
import type { Call } from "./response-reader.ts";
import type { Round } from "./turn-prompt.ts";

const withImages = (images: readonly ModelImage[] = []) => images.length > 0 && { images };

/** Adds to a tool's message where there is one, because some services refuse a user message after it. */
export function append(messages: ModelMessage[], text: string, images?: readonly ModelImage[]): void {
  const content = text.toWellFormed();
  const last = messages.at(-1);
  if (last?.role === "tool") {
    const all = [...(last.images ?? []), ...(images ?? [])];
    messages[messages.length - 1] = { ...last, content: `${last.content}\n${content}`, ...withImages(all) };
  } else messages.push(images?.length ? { role: "user", content, images } : { role: "user", content });
}

/** Services refuse a name that no function could have, even from their own model, and one another's call ids. */
export function asTakenBy({ provider, name }: Model, round: Round, number: number): Round {
  const isOwn = provider === round.model.provider && name === round.model.name;
  const calls = round.calls.map((call, position) => {
    if (!call.native) return call;
    // Nine letters and digits suit every service, and these stay the same from request to request.
    const id = isOwn ? call.native.id : `call${10_000 + 1_000 * number + position}`;
    return { ...call, native: { ...call.native, id, name: call.native.name.replace(/[^\w-]/g, "_") } };
  });
  return { ...round, calls };
}

/** A round as the model wrote it, and its results. Its opaque data holds only after the prefix that it was made for. */
export function replay(
  { words, calls, opaque }: Round,
  { header, calls: written }: PromptStyle,
  { tools }: SystemPrompt,
  hasSamePrefix: boolean,
  cut: (text: string) => string,
  seen: (images?: readonly ModelImage[]) => ModelImage[],
): ModelMessage[] {
  const isNative = (call: Call) => written === "native" && tools !== undefined && call.native !== undefined;
  const toolCalls = calls.flatMap((call) => (isNative(call) && call.native) || []);
  const tagged = calls.filter((call) => !isNative(call));
  const tags = tagged.flatMap((call) => ("decision" in call ? renderHeader(call.decision) : []));
  const content = repairOwnText([header !== "call" && cut(words), ...tags].filter(Boolean).join("\n"));
  const messages: ModelMessage[] = [];
  if (content || toolCalls.length > 0)
    messages.push({
      role: "assistant",
      content,
      ...(toolCalls.length > 0 && { toolCalls }),
      ...(opaque && hasSamePrefix && { opaque }),
    });
  for (const { native, result, images } of calls.filter(isNative))
    if (native)
      messages.push({
        role: "tool",
        toolCallId: native.id,
        name: native.name,
        content: cut(result),
        ...withImages(seen(images)),
      });
  for (const { result, images } of tagged) append(messages, cut(result), seen(images));
  return messages;
}
