import type { ModelMessage } from "../models/model.ts";
import { repairOwnText } from "./own-text.ts";

type OwnMessage = Extract<ModelMessage, { role: "assistant" }>;

const joinText = (first: string, second: string) =>
  first && second ? `${first}\n${second}` : first || second;

function repairContent(message: ModelMessage): ModelMessage {
  const text = message.content.toWellFormed();
  const content = message.role === "assistant" ? repairOwnText(text) : text;
  return content === message.content ? message : { ...message, content };
}

function isEmpty(message: ModelMessage): boolean {
  if (message.role === "tool" || message.content.trim()) return false;
  if (message.role === "user") return !message.images?.length;
  return message.role === "system" || !message.toolCalls?.length;
}

/**
 * Many chat templates take one system message only. A later one joins the user message that follows it, or
 * else the one before, so that it keeps its place and the cached start of the prompt stays as it was.
 */
function foldSystem(messages: readonly ModelMessage[]): ModelMessage[] {
  const folded: ModelMessage[] = [];
  let host = -1;
  for (const [index, message] of messages.entries()) {
    const earlier = folded[host];
    if (message.role !== "system") {
      if (message.role === "user") host = folded.length;
      folded.push(message);
    } else if (!earlier) {
      folded.unshift(message);
      host = 0;
    } else if (earlier.role === "user" && nextRole(messages, index) === "user")
      host = folded.push({ role: "user", content: message.content }) - 1;
    else folded[host] = { ...earlier, content: joinText(earlier.content, message.content) };
  }
  return folded;
}

function nextRole(messages: readonly ModelMessage[], index: number): ModelMessage["role"] | undefined {
  let next = index;
  while (messages[next]?.role === "system") next++;
  return messages[next]?.role;
}

/** The message with only its answered calls, then one result for each. Results follow their calls directly. */
function pairCalls(messages: readonly ModelMessage[], index: number, message: OwnMessage): ModelMessage[] {
  const { toolCalls = [], ...rest } = message;
  const open = new Map(toolCalls.map((call) => [call.id, call]));
  const calls = [...open.values()];
  const results: ModelMessage[] = [];
  for (let next = messages[++index]; next?.role === "tool"; next = messages[++index])
    if (open.delete(next.toolCallId)) results.push(next);
  if (results.length === 0) return isEmpty(rest) ? [] : [rest];
  if (results.length === toolCalls.length) return [message, ...results];
  return [{ ...rest, toolCalls: calls.filter(({ id }) => !open.has(id)) }, ...results];
}

function joinMessages(first: ModelMessage, second: ModelMessage): ModelMessage {
  const joined = { ...first, ...second, content: joinText(first.content, second.content) };
  if (first.role === "user" && second.role === "user" && first.images)
    return { role: "user", content: joined.content, images: [...first.images, ...(second.images ?? [])] };
  return joined.role === "assistant" ? repairContent(joined) : joined;
}

/** Starts with a user, alternates, and has every call beside its result. */
function alternateRoles(messages: readonly ModelMessage[]): ModelMessage[] {
  const ordered: ModelMessage[] = [];
  const add = (message: ModelMessage) => {
    const last = ordered.at(-1);
    if (last?.role !== message.role || message.role === "tool") ordered.push(message);
    else ordered[ordered.length - 1] = joinMessages(last, message);
  };
  let started = false;
  messages.forEach((message, index) => {
    started ||= message.role === "user";
    if (message.role === "tool" || (message.role === "assistant" && !started)) return;
    if (message.role === "assistant" && message.toolCalls) pairCalls(messages, index, message).forEach(add);
    else add(message);
  });
  return ordered;
}

function lengthOf(message: ModelMessage | undefined): number {
  if (message?.role !== "assistant" || !message.toolCalls) return message?.content.length ?? 0;
  return message.toolCalls.reduce(
    (total, { name, input }) => total + name.length + (JSON.stringify(input)?.length ?? 0),
    message.content.length,
  );
}

/** Drops the oldest exchanges, and then the oldest tool rounds since the request. */
function trim(messages: ModelMessage[], maxLength: number): ModelMessage[] {
  let excess = messages.reduce((total, message) => total + lengthOf(message), -maxLength);
  const request = messages.findLastIndex(({ role }) => role === "user");
  if (excess <= 0 || request < 0) return messages;
  const dropUntil = (role: ModelMessage["role"], from: number, limit: number) => {
    let index = from;
    while (index < limit && (excess > 0 || messages[index]?.role !== role))
      excess -= lengthOf(messages[index++]);
    return index;
  };
  const head = messages[0]?.role === "system" ? 1 : 0;
  const firstExchange = dropUntil("user", head, request);
  const firstRound = dropUntil("assistant", request + 1, messages.length);
  return [
    ...messages.slice(0, head),
    ...messages.slice(firstExchange, request + 1),
    ...messages.slice(firstRound),
  ];
}

/**
 * A transcript that strict services accept: without reasoning, empty messages, orphaned tool results or unanswered
 * calls, and with neighbours of one role joined. Repairing it again changes nothing, and messages that needed no
 * repair are the same objects. `maxLength` counts the code units of text and tool calls; the system message and the
 * last user message stay even when they alone exceed it.
 */
export function repairHistory(
  messages: readonly ModelMessage[],
  { maxLength }: { readonly maxLength?: number } = {},
): ModelMessage[] {
  const filled = messages.map(repairContent).filter((message) => !isEmpty(message));
  const misplaced = filled.some((message, index) => index > 0 && message.role === "system");
  const ordered = alternateRoles(misplaced ? foldSystem(filled) : filled);
  return maxLength === undefined ? ordered : trim(ordered, maxLength);
}
