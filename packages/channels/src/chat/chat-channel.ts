import { type Channel, type Connection, checkOptions, GreenroomError } from "@greenroom/core";
import * as z from "zod";
import { refusedForNow } from "../errors.ts";
import { trackConnection } from "../net/connection.ts";
import { type ChatOptions, chatSchema } from "../options.ts";
import type { Platform } from "./platform.ts";
import { SEND_TIMEOUT_MS, Session, type SessionSettings } from "./session.ts";

const method = z.custom((value) => typeof value === "function", "expected a function");

const platformSchema = z
  .object({
    name: z.string().min(1),
    capabilities: z
      .object({ reactions: z.array(z.string()), poke: z.boolean() })
      .partial()
      .optional(),
    // Room for one character once it is escaped, or no text could be split to fit.
    maxLength: z.int().min(10),
    escape: method.optional(),
    format: method.optional(),
    start: method,
    text: method,
    file: method.optional(),
    react: method.optional(),
    poke: method.optional(),
    typing: z.object({ everyMs: z.int().positive(), show: method }).optional(),
  })
  .refine(({ capabilities, react }) => react || !capabilities?.reactions?.length, "reactions need `react`")
  .refine(({ capabilities, poke }) => poke || !capabilities?.poke, "the poke capability needs `poke`");

const optionsSchema = chatSchema.pick({ language: true, clock: true, transcriber: true, synthesizer: true });

/** A web address, which is left alone, or the start of a mention: `@ann`, `@everyone`, `<@7>`, `<!here>` or `<at …>`. */
const ADDRESS_OR_MENTION = /https?:\/\/[^\s<]+|(?<!\w)@(?=\S)|@(?=everyone|here)|<(?=[!@#]|at\b)/g;

/** Anyone can steer a model, so the usual ways to write a mention are broken with a zero-width space. */
const withoutMentions = (text: string) =>
  text.replace(ADDRESS_OR_MENTION, (found) => (found.length > 1 ? found : `${found}\u200B`));

/** A channel that tells its live state. */
export interface ChatChannel extends Channel {
  readonly connection: Connection;
}

/**
 * Makes a channel for a chat platform of your own. It adds what the built-in channels share: each room's events
 * in order, Markdown read, long messages split, voice notes, typing indicators, and approvals by `/approve` and `/deny`.
 *
 * @example
 * ```ts
 * import { chatChannel } from "greenroom/channels";
 *
 * const channel = chatChannel({
 *   name: "acme",
 *   maxLength: 2_000,
 *   async start(inbox) {
 *     const room = { id: "acme:lobby", kind: "group" } as const;
 *     const from = { id: inbox.personId("7", "bot"), name: "Ann" };
 *     await inbox.receive(room.id, () => ({ id: "m1", room, from, text: "Mira?", typed: "Mira?" }));
 *     return () => console.log("Disconnected.");
 *   },
 *   text: async (text, { room }) => void console.log(room.id, text),
 * });
 * ```
 */
export function chatChannel(
  platform: Platform,
  options: Pick<ChatOptions, "language" | "clock" | "transcriber" | "synthesizer"> = {},
): ChatChannel {
  checkOptions("chatChannel", platformSchema, platform);
  return channelOn(platform, {
    ...checkOptions("chatChannel", optionsSchema, options),
    escape: withoutMentions,
  });
}

/** For the built-in channels, which have checked their own options. */
export function channelOn(platform: Platform, settings: SessionSettings): ChatChannel {
  const tracked = trackConnection();
  const { name, capabilities, commandPrefix } = platform;
  let session: Session | undefined;
  return {
    name,
    capabilities,
    commandPrefix,
    answersRequests: true,
    sendsStickers: Boolean(platform.sticker ?? platform.file),
    connection: tracked.connection,
    sendTimeoutMs: SEND_TIMEOUT_MS,
    async start(host) {
      if (session) {
        const hint = "Give each character a bot account and a channel of its own.";
        throw new GreenroomError("conflict", { message: `This ${name} channel is already connected.`, hint });
      }
      const started = new Session(host, platform, settings, tracked.reporter);
      const close = () => {
        tracked.stop();
        session = undefined;
        return started.close();
      };
      session = started;
      tracked.start();
      try {
        const stop = await platform.start(started.inbox);
        if (!platform.reportsConnection) tracked.reporter.up();
        return async () => void (await Promise.all([stop(), close()]));
      } catch (error) {
        await close();
        throw error;
      }
    },
    async send(delivery, { signal }) {
      if (!session) throw refusedForNow(`The ${name} channel is not connected.`);
      return { messageId: await session.deliver(delivery, signal) };
    },
  };
}
