import { chatCommands, defineFeature, memoryStore } from "greenroom";
import { irc } from "greenroom/channels";
import { callTool, reply, silent, testChannelConformance } from "greenroom/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { brisk, refunds, stage, until } from "../support/channel-rig.ts";
import { startNgircd } from "../support/ngircd.ts";

const password = "sesame";
let server: Awaited<ReturnType<typeof startNgircd>>;
beforeAll(async () => {
  server = await startNgircd({ password });
});
afterAll(() => server.stop());

async function onIrc(room, script, { channel: more, ...options } = {}) {
  const rig = stage(script, options);
  const channel = irc({ ...server.address, password, nick: "Mira", channels: [room], clock: brisk, ...more });
  await rig.mira.connect(channel);
  await until(() => expect(channel.connection.state.status).toBe("connected"));
  const lineOf = (text) =>
    until(
      async () => (await rig.lines(`irc:${room}`)).find((line) => line.text === text) ?? expect.fail(text),
    );
  return { ...rig, channel, lineOf };
}

/** The server tells the time of a connection to the second. */
function nextSecond() {
  const second = Math.floor(Date.now() / 1_000);
  return until(() => expect(Date.now()).toBeGreaterThan((second + 1) * 1_000 + 50));
}

test("an owner is still one after the bot restarts, and whoever takes their nick and address is not", async () => {
  const [store, { tool, made }] = [memoryStore(), refunds()];
  const [ann, bob] = [await server.person("ann", ["#shop"]), await server.person("bob", ["#shop"])];
  const first = await onIrc("#shop", () => silent(), { store });
  ann.say("#shop", "lol");
  const owner = (await first.lineOf("lol")).from.id;
  expect(owner).toMatch(/^irc:ann!~ann@127\.0\.0\.1\/\d+$/);
  await first.mira.close();

  const steps = [callTool("refund", { orderId: "A" }), reply("Done."), callTool("refund", { orderId: "B" })];
  await onIrc("#shop", steps, { store, tools: [tool], owners: [owner] });
  const commands = () =>
    bob.heard
      .filter(({ from, text }) => from === "Mira" && text.startsWith("!approve"))
      .map(({ text }) => text);
  bob.say("#shop", "Mira: refund A");
  await until(() => expect(commands()).toHaveLength(1));
  ann.say("#shop", commands()[0]);
  await bob.sees(/:Done\.$/);

  bob.say("#shop", "Mira: refund B");
  await until(() => expect(commands()).toHaveLength(2));
  await ann.quit();
  await nextSecond();
  (await server.person("ann", ["#shop"])).say("#shop", commands()[1]);
  await bob.sees(/not allowed/);
  expect(made).toEqual(["A"]);
});

test("a private reply does not go to someone who has taken the nick since", async () => {
  const written = Promise.withResolvers();
  const { model, undelivered } = await onIrc("#quiet", () =>
    written.promise.then(() => reply("The secret.")),
  );
  const [cat, thief] = [await server.person("cat"), await server.person("thief")];
  cat.say("Mira", "tell me");
  await until(() => expect(model.requests).toHaveLength(1));
  await cat.quit();
  thief.send("NICK cat");
  await thief.sees(/ NICK :cat/);
  written.resolve();
  await until(() => expect(undelivered).toMatchObject([{ status: "failed" }]));
  expect(thief.heard).toEqual([]);
});

test("a private message is answered in IRC's own formatting, under another nick if the bot's is taken", async () => {
  const dan = await server.person("Taken");
  const { channel } = await onIrc("#style", [reply("**Fog** \x01VERSION\x01")], {
    channel: { nick: "Taken" },
  });
  expect(channel.connection.state.account.name).toBe("Taken_");
  dan.say("Taken_", "weather?");
  await until(() => expect(dan.heard).toMatchObject([{ to: "Taken", text: "\x02Fog\x02  VERSION" }]));
});

