import { chatCommands, defineTool, memoryStore } from "greenroom";
import { callTool, manualClock, raw, reply, scriptedModel, testChannel } from "greenroom/testing";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { character, requestOf } from "../support/character-rig.ts";
import { STORES } from "../support/work-rig.ts";

const [SECOND, MINUTE, HOUR, DAY] = [1_000, 60_000, 3_600_000, 86_400_000];
const OVER = { status: "dropped", reasons: ["spending_limit"] };
const person = (id: string) => ({ id, name: id });
const direct = (text: string, id = "stranger-7") => ({
  room: { id: "chat", kind: "direct" },
  from: person(id),
  text,
});
const mention = (id: string, text = "hello") => ({
  room: { id: "lobby", kind: "group" },
  from: person(id),
  text,
  mentions: ["Mira"],
});
const limit = (stranger) => ({ spending: { stranger } });

/** Mira behind a channel. Every message is whole, so none waits for a burst to settle. */
async function connected(options = {}, { script = () => reply("Yes."), ...channelOptions } = {}) {
  const rig = character(script, { typingDelays: false, background: "manual", ...options });
  const channel = testChannel(channelOptions);
  await rig.mira.connect(channel);
  const refusals = rig.collect("spending.refused");
  const say = (message) => channel.host.hear(message, { respond: "always" }).outcome;
  async function answered(count: number, message: (n: number) => object, gapMs = 0) {
    let replies = 0;
    for (let n = 0; n < count; n++) {
      replies += Number((await say(message(n))).status === "replied");
      rig.clock.skip(gapMs);
    }
    return replies;
  }
  async function notices() {
    await rig.mira.runDue();
    return channel.texts.filter((text) => text !== "Yes.");
  }
  return { ...rig, channel, refusals, say, answered, notices };
}

describe("with the default limits", () => {
  test("a flood in a direct room gets 60 answers and one notice, and the host hears of it once", async () => {
    const { answered, model, notices, refusals, clock, say } = await connected();
    expect(await answered(300, (n) => direct(`line ${n}`))).toBe(60);
    expect(model.requests).toHaveLength(60);
    expect(await notices()).toEqual([
      "That is more than I can keep up with. Please write again in 1 minute.",
    ]);
    expect(refusals).toMatchObject([
      { personId: "stranger-7", error: { hint: expect.stringContaining("stranger.answersPer10Minutes") } },
    ]);
    clock.skip(MINUTE);
    expect((await say(direct("back"))).status).toBe("replied");
  });

  test.each([
    ["a quick one with new words", SECOND, (n) => `Ticket ${n}`, 70],
    ["a slow one with set words", 30 * SECOND, () => "I am out of the office until Monday.", 26],
    ["a slow one in Chinese", MINUTE, () => "[自动回复]我现在有事不在", 32],
    ["a slow echo", 30 * SECOND, (n, heard) => `${n}: you wrote "${heard}"`, 26],
  ])("an auto-responder's loop ends: %s", async (_, delayMs, respond, most) => {
    let said = 0;
    const script = () => reply(`Here is my answer, which is number ${said++}.`);
    const { channel, say, clock, model, mira } = await connected({}, { script });
    await say(direct("hello"));
    await mira.runDue();
    for (let n = 0; n < channel.texts.length && n < 500; n++) {
      clock.skip(delayMs);
      await say(direct(respond(n, channel.texts[n])));
      await mira.runDue();
    }
    expect(model.requests.length).toBeLessThanOrEqual(most);
    expect(channel.texts).toHaveLength(model.requests.length + 1);
  });

  test("a keen role-player never meets one: 1,200 long messages in under seven hours", async () => {
    const { answered, refusals } = await connected({ window: { messages: 2 } });
    const message = (n) => direct(n % 3 ? `${n} ${"The gate creaks. ".repeat(90)}` : "Continue the story");
    expect(await answered(1_200, message, 20 * SECOND)).toBe(1_200);
    expect(refusals).toEqual([]);
  });

  test("a chatty member's lines are all kept, and use up no answers", async () => {
    const { channel, clock, refusals, say } = await connected();
    const chatter = (n) => ({ ...mention("bo", `line ${n}`), mentions: ["cy"] });
    const kept = await Promise.all(
      Array.from({ length: 1_000 }, (_, n) => channel.host.hear(chatter(n)).accepted),
    );
    expect(kept.every(Boolean)).toBe(true);
    clock.skip(MINUTE);
    expect([(await say(mention("bo"))).status, refusals]).toEqual(["replied", []]);
  });

  test("the limits add no commit to a turn", async () => {
    async function commits(options) {
      const store = memoryStore();
      const commit = vi.spyOn(store, "commit");
      const { say, notices } = await connected({ ...options, store });
      await say(direct("hello"));
      await notices();
      return commit.mock.calls.length;
    }
    expect(await commits({})).toBe(await commits(limit(false)));
  });
});

