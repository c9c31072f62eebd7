import { checkOptions, GreenroomError, having } from "@greenroom/core";
import type { Client } from "discord.js";
import { type ChatChannel, channelOn } from "../chat/chat-channel.ts";
import { type BotLogin, botLoginSchema, type ChatOptions, chatSchema } from "../options.ts";
import { givenClient, ownClient } from "./login.ts";
import { discordPlatform } from "./platform.ts";

/** A discord.js `Client`, described by its shape so that these types need no discord.js. */
export interface DiscordClient {
  readonly channels: object;
  isReady(): boolean;
}

/** `Partials.Channel`, without loading discord.js. */
const PARTIAL_CHANNEL = 1;

/**
 * Discord, from a bot's token, or through a client of your own, which you log in and destroy. Needs the package
 * `discord.js`.
 *
 * Give your own client the intents `Guilds` and `MessageContent`, and those for messages, reactions and typing in
 * servers and direct chats. It needs the partial `Channel`, and without `Message`, `Reaction` and `User` it misses edits
 * and reactions on older messages. A send that it holds back for over a minute, as for a rate limit, still arrives
 * once, but is recorded as `unknown`.
 *
 * @example
 * ```ts
 * import type { Character } from "greenroom";
 * import { discord } from "greenroom/channels";
 *
 * declare const mira: Character, token: string;
 * await mira.connect(discord({ token }));
 * ```
 */
export function discord(client: BotLogin | DiscordClient, options: ChatOptions = {}): ChatChannel {
  const settings = checkOptions("discord", chatSchema, options);
  if (!("isReady" in Object(client)))
    return channelOn(
      discordPlatform(ownClient(checkOptions("discord", botLoginSchema, client), settings)),
      settings,
    );
  const checked = checkOptions("discord", having<Client>("isReady", "a discord.js Client"), client);
  if (!checked.options.intents.has("Guilds")) {
    throw new GreenroomError("invalid_options", {
      message: "The Discord client lacks the Guilds intent, so it cannot tell which channels are private.",
      hint: "Add GatewayIntentBits.Guilds.",
    });
  }
  if (checked.options.intents.has("DirectMessages") && !checked.options.partials?.includes(PARTIAL_CHANNEL)) {
    throw new GreenroomError("invalid_options", {
      message: "The Discord client lacks the Channel partial, so it would miss direct messages.",
      hint: "Add Partials.Channel to its `partials`.",
    });
  }
  return channelOn(discordPlatform(givenClient(checked, settings)), settings);
}
