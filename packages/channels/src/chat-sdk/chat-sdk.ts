import { checkOptions, GreenroomError, having } from "@greenroom/core";
import type { Adapter, AdapterPostableMessage, Chat, StateAdapter } from "chat";
import { type ChatChannel, channelOn } from "../chat/chat-channel.ts";
import type { Inbox, Platform, Sending } from "../chat/platform.ts";
import { messageOf, neverConnected, refused, refusedForNow, unknownResult } from "../errors.ts";
import { importPeer } from "../net/peer.ts";
import { aborted, redial } from "../net/redial.ts";
import { type ChatOptions, chatSchema } from "../options.ts";
import type { TextRun } from "../text/markdown.ts";
import { backticked, escapeMarkdown, writeMarkup } from "../text/markup.ts";
import { subscribe, Threads } from "./events.ts";

const RATE_LIMITED = ["RATE_LIMITED", "slack_webapi_rate_limited_error"];
const REFUSED = [
  "AUTH_FAILED",
  "PERMISSION_DENIED",
  "NOT_FOUND",
  "VALIDATION_ERROR",
  "slack_webapi_platform_error",
];

/** Options of {@link chatSdk}. Both objects are described by their shape, so that these types need no Chat SDK. */
export interface ChatSdkOptions extends Omit<ChatOptions, "fetch"> {
  /** From one of the `@chat-adapter` packages, such as `createSlackAdapter()`. */
  readonly adapter: { readonly name: string };
  /** Where the Chat SDK keeps its own caches, such as `createMemoryState()`. */
  readonly state: { connect(): Promise<void> };
}

/** A channel from {@link chatSdk}. */
export interface ChatSdkChannel extends ChatChannel {
  /** Give this the platform's webhook requests. The adapter checks their signatures. */
  webhook(request: Request): Promise<Response>;
}

const optionsSchema = chatSchema.extend({
  adapter: having<Adapter>("handleWebhook", "a Chat SDK adapter"),
  state: having<StateAdapter>("connect", "a Chat SDK state adapter"),
});

/** Adapters make mentions of `@name` and `<!channel>`, and emoji of `{{…}}`, whatever backslashes say. */
const inert = (text: string) =>
  text.replace(/https?:\/\/[^\s<]+|@|<(?=[!@#]|at\b|users\/)|\{(?=\{)/g, (found) =>
    found.length > 1 ? found.replaceAll("@", "%40") : `${found}\u200B`,
  );

const markdown = (runs: readonly TextRun[]) =>
  writeMarkup(
    runs.map((run) => ({ ...run, text: inert(run.text) })),
    { bold: "**", italic: "*", strike: "~~", escape: escapeMarkdown, code: backticked },
  );

/**
 * Slack's client repeats a post that got no answer, which doubles it, and sits out rate limits. The outbox decides
 * both. The adapter offers no way to change these settings once it is made, so they are set on its client.
 */
function stopSlackRetries(adapter: Adapter): void {
  Object.assign(Object(adapter)._client ?? {}, { retryConfig: { retries: 0 }, rejectRateLimitedCalls: true });
}

function rethrow(error: unknown): never {
  const { code, retryAfter = 5, retryAfterMs = retryAfter * 1_000, original } = Object(error);
  const why = messageOf(error);
  if (RATE_LIMITED.includes(code)) throw refusedForNow(why, retryAfterMs);
  if (neverConnected(original ?? error)) throw refusedForNow(why);
  throw REFUSED.includes(code) ? refused(why) : unknownResult(why);
}

/**
 * Slack, Teams, Google Chat, WhatsApp or any other platform that Vercel's Chat SDK has an adapter for. Needs the
 * package `chat`. It serves one workspace. A room is a whole channel, and a reply goes to the thread that it answers.
 *
 * @example
 * ```ts
 * import { createSlackAdapter } from "@chat-adapter/slack";
 * import { createMemoryState } from "@chat-adapter/state-memory";
 * import type { Character } from "greenroom";
 * import { chatSdk } from "greenroom/channels";
 *
 * declare const mira: Character;
 * const slack = chatSdk({ adapter: createSlackAdapter(), state: createMemoryState() });
 * await mira.connect(slack);
 * export const POST = (request: Request) => slack.webhook(request);
 * ```
 */
export function chatSdk(options: ChatSdkOptions): ChatSdkChannel {
  const settings = checkOptions("chatSdk", optionsSchema, options);
  const { adapter, state, clock } = settings;
  const { name } = adapter;
  if (name === "slack") stopSlackRetries(adapter);
  const threads = new Threads();
  let current: { chat: Chat; inbox: Inbox } | undefined;

  async function start(inbox: Inbox) {
    const { Chat } = await importPeer("chat", import("chat"));
    const { host, connection } = inbox;
    async function visit(signal: AbortSignal): Promise<void> {
      // By default it would drop a message that arrives while another is being handled.
      const config = { userName: host.name, state, concurrency: "concurrent", logger: "error" } as const;
      const chat: Chat = new Chat({ ...config, adapters: { [name]: adapter } });
      subscribe(chat, adapter, inbox, threads, settings);
      try {
        await chat.initialize();
        // Slack's adapter only logs a login that failed.
        if (name === "slack" && !adapter.botUserId) {
          const hint = "Check the bot token, and that Slack can be reached.";
          throw new GreenroomError("unauthorized", { message: "Slack did not accept the login.", hint });
        }
        current = { chat, inbox };
        connection.up({ id: adapter.botUserId ?? adapter.userName, name: adapter.userName });
        await aborted(signal);
      } finally {
        current = undefined;
        await chat.shutdown();
      }
    }
    const unlisten = host.on("turn.ended", ({ room, messageIds }) =>
      threads.note([room.id], threads.find(room.id, messageIds.at(-1) ?? "")),
    );
    const stop = redial(visit, {
      clock,
      connection,
      report: host.report,
      hint: "Check the adapter's settings.",
    });
    return () => stop().finally(unlisten);
  }

  async function post(message: AdapterPostableMessage, { room }: Sending, quote = ""): Promise<string> {
    if (!current) throw refusedForNow(`The ${name} adapter has not started.`);
    const threadId = threads.find(room.id, quote) ?? threads.find(room.id);
    const posting =
      threadId || !adapter.postChannelMessage
        ? adapter.postMessage(threadId ?? room.id, message)
        : adapter.postChannelMessage(room.id, message);
    return (await posting.catch(rethrow)).id;
  }

  const platform: Platform = {
    name,
    capabilities: { quote: true },
    maxLength: 3_000,
    commandPrefix: "!",
    reportsConnection: true,
    format: markdown,
    start,
    async text(text, { quote, buttons, ...sending }) {
      const id = await post({ markdown: text }, sending, quote);
      if (!buttons) return id;
      const { Actions, Button, Card } = await import("chat");
      const row = Actions(
        buttons.map((button, position) => Button({ id: `greenroom-${position}`, ...button })),
      );
      // The prompt is out, and can be answered without them.
      await post({ card: Card({ children: [row] }) }, sending).catch(current?.inbox.host.report);
      return id;
    },
    file: ({ name: filename, mediaType: mimeType, bytes }, sending) =>
      post({ raw: "", files: [{ filename, mimeType, data: Buffer.from(bytes) }] }, sending),
  };
  return {
    ...channelOn(platform, settings),
    webhook: async (request) =>
      (await current?.chat.webhooks[name]?.(request)) ?? new Response(null, { status: 503 }),
  };
}
