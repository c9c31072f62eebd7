import { hash } from "node:crypto";
import { once } from "node:events";
import { REACTIONS, type Room } from "@greenroom/core";
import type { Client, MessageCreateOptions } from "discord.js";
import {
  type Button,
  type ChatFile,
  EMOJI,
  nativeId,
  type Platform,
  type Sending,
} from "../chat/platform.ts";
import { messageOf, neverConnected, refused, refusedForNow } from "../errors.ts";
import { BUTTON_PREFIX } from "./events.ts";
import type { ClientSource } from "./login.ts";
import { discordMarkup } from "./markdown.ts";
import { roomOf } from "./rooms.ts";

const SUPPRESS_EMBEDS = 1 << 2;
const LOGIN_WAIT_MS = 20_000;

/** discord.js waits out a rate limit itself, unless the client has `rejectOnRateLimit`. */
function refusalIn(error: unknown) {
  const { status, retryAfter } = Object(error);
  if (typeof retryAfter === "number") return refusedForNow("Discord limits the bot's rate.", retryAfter);
  if (neverConnected(error)) return refusedForNow(`Discord could not be reached: ${messageOf(error)}`);
  return status >= 400 && status < 500 ? refused(`Discord refused: ${messageOf(error)}`) : undefined;
}

/** After anything but a refusal, the message may be there. */
function rethrow(error: unknown): never {
  throw refusalIn(error) ?? error;
}

const rowOf = (buttons: readonly Button[]) => ({
  type: 1,
  components: buttons.map(({ label, value }) => ({
    type: 2,
    style: 2,
    label,
    custom_id: BUTTON_PREFIX + value,
  })),
});

async function channelOf(client: Client | undefined, room: Room, signal?: AbortSignal) {
  if (!client) throw refusedForNow("The Discord client is not logged in.");
  // What was queued before a restart is due before the client has logged in.
  if (!client.isReady() && signal) {
    const patience = AbortSignal.any([signal, AbortSignal.timeout(LOGIN_WAIT_MS)]);
    await once(client, "clientReady", { signal: patience }).catch(() => {
      throw refusedForNow("The Discord client is not logged in.");
    });
  }
  const channel = await client.channels.fetch(nativeId(room.id)).catch((error) => {
    throw (
      refusalIn(error) ?? refusedForNow(`The Discord channel could not be looked up: ${messageOf(error)}`)
    );
  });
  if (!channel?.isSendable()) throw refused("That Discord channel takes no messages.");
  if (!room.space && roomOf(channel).space)
    throw refused("The channel was private when this was written, and is now public.", "Ask again there.");
  return channel;
}

export function discordPlatform(source: ClientSource): Platform {
  async function send(message: MessageCreateOptions, { room, key, signal }: Sending) {
    const channel = await channelOf(source.current(), room, signal);
    // discord.js repeats a request that got no answer, and the nonce keeps that from posting twice.
    const nonce = hash("sha256", key, "base64url").slice(0, 25);
    const inert = { allowedMentions: { parse: [], repliedUser: false }, flags: SUPPRESS_EMBEDS };
    return (await channel.send({ ...message, ...inert, nonce, enforceNonce: true }).catch(rethrow)).id;
  }
  const upload = ({ name, bytes }: ChatFile, sending: Sending) =>
    send({ files: [{ name, attachment: Buffer.from(bytes) }] }, sending);
  return {
    name: "discord",
    capabilities: { quote: true, reactions: REACTIONS },
    maxLength: 2_000,
    // Boosted servers take more, but this is all that can be counted on.
    /** @limit A file sent to Discord */
    maxFileBytes: 10 * 2 ** 20,
    reportsConnection: true,
    format: discordMarkup,
    start: source.start,
    text: (content, { quote, buttons, ...sending }) =>
      send(
        {
          content,
          ...(buttons && { components: [rowOf(buttons)] }),
          ...(quote && { reply: { messageReference: quote, failIfNotExists: false } }),
        },
        sending,
      ),
    file: upload,
    voice: upload,
    async react(messageId, reaction, { room, signal }) {
      // Discord knows the heart only with its variation selector.
      const emoji = reaction === "love" ? `${EMOJI.love}\uFE0F` : EMOJI[reaction];
      await (await channelOf(source.current(), room, signal)).messages.react(messageId, emoji).catch(rethrow);
    },
    typing: { everyMs: 8_000, show: async (room) => (await channelOf(source.current(), room)).sendTyping() },
  };
}
