// One character on each platform whose credentials are in the environment. It says the same thing to everyone.
import { createSlackAdapter } from "@chat-adapter/slack";
import { createMemoryState } from "@chat-adapter/state-memory";
import { serve } from "@hono/node-server";
import { createCharacter, memoryStore } from "greenroom";
import { bilibili, chatSdk, discord, irc, oneBot, satori, telegram, twitch } from "greenroom/channels";
import { flite, goLive } from "greenroom/media";
import { reply, scriptedModel } from "greenroom/testing";

const { ONEBOT_URL, ONEBOT_TOKEN, DISCORD_TOKEN, TELEGRAM_TOKEN, BILIBILI_ROOM } = process.env;
const { IRC_HOST, TWITCH_TOKEN, SATORI_URL, SATORI_TOKEN, SLACK_BOT_TOKEN } = process.env;
const model = scriptedModel(() => reply("Fog again."));
const mira = createCharacter({ persona: { name: "Mira" }, model, store: memoryStore(), learning: false });

if (ONEBOT_URL) {
  await mira.connect(oneBot({ url: ONEBOT_URL, token: ONEBOT_TOKEN }));
}

if (DISCORD_TOKEN) {
  const channel = discord({ token: DISCORD_TOKEN });
  channel.connection.watch((state) => console.log(state.status === "down" ? state.error.message : state));
  await mira.connect(channel);
}

if (BILIBILI_ROOM) {
  await goLive(mira, {
    channel: bilibili({ roomId: BILIBILI_ROOM }),
    voice: flite(),
    onEvent: (event) => event.type === "caption" && console.log(event.text),
  });
}

if (TELEGRAM_TOKEN) {
  await mira.connect(telegram({ token: TELEGRAM_TOKEN }));
}

if (IRC_HOST) {
  await mira.connect(irc({ host: IRC_HOST, nick: "Mira", channels: ["#lighthouse"] }));
}

if (TWITCH_TOKEN) {
  await mira.connect(twitch({ username: "mira_bot", token: TWITCH_TOKEN, channels: ["lighthouse"] }));
}

if (SATORI_URL) {
  await mira.connect(satori({ url: SATORI_URL, token: SATORI_TOKEN, platform: "lark" }));
}

if (SLACK_BOT_TOKEN) {
  const slack = chatSdk({ adapter: createSlackAdapter(), state: createMemoryState() });
  await mira.connect(slack);
  serve({ fetch: slack.webhook, hostname: "127.0.0.1", port: 3000 });
}

const tokens = [DISCORD_TOKEN, TELEGRAM_TOKEN, TWITCH_TOKEN, SLACK_BOT_TOKEN];
if (![...tokens, ONEBOT_URL, BILIBILI_ROOM, IRC_HOST, SATORI_URL].some(Boolean)) {
  console.log("Set ONEBOT_URL, DISCORD_TOKEN, TELEGRAM_TOKEN or BILIBILI_ROOM.");
  await mira.close();
}
