import { checkOptions, having } from "@greenroom/core";
import type { Bot } from "grammy";
import { type ChatChannel, channelOn } from "../chat/chat-channel.ts";
import { type BotLogin, botLoginSchema, type ChatOptions, chatSchema } from "../options.ts";
import { telegramPlatform } from "./platform.ts";
import { givenBot, ownBot } from "./polling.ts";

/** A grammY `Bot`, described by its shape so that these types need no grammY. */
export interface TelegramBot {
  readonly api: object;
  isRunning(): boolean;
}

/**
 * Telegram, from a bot's token, or through a bot of your own, which you start after connecting and stop before
 * closing. Needs the package `grammy`.
 *
 * Have your own bot allow the updates `message`, `edited_message`, `message_reaction` and `callback_query`. A WebP
 * sticker is sent as a real sticker, and any other as a photo or animation.
 *
 * @example
 * ```ts
 * import type { Character } from "greenroom";
 * import { telegram } from "greenroom/channels";
 *
 * declare const mira: Character, token: string;
 * await mira.connect(telegram({ token }));
 * ```
 */
export function telegram(bot: BotLogin | TelegramBot, options: ChatOptions = {}): ChatChannel {
  const settings = checkOptions("telegram", chatSchema, options);
  const source =
    "isRunning" in Object(bot)
      ? givenBot(checkOptions("telegram", having<Bot>("isRunning", "a grammY Bot"), bot), settings)
      : ownBot(checkOptions("telegram", botLoginSchema, bot), settings);
  return channelOn(telegramPlatform(source), settings);
}
