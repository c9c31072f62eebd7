// One character on each platform whose credentials are in the environment. It says the same thing to everyone.
import { Client, Partials } from "discord.js";
import { Bot } from "grammy";
import { createCharacter, memoryStore } from "greenroom";
import { bilibili, discord, oneBot, telegram } from "greenroom/channels";
import { flite, goLive } from "greenroom/media";
import { reply, scriptedModel } from "greenroom/testing";

const { ONEBOT_URL, ONEBOT_TOKEN, DISCORD_TOKEN, TELEGRAM_TOKEN, BILIBILI_ROOM } = process.env;
const model = scriptedModel(() => reply("Fog again."));
const mira = createCharacter({ persona: { name: "Mira" }, model, store: memoryStore(), learning: false });

if (ONEBOT_URL) {
  await mira.connect(oneBot({ url: ONEBOT_URL, token: ONEBOT_TOKEN }));
}

if (DISCORD_TOKEN) {
  const client = new Client({
    intents: ["Guilds", "GuildMessages", "GuildMessageReactions", "DirectMessages", "MessageContent"],
    partials: [Partials.Channel],
  });
  await mira.connect(discord(client));
  await client.login(DISCORD_TOKEN);
}

if (BILIBILI_ROOM) {
  await goLive(mira, {
    channel: bilibili({ roomId: BILIBILI_ROOM }),
    voice: flite(),
    onEvent: (event) => event.type === "caption" && console.log(event.text),
  });
}

if (TELEGRAM_TOKEN) {
  const bot = new Bot(TELEGRAM_TOKEN);
  await mira.connect(telegram(bot));
  await bot.start({ allowed_updates: ["message", "message_reaction"] });
}

if (!(ONEBOT_URL || DISCORD_TOKEN || TELEGRAM_TOKEN || BILIBILI_ROOM)) {
  console.log("Set ONEBOT_URL, DISCORD_TOKEN, TELEGRAM_TOKEN or BILIBILI_ROOM.");
  await mira.close();
}
