import { once } from "node:events";
import { Client, Partials } from "discord.js";
import { defineWorker } from "greenroom";
import { discord } from "greenroom/channels";
import { callTool, decide, delegate, reply, silent } from "greenroom/testing";
import { expect, test } from "vitest";
import { noting, PICTURE, refunds, reports, stage, until } from "../support/channel-rig.ts";
import {
  ANN,
  BOB,
  BOT,
  discordStandIn,
  GUILD,
  MODERATOR,
  ROLE,
  textChannel,
} from "../support/discord-stand-in.ts";

const ROOM = "discord:10";

async function onDiscord(script, options) {
  const server = await discordStandIn();
  const rig = stage(script, { owners: [`discord:${ANN}`], ...options });
  await rig.mira.connect(discord(server.client));
  await Promise.all([once(server.client, "clientReady"), server.client.login("token")]);
  const posted = (count) =>
    until(() => expect(server.posts).toHaveLength(count)).then(() => server.posts.at(-1));
  return { ...rig, server, posted };
}

test("a mention is answered with typing, in text that stays text", async () => {
  const { server, heard } = await onDiscord([
    reply(`@everyone <@${BOB}> ||x|| [a](https://example.com/a_b)`),
  ]);
  const attachments = [
    {
      id: "1",
      filename: "a.png",
      size: 20,
      content_type: "image/png",
      url: `${server.origin}/attachments/a.png`,
    },
  ];
  const embeds = [{ image: { url: `${server.origin}/typed` } }];
  const { id } = server.say("10", ANN, `<@${BOT}> look`, { attachments, embeds });
  expect(await heard(ROOM, id)).toMatchObject({
    text: "@mira look",
    from: { id: `discord:${ANN}` },
    mentions: ["Mira"],
    attachments: [{ name: "a.png", size: PICTURE.length }],
  });
  await until(() =>
    expect(server.posts.map(({ content }) => content).join(" ")).toBe(
      String.raw`\@everyone \<\@${BOB}\> \|\|x\|\| a (https://example.com/a_b)`,
    ),
  );
  await until(() => expect(server.others).toContain("POST typing"));
});

test("only what everyone can read shares the server's space, until it turns private", async () => {
  const { server, heard, mira } = await onDiscord(() => reply("Hi."));
  const spaces = {};
  const rooms = ["10", "20", "11:private", "12:private", "13:private", "21:private", "22:private"];
  for (const room of rooms) {
    await heard(`discord:${room}`, server.say(room.slice(0, 2), ANN, "lol").id);
    spaces[room] = (await mira.rooms.get(`discord:${room}`)).space;
  }
  expect(spaces).toEqual({ 10: `discord:${GUILD}`, 20: `discord:${GUILD}` });

  server.push("CHANNEL_UPDATE", textChannel("10", GUILD));
  await heard("discord:10:private", server.say("10", ANN, "lol").id);
  await heard("discord:20:private", server.say("20", ANN, "lol").id);
  await heard("discord:30", server.say("30", ANN, "hi", { guild_id: undefined, channel_type: 1 }).id);
  expect(await mira.rooms.get("discord:30")).toMatchObject({ kind: "direct", person: `discord:${ANN}` });
});

test("a reply written in private is not posted once the channel is public", async () => {
  const opened = Promise.withResolvers();
  const { server, heard, undelivered } = await onDiscord(() =>
    opened.promise.then(() => reply("The secret is…")),
  );
  await heard("discord:11:private", server.say("11", ANN, `<@${BOT}> tell me`).id);
  server.push("CHANNEL_UPDATE", textChannel("11"));
  await once(server.client, "channelUpdate");
  opened.resolve();
  await until(() => expect(undelivered).toMatchObject([{ status: "failed" }]));
  expect(server.posts).toEqual([]);
});

test("no reply is doubled by a lost answer, a dropped gateway or a redelivery", async () => {
  const { server, posted } = await onDiscord([reply("One."), reply("Two.")]);
  server.drops = 1;
  const first = server.say("10", ANN, `<@&${ROLE}> first`, { mention_roles: [ROLE] });
  await until(() => expect(server.drops).toBe(-1));
  server.client.channels.cache.get("10").messages.cache.clear();
  server.socket.terminate();
  await until(() => expect(server.socket.readyState).toBe(1));
  server.push("MESSAGE_CREATE", first);
  server.say("10", ANN, `<@${BOT}> second`);
  await posted(2);
  expect(server.posts.map(({ content }) => content)).toEqual(["One.", "Two."]);
});

test("a long reply fits once escaped, and a refusal is recorded", async () => {
  const { server, undelivered } = await onDiscord([reply("a_".repeat(1_500)), reply("No.")]);
  server.say("10", ANN, `<@${BOT}> go`);
  await until(() => expect(server.posts.map(({ content }) => content).join("")).toBe("a\\_".repeat(1_500)));
  server.forbidden = true;
  server.say("10", ANN, `<@${BOT}> again`);
  await until(() =>
    expect(undelivered).toMatchObject([
      { status: "failed", error: { message: "Discord refused: Missing Permissions" } },
    ]),
  );
});

