// Each channel, on its real client library, against a stand-in for its platform. IRC is in irc.system.test.ts.
import { bilibili, discord, oneBot, satori, telegram, twitch } from "greenroom/channels";
import { reply, silent, testChannelConformance } from "greenroom/testing";
import { describe, expect, test } from "vitest";
import { bilibiliStandIn, KEYS } from "../support/bilibili-stand-in.ts";
import { brisk as clock, noting, PICTURE, sendSticker, stage, until } from "../support/channel-rig.ts";
import { ANN, BOB, BOT, discordStandIn } from "../support/discord-stand-in.ts";
import { at, BOT as QQ_BOT, qqStandIn, TOKEN, text } from "../support/onebot-stand-in.ts";
import { satoriStandIn } from "../support/satori-stand-in.ts";
import { slackStandIn } from "../support/slack-stand-in.ts";
import { mention, TOKEN as TELEGRAM_TOKEN, telegramStandIn } from "../support/telegram-stand-in.ts";
import { twitchStandIn } from "../support/twitch-stand-in.ts";

const matches = (texts, pattern) => texts.flatMap((each) => each.match(pattern) ?? []);

/** Reads Markdown as a platform does. Marks that are not closed stay, as they would there. */
const shown = (markdown) =>
  markdown.replace(
    /\\([\W_])|`([^`]+)`|\*\*(\S(?:.*?\S)?)\*\*|\*([^*\s]+)\*/g,
    (_, escaped, code, bold, italic) => escaped ?? code ?? shown(bold ?? italic),
  );

async function dropSocket(server, cut = "terminate") {
  const { socket } = server;
  // It may have been lost already, and dialled again.
  socket[cut]();
  await until(() => expect(server.socket).not.toBe(socket));
}

const PLATFORMS = {
  async QQ(token = TOKEN) {
    const qq = await qqStandIn();
    const spoilNext = (answer) => {
      qq.answers.send_group_msg = () => {
        qq.answers = {};
        return answer();
      };
    };
    let last: string;
    return {
      channel: oneBot({ url: qq.url, token, clock }),
      say: (person, words) => (last = qq.say(person, [at(QQ_BOT), text(` ${words}`)]).frame),
      posts: qq.texts,
      triggered: () => qq.sent().flatMap(({ params }) => params.message.filter(({ type }) => type === "at")),
      drop: () => dropSocket(qq),
      redeliver: () => qq.push(last),
      limitRate: () => spoilNext(() => qq.calls.pop() && { retcode: 1200, message: "too frequent" }),
      loseAnswer: () => spoilNext(() => ({ retcode: 1200, message: "Timeout: NTEvent" })),
    };
  },

  async Discord(token = "token") {
    const server = await discordStandIn();
    const people = { 1: ANN, 2: BOB };
    let last: object;
    return {
      channel: discord({ token, api: server.origin }, { clock }),
      say: (person, words) => (last = server.say("10", people[person], `<@${BOT}> ${words}`)),
      posts: () => server.posts.map(({ content }) => shown(content)),
      triggered: () =>
        matches(
          server.posts.map(({ content }) => content),
          /(?<!\\)(?:@everyone|@here|<@)/g,
        ),
      drop: () => dropSocket(server),
      redeliver: () => server.push("MESSAGE_CREATE", last),
      limitRate: () => (server.limits = 1),
      loseAnswer: () => (server.drops = 1),
      press: (person) => server.press(people[person]),
    };
  },

  async Telegram(token = TELEGRAM_TOKEN) {
    const server = await telegramStandIn();
    const isCode = ({ entities }, index) =>
      entities.some(
        ({ type, offset, length }) =>
          ["code", "pre"].includes(type) && index >= offset && index < offset + length,
      );
    let last: object;
    return {
      channel: telegram({ token, api: server.origin }, { clock }),
      say: (person, words) => (last = server.say(person, mention(words))),
      posts: () => server.sent.map((post) => post.text),
      triggered: () =>
        server.sent.flatMap((post) =>
          [...post.text.matchAll(/\B@\w+|(?<=^|\s)\/\w+/g)].filter(({ index }) => !isCode(post, index)),
        ),
      drop: server.drop,
      redeliver: () => server.push({ message: last }),
      limitRate: () => server.mishaps.push({ error_code: 429, parameters: { retry_after: 1 } }),
      loseAnswer: () => server.mishaps.push({ dropped: true }),
      press: server.press,
    };
  },

  async Twitch(token = "sesame") {
    const server = await twitchStandIn();
    let last: string;
    return {
      channel: twitch({ ...server.options, token, clock }),
      say: (person, words) => (last = server.say(person, `@mira_bot ${words}`)),
      posts: () => server.posts,
      triggered: () => [...server.strays, ...matches(server.posts, /^[/.!](?!approve|deny).*|\p{Cc}/gu)],
      drop: () => dropSocket(server, "destroy"),
      redeliver: () => server.push(last),
      limitRate: () => server.mishaps.push("msg_ratelimit"),
      loseAnswer: () => server.mishaps.push("lost"),
    };
  },

  async Satori(token = "sesame") {
    const server = await satoriStandIn();
    const contents = () => server.posts.map(({ content }) => content);
    const entities = { lt: "<", gt: ">", amp: "&", quot: '"' };
    let last: object;
    return {
      channel: satori({ ...server.options, token, clock }),
      say: (person, words) => (last = server.say(person, `<at id="bot"/> ${words}`)),
      posts: () =>
        contents().map((content) =>
          content
            .replace(/<button.*|<quote[^>]*>/g, "")
            .replace(/<(b|code)>(.*?)<\/\1>/gs, "$2")
            .replace(/&(\w+);/g, (_, name) => entities[name]),
        ),
      triggered: () => matches(contents(), /<at\b|@everyone|@all/g),
      drop: () => dropSocket(server),
      redeliver: () => server.push(last.type, 1, { message: last.message }),
      limitRate: () => server.mishaps.push(429),
      loseAnswer: () => server.mishaps.push("lost"),
      press: (person) =>
        server.push("interaction/button", person, {
          button: { id: /<button[^>]* id="([^"]+)/.exec(contents().join())[1] },
        }),
    };
  },

  async Slack(token) {
    const slack = await slackStandIn(token);
    const texts = () => slack.posts.flatMap(({ markdown_text }) => markdown_text ?? []);
    let last: object;
    return {
      channel: slack.channel,
      say(person, words) {
        last = slack.message(person, `<@UBOT> ${words}`);
        return slack.push(last);
      },
      posts: () => texts().map(shown),
      triggered: () => matches(texts(), /<[!@]\w|@\w/g),
      async drop() {
        slack.server.closeIdleConnections();
      },
      redeliver: () => slack.push(last),
      limitRate: () => slack.mishaps.push(429),
      loseAnswer: () => slack.mishaps.push("lost"),
      async press(person) {
        await until(() => expect(slack.posts.some(({ blocks }) => blocks)).toBe(true));
        await slack.press(person);
      },
    };
  },

  async Bilibili(accessKeySecret = KEYS.accessKeySecret) {
    const live = await bilibiliStandIn();
    let last: object;
    return {
      channel: bilibili({ ...KEYS, accessKeySecret, clock, fetch: live.fetch }),
      async say(person, msg) {
        last = {
          cmd: "LIVE_OPEN_PLATFORM_DM",
          data: { msg_id: msg, open_id: `v${person}`, uname: "V", msg },
        };
        await live.online();
        live.push(last);
      },
      drop: () => dropSocket(live),
      redeliver: () => live.push(last),
    };
  },
};

const LACKS = { QQ: ["press"], Twitch: ["press"], Bilibili: ["send"] };

describe.each(Object.entries(PLATFORMS))("%s", (name, create) => {
  testChannelConformance({ test, create, lacks: LACKS[name] });

  test("a wrong token is named as the reason, and is not repeated", async () => {
    const { channel } = await create("xoxb-wrong");
    const { mira, problems } = stage([]);
    const detach = await mira.connect(channel);
    await until(() =>
      expect(channel.connection.state).toMatchObject({ status: "down", error: { code: "unauthorized" } }),
    );
    await until(() => expect(problems).toMatchObject([{ code: "unauthorized" }]));
    await detach();
    expect(JSON.stringify(problems.splice(0))).not.toContain("wrong");
  });
});

describe("beyond the suite", () => {
  async function online(channel, script, options) {
    const rig = stage(script, options);
    await rig.mira.connect(channel);
    await until(() => expect(channel.connection.state.status).toBe("connected"));
    return rig;
  }

  test("Slack is answered in the thread that asked, and an unsigned request is not heard", async () => {
    const slack = await slackStandIn();
    const written = Promise.withResolvers();
    const { heard, lines, model } = await online(slack.channel, () =>
      written.promise.then(() => reply("At six.")),
    );
    expect((await slack.push(slack.message(1, "forged"), "another secret")).status).toBe(401);
    const [before, asked] = [slack.message(2, "lol"), slack.message(1, "<@UBOT> when?")];
    for (const message of [before, asked])
      await slack.push(message).then(() => heard("slack:C1", message.ts));
    await until(() => expect(model.requests).toHaveLength(1));
    written.resolve();
    await until(() => expect(slack.posts).toMatchObject([{ channel: "C1", thread_ts: asked.ts }]));
    expect(JSON.stringify(await lines("slack:C1"))).not.toContain("forged");
  });

  test("Satori catches up after a drop, keeps to its platform, and carries pictures both ways", async () => {
    const server = await satoriStandIn();
    const channel = satori({ ...server.options, clock });
    const { mira, heard, lines, problems } = await online(channel, () => silent());
    const room = "satori.lark:c1";
    server.say(1, "elsewhere", { login: { platform: "kook", user: { id: "bot" } } });
    const pictures = '<img src="internal:lark/bot/a.png"/><img src="%2e%2e/meta"/>';
    await heard(room, server.say(1, `a &lt; b <face name="smile"/>${pictures}`).message.id);
    server.socket.terminate();
    await heard(room, server.say(1, "lol").message.id);
    expect(await lines(room)).toMatchObject([
      { text: "a < b [smile] [image]", attachments: [{ size: PICTURE.length }] },
      { text: "lol" },
    ]);
    await sendSticker(mira, channel, room);
    expect(server.posts[0].content).toContain(
      `<img src="data:image/png;base64,${PICTURE.toString("base64")}"`,
    );
    expect(problems.splice(0)).toMatchObject([{ code: "download_failed" }]);
  });

  test("Twitch's cheers, subscriptions and raids are answered, and a gift to many once", async () => {
    const server = await twitchStandIn();
    const { hooks, messages } = noting();
    const { mira, heard } = await online(twitch({ ...server.options, clock }), () => reply("Ta."), { hooks });
    const notice = (id, tags, words = "") =>
      server.push(
        `@id=${id};room-id=5;user-id=3;login=zed;system-msg=Zed\\s${id};${tags} :tmi.twitch.tv USERNOTICE #pier${words}`,
      );
    server.say(1, "Cheer100 gg", "id=cheered;bits=100");
    notice("resubscribed", "msg-id=resub;msg-param-sub-plan=2000", " :one year");
    notice("gave", "msg-id=submysterygift;msg-param-sub-plan=1000;msg-param-mass-gift-count=5");
    notice("one-of-five", "msg-id=subgift;msg-param-community-gift-id=9");
    notice("announced", "msg-id=announcement", " :hello");
    notice("raided", "msg-id=raid");
    await heard("twitch:#pier", "notice:raided");
    expect(messages.map(({ from, text, paid }) => [from.name, text, paid])).toEqual([
      ["User1", "Cheer100 gg", 100],
      ["zed", "[Zed resubscribed] one year", 1_000],
      ["zed", "[Zed gave]", 2_500],
      ["zed", "[Zed raided]", undefined],
    ]);
    const verdicts = await mira.turns.verdicts({ room: "twitch:#pier", ids: messages.map(({ id }) => id) });
    expect(verdicts.map(({ verdict }) => verdict?.disposition)).toEqual(Array(4).fill("force"));
  });

  test("Twitch tells of moderators and deletions, and a shared chat's other rooms are left out", async () => {
    const server = await twitchStandIn();
    const { hooks, messages } = noting();
    const { heard, lines } = await online(twitch({ ...server.options, clock }), () => silent(), { hooks });
    server.say(1, "elsewhere", "id=a;source-room-id=6");
    server.say(2, "my secret", "id=b;badges=moderator/1");
    await heard("twitch:#pier", "b");
    expect(messages).toMatchObject([{ from: { id: "twitch:2", name: "User2", admin: true } }]);
    server.push("@target-msg-id=b :tmi.twitch.tv CLEARMSG #pier :my secret");
    await until(async () => expect(JSON.stringify(await lines("twitch:#pier"))).not.toContain("secret"));
  });

  test("a Twitch ban deletes that person's messages, and clearing the chat deletes the rest", async () => {
    const server = await twitchStandIn();
    const { heard, lines } = await online(twitch({ ...server.options, clock }), () => silent());
    const left = async () => (await lines("twitch:#pier")).flatMap(({ text }) => text || []);
    server.say(1, "buy followers", "id=a");
    server.say(2, "nice boat", "id=b");
    server.say(1, "cheap followers", "id=c");
    await heard("twitch:#pier", "c");
    server.push("@ban-duration=600;target-user-id=1 :tmi.twitch.tv CLEARCHAT #pier :user1");
    await until(async () => expect(await left()).toEqual(["nice boat"]));
    server.push("@room-id=5 :tmi.twitch.tv CLEARCHAT #pier");
    await until(async () => expect(await left()).toEqual([]));
  });
});
