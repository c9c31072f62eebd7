import { checkOptions, REACTIONS } from "@greenroom/core";
import { type ChatChannel, channelOn } from "../chat/chat-channel.ts";
import type { Inbox } from "../chat/platform.ts";
import { redial } from "../net/redial.ts";
import { closed, dial } from "../net/socket.ts";
import { actions } from "./actions.ts";
import { LARGEST_FRAME_BYTES, Link } from "./link.ts";
import { listen } from "./listen.ts";
import { type OneBotOptions, oneBotSchema } from "./options.ts";
import { Receiver } from "./receiver.ts";

/** QQ publishes no limit, so this is a cautious one. */
const LONGEST_MESSAGE = 1_500;

/** A QQ channel, from {@link oneBot}. */
export interface OneBotChannel extends ChatChannel {
  /** The port that it listens on, once connected with `listen`. */
  readonly port: number | undefined;
}

/**
 * QQ, through an implementation of OneBot 11 such as NapCat.
 *
 * Voice notes need a `get_record` that returns `base64`, as NapCat's does, and LLOneBot's with `enableLocalFile2Url`.
 * Not every implementation has pokes, reactions and file uploads. Message ids are 32-bit hashes, so one that comes
 * again after an hour is taken for a new message.
 *
 * @example
 * ```ts
 * import type { Character } from "greenroom";
 * import { oneBot } from "greenroom/channels";
 *
 * declare const mira: Character;
 * await mira.connect(oneBot({ url: "ws://127.0.0.1:3001", token: process.env.ONEBOT_TOKEN }));
 * ```
 */
export function oneBot(options: OneBotOptions): OneBotChannel {
  const settings = checkOptions("oneBot", oneBotSchema, options);
  const { url = "", token, clock } = settings;
  const link = new Link(clock);
  let port: number | undefined;

  async function start(inbox: Inbox) {
    const { onEvent } = new Receiver(inbox, link, settings);
    const { report } = inbox.host;
    if (settings.listen) {
      const sockets = new Set<unknown>();
      const server = await listen({ ...settings.listen, token, report }, (socket, role) => {
        sockets.add(socket);
        closed(socket)
          .catch(report)
          .finally(() => {
            sockets.delete(socket);
            if (sockets.size === 0) inbox.connection.down(new Error("the OneBot side has hung up."));
          });
        link.attach(socket, onEvent, role);
      });
      port = server.port;
      return server.close;
    }
    const headers = token ? { authorization: `Bearer ${token}` } : undefined;
    return redial(
      (signal) =>
        dial(url, { signal, headers, maxPayload: LARGEST_FRAME_BYTES }, (socket) =>
          link.attach(socket, onEvent),
        ),
      {
        clock,
        report,
        connection: inbox.connection,
        hint: "Check the OneBot `url` and `token`. It is dialled again until it answers.",
      },
    );
  }

  const capabilities = { quote: true, poke: true, reactions: REACTIONS };
  return {
    ...channelOn(
      {
        name: "qq",
        capabilities,
        maxLength: LONGEST_MESSAGE,
        reportsConnection: true,
        start,
        ...actions(link),
      },
      settings,
    ),
    get port() {
      return port;
    },
  };
}