test("reactions go both ways, bots are flagged, and a deletion erases even an uncached message", async () => {
  const react = decide({ action: "react", reaction: "approval", reasons: ["natural_reaction"] });
  const { server, heard, lines } = await onDiscord([react, silent()]);
  const { id } = server.say("10", ANN, "Mira, my secret");
  await until(() => expect(server.others).toContain(`PUT messages/${id}/reactions/👍/@me`));
  const bot = server.say("10", BOB, "beep", { author: { id: BOB, username: "other", bot: true } });
  expect((await heard(ROOM, bot.id)).from.bot).toBe(true);
  const place = { channel_id: "10", guild_id: GUILD };
  server.push("MESSAGE_REACTION_ADD", { ...place, user_id: ANN, message_id: bot.id, emoji: { name: "🔥" } });
  await until(async () => expect((await lines(ROOM)).at(-1)).toMatchObject({ kind: "reaction", text: "🔥" }));
  server.client.channels.cache.get("10").messages.cache.clear();
  server.push("MESSAGE_DELETE", { ...place, id });
  await until(async () => expect(JSON.stringify(await lines(ROOM))).not.toContain("secret"));
});

test("an approval is answered by a reply", async () => {
  const { tool, made } = refunds();
  const { server, posted, heard } = await onDiscord(
    [callTool("refund", { orderId: "||A||" }), reply("Done.")],
    { tools: [tool] },
  );
  server.say("10", BOB, `<@${BOT}> refund it`);
  const prompt = await posted(1);
  expect(prompt.content).toContain(String.raw`"\|\|A\|\|"`);
  await until(() => expect(server.client.channels.cache.get("10").messages.cache.has(prompt.id)).toBe(true));
  await heard(ROOM, server.say("10", BOB, `<@${ANN}>`).id);
  server.say("10", ANN, "yes", { type: 19, message_reference: { channel_id: "10", message_id: prompt.id } });
  expect([(await posted(2)).content, made]).toEqual(["Done.", ["||A||"]]);
});

test("forwarding a prompt is no reply to it", async () => {
  const run = (_, { ask }) => ask("Note?", [{ name: "note", label: "Note", kind: "text", optional: true }]);
  const steps = [delegate("clerk", "fill in")];
  const { server, posted, heard, mira } = await onDiscord(() => steps.shift() ?? silent(), {
    workers: [defineWorker({ name: "clerk", description: "Forms.", run })],
  });
  server.say("10", ANN, `<@${BOT}> fill it in`);
  const { id } = await posted(1);
  await until(() => expect(server.client.channels.cache.get("10").messages.cache.has(id)).toBe(true));
  await heard(ROOM, server.say("10", BOB, `<@${ANN}>`).id);
  server.say("10", ANN, "", { message_reference: { type: 1, channel_id: "10", message_id: id } });
  await heard(ROOM, server.say("10", BOB, `<@${ANN}>`).id);
  expect(await mira.requests.list()).toHaveLength(1);
});

test("a file is uploaded whole, under a name that stays a name", async () => {
  const tools = [reports('报告 "1"\r\n.csv')];
  const { server, posted } = await onDiscord([callTool("report"), reply("Here.")], { tools });
  server.say("10", ANN, `<@${BOT}> report`);
  const { form } = await posted(2);
  expect(form["files[0]"]).toEqual({ filename: '"报告 %221%22%0D%0A.csv"', body: String(PICTURE) });
});

test("forwards, stickers, joins and moderators are heard, and an edit is erased with its message", async () => {
  const { hooks, messages } = noting();
  const { server, heard, lines } = await onDiscord(() => silent(), { hooks });
  const message_snapshots = [{ message: { type: 0, content: "The ferry leaves at six." } }];
  const message_reference = { type: 1, channel_id: "11", message_id: "5" };
  server.say("10", ANN, "", { message_reference, message_snapshots });
  server.say("10", BOB, "", { type: 7 });
  const sticker_items = [{ id: "7", name: "Wave", format_type: 1 }];
  const sticker = server.say("10", BOB, "", { sticker_items, member: { roles: [MODERATOR] } });
  expect(await heard(ROOM, sticker.id)).toMatchObject({ sticker: true, attachments: [{ name: "Wave" }] });
  expect(messages.map(({ text, from }) => [text, from.admin])).toEqual([
    ["[forwarded] The ferry leaves at six.", undefined],
    ["[joined]", undefined],
    ["[sticker: Wave]", true],
  ]);

  const said = server.say("10", ANN, "lol");
  const edit = { ...said, content: "my secret", edited_timestamp: new Date().toISOString() };
  for (const update of [said, edit, edit]) server.push("MESSAGE_UPDATE", update);
  await heard(ROOM, server.say("10", BOB, "lol").id);
  expect((await lines(ROOM)).slice(3).map(({ text }) => text)).toEqual(["my secret", "lol"]);
  server.push("MESSAGE_DELETE", { channel_id: "10", guild_id: GUILD, id: said.id });
  await until(async () => expect(JSON.stringify(await lines(ROOM))).not.toContain("secret"));
});

test("a file over 10 MiB is not uploaded", async () => {
  const tools = [reports("a.csv", new Uint8Array(10 * 2 ** 20 + 1))];
  const { server, undelivered } = await onDiscord([callTool("report"), reply("Here.")], { tools });
  server.say("10", ANN, `<@${BOT}> report`);
  await until(() =>
    expect(undelivered).toMatchObject([{ error: { message: '"a.csv" is larger than 10 MiB.' } }]),
  );
});

test("a client of one's own that would miss its direct messages is refused", () => {
  const intents = ["Guilds", "DirectMessages"];
  expect(() => discord(new Client({ intents }))).toThrow("Channel partial");
  expect(discord(new Client({ intents, partials: [Partials.Channel] })).name).toBe("discord");
});
