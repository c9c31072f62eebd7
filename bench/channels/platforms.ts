import { once } from "node:events";
import { Client } from "discord.js";
import { Bot } from "grammy";
import type { Character } from "greenroom";
import { bilibili, discord, oneBot, telegram } from "greenroom/channels";
import { loopback } from "./loopback.ts";

/** Connects a character. `say` addresses it, and `arrived` is called when its reply reaches the platform. */
export type Platform = (
  mira: Character,
  arrived: () => void,
) => Promise<{ say(id: number): unknown; close(): unknown }>;

const seconds = () => Math.floor(Date.now() / 1_000);

const bare: Platform = async (mira, arrived) => {
  const message = {
    room: { id: "lobby", kind: "group" },
    from: { id: "ann", name: "Ann" },
    text: "Hello",
  } as const;
  return {
    say: (id) => mira.hear({ ...message, id: String(id), mentions: [mira.id] }).outcome.then(arrived),
    close() {},
  };
};

const onQq: Platform = async (mira, arrived) => {
  const server = await loopback();
  await mira.connect(oneBot({ url: server.url }));
  const socket = await server.socket;
  socket.on("message", (frame) => {
    const { echo } = JSON.parse(String(frame));
    arrived();
    socket.send(JSON.stringify({ retcode: 0, data: { message_id: echo }, echo }));
  });
  const event = { post_type: "message", message_type: "group", self_id: 1, group_id: 2, user_id: 3 };
  const say = (id: number) =>
    socket.send(JSON.stringify({ ...event, time: seconds(), message_id: id, message: "[CQ:at,qq=1] Hello" }));
  return { say, close: server.close };
};

const onDiscord: Platform = async (mira, arrived) => {
  const [bot, ann] = ["1", "2"].map((id) => ({ id, username: `user${id}` }));
  const snowflake = (count: number) =>
    String((BigInt(Date.now() - 1_420_070_400_000) << 22n) + BigInt(count));
  const server = await loopback((path, port) => {
    if (path.endsWith("/messages")) arrived();
    const gateway = {
      url: `ws://127.0.0.1:${port}`,
      shards: 1,
      session_start_limit: { remaining: 9, max_concurrency: 1 },
    };
    return path.endsWith("/bot") ? gateway : { id: snowflake(0), channel_id: "4", author: bot };
  });
  // Discord allows 50 requests a second, which is not what is being measured.
  const rest = { api: server.origin, globalRequestsPerSecond: Number.POSITIVE_INFINITY };
  const client = new Client({ intents: ["Guilds"], rest });
  await mira.connect(discord(client));
  const ready = Promise.all([once(client, "clientReady"), client.login("token")]);
  const socket = await server.socket;
  let sequence = 0;
  const dispatch = (t: string, d: object) => socket.send(JSON.stringify({ op: 0, s: ++sequence, t, d }));
  socket.send('{"op":10,"d":{"heartbeat_interval":2000000000}}');
  await once(socket, "message");
  dispatch("READY", { user: bot, guilds: [{ id: "3", unavailable: true }], application: { id: "1" } });
  dispatch("GUILD_CREATE", {
    id: "3",
    name: "Guild",
    channels: [{ id: "4", type: 0 }],
    roles: [{ id: "3", permissions: "66560" }],
  });
  await ready;
  const message = { type: 0, guild_id: "3", channel_id: "4", author: ann, mentions: [bot], content: "Hello" };
  return {
    say: (id) => dispatch("MESSAGE_CREATE", { ...message, id: snowflake(id) }),
    close: () => client.destroy().then(server.close),
  };
};

const onTelegram: Platform = async (mira, arrived) => {
  let sent = 0;
  const server = await loopback((path) => {
    if (path.endsWith("/sendMessage")) arrived();
    return {
      ok: true,
      result: path.endsWith("/getMe") ? { id: 1, username: "mira" } : { message_id: --sent },
    };
  });
  const bot = new Bot("token", { client: { apiRoot: server.origin } });
  await mira.connect(telegram(bot));
  await bot.init();
  const message = {
    chat: { id: -2, type: "group", title: "Lobby" } as const,
    from: { id: 3, is_bot: false, first_name: "Ann" },
    text: "@mira Hello",
    entities: [{ type: "mention", offset: 0, length: 5 } as const],
  };
  const say = (id: number) =>
    bot.handleUpdate({ update_id: id, message: { ...message, message_id: id, date: seconds() } });
  return { say, close: server.close };
};

/** Nothing is sent to Bilibili, so a reply has arrived once it is committed. */
export const onBilibili: Platform = async (mira, arrived) => {
  const server = await loopback((_, port) => {
    const websocket_info = { auth_body: "{}", wss_link: [`ws://127.0.0.1:${port}`] };
    return { code: 0, data: { game_info: { game_id: "" }, anchor_info: { room_id: 1 }, websocket_info } };
  });
  const keys = { accessKeyId: "key", accessKeySecret: "secret", appId: 1, identityCode: "code" };
  await mira.connect(bilibili({ ...keys, fetch: (_, request) => fetch(server.origin, request) }));
  mira.on("reply.committed", arrived);
  const socket = await server.socket;
  function say(id: number): void {
    const data = { msg_id: id, open_id: `viewer${id}`, uname: "Ann", msg: "Hello" };
    const body = Buffer.from(JSON.stringify({ cmd: "LIVE_OPEN_PLATFORM_DM", data }));
    const packet = Buffer.concat([Buffer.from("00000000001000000000000500000000", "hex"), body]);
    packet.writeUInt32BE(packet.length);
    socket.send(packet);
  }
  return { say, close: server.close };
};

export const PLATFORMS = {
  "bare hear()": bare,
  OneBot: onQq,
  Discord: onDiscord,
  Telegram: onTelegram,
  Bilibili: onBilibili,
};