test("owners, host code and paid lines are not limited, and either switch turns the limits off", async () => {
  const { mira, say } = await connected(limit({ answersPerDay: 0 }));
  const outcomes = [
    await say(direct("hi")),
    await mira.hear(direct("hi"), { limited: true }).outcome,
    await mira.hear(direct("hi")).outcome,
    await say(mention("ann")),
    await say({ ...mention("fan"), paid: 5 }),
  ];
  expect(outcomes.map(({ status }) => status)).toEqual([
    "dropped",
    "failed",
    "replied",
    "replied",
    "replied",
  ]);
  for (const off of [limit(false), { gate: { limits: false } }, limit({ answersPer10Minutes: Infinity })])
    expect(await (await connected(off)).answered(65, (n) => direct(`${n}`))).toBe(65);
  expect(() => character([], limit({ answersPerWeek: 1 }))).toThrow(/spending\.stranger/);
});

test.each([
  ["你好", "你的每日额度用完了。请24小时后再发。"],
  ["今日は元気ですか", "1日の上限に達しました。24 時間後にまた送ってください。"],
  ["👍", "You have used up your daily allowance. Please write again in 24 hours."],
])("the notice is in the language of %s", async (text, notice) => {
  const { answered, notices } = await connected(limit({ answersPerDay: 1 }));
  await answered(3, () => direct(text));
  expect(await notices()).toEqual([notice]);
});

test("in a group the others are still answered, and notices are few", async () => {
  const { say, notices, clock, channel } = await connected(limit({ answersPerDay: 1 }));
  const heard = (message) => channel.host.hear(message).outcome;
  for (const id of ["bo", "cy", "bot"]) await say(mention(id));
  expect(await heard({ ...mention("bot"), from: { ...person("bot"), bot: true } })).toMatchObject({
    status: "dropped",
  });
  expect(await heard({ ...mention("bo", "and another thing"), mentions: [] })).toEqual(OVER);
  expect(await notices()).toEqual([]);
  const together = await Promise.all(["bo", "di", "cy", "bo"].map((id) => heard(mention(id))));
  expect(together).toMatchObject([OVER, { status: "replied" }, OVER, OVER]);
  expect(await notices()).toHaveLength(1);
  clock.skip(11 * MINUTE);
  for (const id of ["bo", "cy"]) await heard(mention(id));
  expect(await notices()).toHaveLength(2);
});

test("a stream's audience is not told, and pokes count as messages do", async () => {
  const { say, notices } = await connected(limit({ answersPerDay: 1 }), { live: true });
  await say({ ...mention("bo"), type: "poke", text: undefined, mentions: undefined });
  expect([await say(mention("bo")), await notices()]).toEqual([OVER, []]);
});

test("past the limit on text nothing is stored, written or learned", async () => {
  const store = memoryStore();
  const learner = scriptedModel(() => raw('{"facts":[],"knowledge":[]}'));
  const options = { ...limit({ charactersPerDay: 5_000 }), store, learning: { model: learner } };
  const { channel, mira, clock, notices } = await connected(options);
  const hear = (n) => channel.host.hear(direct(`${n} ${"word ".repeat(200)}`), { respond: "never" }).accepted;
  for (let n = 0; n < 6; n++) await hear(n);
  expect(await notices()).toHaveLength(1);
  const commit = vi.spyOn(store, "commit");
  for (let n = 6; n < 200; n++) expect(await hear(n)).toBe(false);
  expect(commit).not.toHaveBeenCalled();
  expect(await mira.history.list({ room: "chat" })).toHaveLength(6);
  clock.skip(HOUR);
  await mira.runDue();
  expect(learner.requests).toHaveLength(1);
});

test("past the quota a message is answered without its files, and a redelivery costs nothing", async () => {
  const { say, mira, notices } = await connected(limit({ fileBytesPerMonth: 250_000 }));
  const attachments = [
    { name: "cat.bin", mediaType: "application/octet-stream", bytes: new Uint8Array(100_000) },
  ];
  const statuses = [];
  for (const id of ["a", "a", "a", "b", "c", "d"])
    statuses.push((await say({ ...direct(id), id, attachments })).status);
  expect(statuses).toEqual(["replied", "dropped", "dropped", "replied", "replied", "replied"]);
  await vi.waitFor(async () => expect(await mira.files("chat").list()).toHaveLength(2));
  expect((await mira.history.list({ room: "chat" })).at(-2).text).toBe("d [cat.bin]");
  expect(await notices()).toEqual([expect.stringContaining("no room for more of your files")]);
});