test.each([
  ["!help", "#help", "!requests - ", "!mute - Keeps me quiet here for an hour, or as in !mute 30m."],
  ["!帮助", "#bangzhu", "!待办 - ", "!静音 - 让我在这里安静一小时，也可以写 !静音 30分钟。"],
])("%s takes a few lines, and cuts no entry in two", async (help, room, last, entry) => {
  const operator = await server.person(`op-${room.slice(1)}`, [room]);
  await onIrc(room, [], { features: [chatCommands()] });
  operator.say(room, help);
  await operator.sees(new RegExp(last));
  const lines = operator.heard.map(({ text }) => text.replace("\u200B", ""));
  expect(lines.length).toBeLessThanOrEqual(3);
  const entries = lines.flatMap((line) => line.split(" | "));
  expect(entries).toEqual(Array(9).fill(expect.stringMatching(/^!\S+ - .*[.。]$/)));
  expect(entries).toContain(entry);
});

test("operators are admins while they are operators, and a moderated channel's refusal is recorded", async () => {
  const eve = await server.person("eve", ["#ops"]);
  const admins = [];
  const hooks = { beforeHear: (message) => admins.push(message.from.admin === true) && message };
  const { lineOf, undelivered } = await onIrc("#ops", [reply("Hello.")], { hooks });
  eve.say("#ops", "\x0304lol\x03");
  await lineOf("lol");
  eve.send("MODE #ops +mv-o eve eve");
  eve.say("#ops", "\x01ACTION waves at Mira\x01");
  await lineOf("*waves at Mira*");
  await until(() => expect(undelivered).toMatchObject([{ status: "failed" }]));
  expect(admins).toEqual([true, false]);
});

test("a command begins with !, and so do those that its answer names", async () => {
  const hint = { description: "Hints.", access: "anyone", run: () => "Try /roll 2d6, not /usr/bin." };
  const features = [defineFeature({ name: "hints", setup: () => ({ commands: { hint } }) })];
  const fay = await server.person("fay", ["#help"]);
  await onIrc("#help", [], { features });
  fay.say("#help", "Mira: !hint");
  await until(() => expect(fay.heard).toMatchObject([{ text: "Try !roll 2d6, not /usr/bin." }]));
});

test("a wrong password is named as the reason", async () => {
  const { mira, problems } = stage([]);
  const channel = irc({ ...server.address, password: "wrong", nick: "Mira" });
  await mira.connect(channel);
  await until(() =>
    expect(channel.connection.state).toMatchObject({ status: "down", error: { code: "unauthorized" } }),
  );
  expect(problems.splice(0)).toMatchObject([{ message: expect.stringMatching(/password/i) }]);
});

test("TLS to a plain port is named as the reason, and does not hold up closing", async () => {
  const { mira, problems } = stage([]);
  await mira.connect(irc({ ...server.address, tls: true, nick: "Mira", clock: brisk }));
  await until(() => expect(problems).toHaveLength(1));
  await mira.close();
  expect(problems.splice(0)).toMatchObject([{ hint: expect.stringContaining("`tls: false`") }]);
});

let rooms = 0;
testChannelConformance({
  test,
  // ngircd gives messages no ids and sends none twice, and it slows a client down instead of refusing it.
  lacks: ["redeliver", "limitRate", "loseAnswer", "press"],
  async create() {
    const [room, nick] = [`#suite${++rooms}`, `Mira${rooms}`];
    const people = {
      1: await server.person(`one${rooms}`, [room]),
      2: await server.person(`two${rooms}`, [room]),
    };
    const channel = irc({ ...server.address, password, nick, channels: [room], clock: brisk });
    const texts = () => people[1].heard.filter(({ from }) => from === nick).map(({ text }) => text);
    return {
      channel,
      say: (person, text) => people[person].say(room, `${nick}: ${text}`),
      posts: () => texts().map((text) => text.replace(/\p{Cc}(.*?)\p{Cc}/gu, "$1")),
      triggered: () => texts().filter((text) => /^!(?!approve|deny)/.test(text) || text.includes("\x01")),
      async drop() {
        const down = new Promise((resolve) => channel.connection.watch(resolve));
        people[2].send(`OPER oper oper\r\nKILL ${nick} :Goodbye`);
        await down;
      },
    };
  },
});