test("an answer to a request counts, and one that is refused leaves the request open", async () => {
  const run = vi.fn();
  const book = { name: "book", description: "Book.", input: z.object({}), mutatesData: true, run };
  const tools = [defineTool({ ...book, access: "anyone", approvers: "requester" })];
  const script = () => (run.mock.calls.length ? reply("Yes.") : callTool("book"));
  const { channel, clock } = await connected({ ...limit({ answersPerDay: 1 }), tools }, { script });
  const { id } = await requestOf(channel.host.hear(direct("book it"), { respond: "always" }));
  const approve = () => channel.host.resume(id, { by: "stranger-7", approve: true }).outcome;
  expect(await approve()).toMatchObject({ error: { code: "rate_limited" } });
  clock.skip(DAY);
  expect((await approve()).status).toBe("replied");
  expect(run).toHaveBeenCalledOnce();
});

test("being forgotten resets nothing, and the account does not name its person", async () => {
  const store = memoryStore();
  const commit = vi.spyOn(store, "commit");
  const { say, mira } = await connected({ ...limit({ answersPerDay: 1 }), store });
  await say(direct("my secret"));
  await mira.memory.forget({ person: "stranger-7" });
  expect(await say(direct("again"))).toEqual(OVER);
  const written = commit.mock.calls
    .flatMap(([writes]) => writes)
    .filter((write) => write.collection === "spending");
  expect(written).not.toEqual([]);
  expect(JSON.stringify(written)).not.toMatch(/stranger-7|secret|chat/);
});

const inRoom = (n) => ({ ...direct("hi"), room: { id: `room ${n}`, kind: "direct" } });

describe.each(STORES)("on %s", (_, store) => {
  test("a limit holds exactly across rooms, racing processes and a restart", async () => {
    const options = { ...limit({ answersPerDay: 5 }), store: store(), clock: manualClock() };
    const racers = [await connected(options), await connected(options)];
    await Promise.all(Array.from({ length: 30 }, (_, n) => racers[n % 2].say(inRoom(n))));
    expect(racers.flatMap(({ model }) => model.requests)).toHaveLength(5);
    expect(racers.flatMap(({ refusals }) => refusals)).toHaveLength(1);
    expect(await (await connected(options)).say(inRoom("late"))).toEqual(OVER);
  });
});

describe.each([
  ["a stranger's limit", limit({ answersPerDay: 5 })],
  ["a daily limit", { spending: { person: { calls: 5 } }, timeZone: "UTC" }],
])("when the clock steps, %s", (_, options) => {
  test.each([-365 * DAY, -HOUR, HOUR, 365 * DAY])("by %i ms, nobody is locked out", async (stepMs) => {
    const { answered, clock } = await connected(options);
    expect(await answered(9, inRoom)).toBe(5);
    clock.skip(stepMs);
    expect(await answered(9, inRoom)).toBe(stepMs > DAY ? 5 : 0);
    clock.skip(DAY + HOUR);
    expect(await answered(9, inRoom)).toBe(5);
  });

  test.each([30 * SECOND, 13 * HOUR, 365 * DAY])(
    "nodes that are %i ms apart do not refill it",
    async (gapMs) => {
      const [store, start] = [memoryStore(), manualClock().now()];
      const nodes = [
        await connected({ ...options, store, clock: manualClock(start) }),
        await connected({ ...options, store, clock: manualClock(start + gapMs) }),
      ];
      for (let n = 0; n < 60; n++) await nodes[n % 2].say(inRoom(n));
      const calls = nodes.flatMap(({ model }) => model.requests).length;
      expect([5, 6]).toContain(calls);
    },
  );
});

test("someone whose day is used up can still ask to be forgotten, but cannot flood with commands", async () => {
  const options = { ...limit({ answersPerDay: 1, answersPer10Minutes: 3 }), features: [chatCommands()] };
  const { channel, answered } = await connected(options);
  expect(await answered(2, (n) => direct(`line ${n}`))).toBe(1);
  const forget = async () => (await channel.host.hear(direct("/forget")).outcome).status;
  expect([await forget(), await forget(), await forget()]).toEqual(["replied", "replied", "dropped"]);
});
