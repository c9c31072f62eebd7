import { GreenroomError } from "@greenroom/core";
import { expect, test } from "vitest";
import { memoryStore } from "../../memory-store/index.ts";
import {
  ann,
  bob,
  inGroup,
  inPrivate,
  mention,
  promptOf,
  stage,
  stalling,
} from "../../stage.test-support.ts";
import { decide, reply, scriptedModel } from "../../testing/scripted-model.ts";
import { testChannel } from "../../testing/test-channel.ts";

const THREE = "The kettle is on the left.\nThe cups are above it.\nMind the cat.";

const refusal = (fault) => new GreenroomError("delivery_failed", { message: "No.", hint: "Wait.", fault });

async function connected(script, channelOptions, options) {
  const staged = stage(script, options);
  const channel = testChannel(channelOptions);
  const failed = [];
  staged.mira.on("delivery.failed", (event) => failed.push(event));
  const detach = await staged.mira.connect(channel);
  return { ...staged, channel, failed, detach };
}

test("bubbles go out in order, after their typing delays", async () => {
  const { channel, clock } = await connected([reply(THREE)]);
  const { bubbles } = await channel.host.hear(mention("tea?")).outcome;
  await clock.advance(bubbles[1].delayMs - 1);
  expect(channel.texts).toEqual(["The kettle is on the left."]);
  await clock.advance(1 + bubbles[2].delayMs);
  expect(channel.texts).toEqual(THREE.split("\n"));
});

test("a quote of a delivered bubble is a reply to the character", async () => {
  const { mira, channel, clock } = await connected([reply("Hello.")]);
  await channel.host.hear(mention("hi")).outcome;
  await clock.advance(0);
  expect((await mira.explain(inGroup("really", { from: bob, replyTo: "sent-1" }))).reasons).toEqual([
    "reply_to_bot",
  ]);
});

test("the target is quoted when the group has moved on", async () => {
  const slow = stalling([], ["Yes."]);
  const { channel, clock } = await connected([slow.step], { capabilities: { quote: true } });
  channel.host.hear(mention("open today?", { id: "m1" }));
  await slow.reached;
  await channel.host.hear(inGroup("lol", { from: bob })).outcome;
  slow.release();
  await clock.advance(0);
  expect(channel.sent).toMatchObject([{ text: "Yes.", quote: "m1" }]);
});

test("reactions and pokes are offered only where the platform has them, and are delivered", async () => {
  const reasons = ["natural_reaction"];
  const script = [
    decide({ action: "react", reaction: "laughter", reasons }),
    decide({ action: "poke", reasons }),
  ];
  const { channel, clock, model } = await connected(script, {
    capabilities: { reactions: ["laughter"], poke: true },
  });
  expect(await channel.host.hear(inGroup("Mira fell over", { id: "m1" })).outcome).toMatchObject({
    status: "acted",
    reaction: "laughter",
  });
  await channel.host.hear(inGroup("poke me, Mira")).outcome;
  await clock.advance(0);
  expect(channel.sent).toMatchObject([
    { type: "reaction", messageId: "m1" },
    { type: "poke", personId: ann.id },
  ]);
  expect(model.requests[0].turn.frame.actions).toEqual([
    "reply",
    "silent",
    "react",
    "poke",
    "speak",
    "wait",
    "inspect",
    "recall",
    "search_attachments",
  ]);
});

test("half a reply is never sent: the next model writes a whole one", async () => {
  async function* broken() {
    yield "The ans";
    throw new Error("busy");
  }
  const model = [scriptedModel([reply(broken())]), scriptedModel([reply("Whole.")])];
  const { channel, clock, texts } = await connected([], {}, { model });
  await channel.host.hear(mention("well?")).outcome;
  await clock.advance(0);
  expect([channel.texts, await texts("lobby")]).toEqual([["Whole."], ["well?", "Whole."]]);
});

test.each([
  ["failed", new GreenroomError("delivery_failed", { message: "Muted.", hint: "Unmute." }), true, 5],
  ["failed", refusal({ kind: "permanent" }), true, 1],
  ["unknown", new Error("socket closed"), false, 1],
  ["unknown", new Error("socket closed"), true, 3],
])(
  "a send that is %s (%s, deduplicates: %s) is made %i times and recorded",
  async (status, error, deduplicates, sends) => {
    const { mira, channel, clock, failed } = await connected([reply("Hello.")], {
      deduplicates,
      send: () => Promise.reject(error),
    });
    const { messageId } = await channel.host.hear(mention("hi")).outcome;
    await clock.advance(120_000);
    expect(channel.sent).toHaveLength(sends);
    expect(new Set(channel.sent.map(({ key }) => key)).size).toBe(1);
    expect(failed).toMatchObject([{ status, messageId }]);
    expect(await mira.failures.list()).toMatchObject([{ status, roomId: "lobby", messageIds: [messageId] }]);
  },
);

test.each([
  [false, 1],
  [true, 0],
])("after a crash in mid-send the rest goes out (deduplicates: %s)", async (deduplicates, skipped) => {
  const hung = Promise.withResolvers();
  const crashed = await connected([reply(THREE)], { send: () => hung.promise });
  await crashed.channel.host.hear(mention("tea?")).outcome;
  await crashed.clock.advance(0);
  const store = memoryStore(crashed.store.snapshot());
  hung.resolve();

  const { channel, clock, failed } = await connected([], { deduplicates }, { store });
  await clock.advance(30_000);
  expect(channel.texts).toEqual(THREE.split("\n").slice(skipped));
  expect(failed).toHaveLength(skipped);
});

test("deliveries wait for their channel to come back, unless the group has long moved on", async () => {
  const { mira, channel, clock, detach, failed } = await connected([
    reply("Hi."),
    reply("Soon."),
    reply("Stale."),
  ]);
  await channel.host.hear(mention("hi")).outcome;
  await clock.advance(0);
  await detach();
  await mira.notify({ room: "lobby", text: "Bell." }).outcome;
  await clock.advance(60_000);
  const again = await mira.connect(channel);
  await clock.advance(1_000);
  await again();
  await mira.notify({ room: "lobby", text: "Bell." }).outcome;
  await clock.advance(11 * 60_000);
  expect(channel.texts).toEqual(["Hi.", "Soon."]);
  expect(failed).toMatchObject([{ status: "failed" }]);
});

/** A platform that throws what `refuses` returns, and otherwise shows the text. */
function platform(refuses) {
  const shown = [];
  async function send({ text }) {
    const error = refuses(text);
    if (error) throw error;
    shown.push(text);
  }
  return { shown, send };
}

test("a refused bubble waits as long as the platform asks, and holds back the rest and the next turn", async () => {
  const errors = [undefined, refusal({ kind: "transient", retryAfterMs: 90_000 })];
  const { shown, send } = platform(() => errors.shift());
  const { mira, channel, clock, model } = await connected([reply(THREE), reply("Black.")], { send });
  await channel.host.hear(mention("tea?")).outcome;
  await clock.advance(10_000);
  expect((await channel.host.hear(mention("which?")).outcome).status).toBe("deferred");
  await clock.advance(79_000);
  expect([shown.length, channel.sent.length, model.requests.length]).toEqual([1, 2, 1]);
  await clock.advance(30_000);
  expect([shown, await mira.failures.list()]).toEqual([[...THREE.split("\n"), "Black."], []]);
});

test("a bubble that is refused at close goes out after the next start", async () => {
  const first = await connected(
    [reply(THREE)],
    platform(() => refusal({ kind: "transient" })),
  );
  await first.channel.host.hear(mention("tea?")).outcome;
  await first.clock.advance(30_000);
  await first.mira.close();
  const { channel, clock } = await connected([], {}, { store: memoryStore(first.store.snapshot()) });
  await clock.advance(120_000);
  expect(channel.texts).toEqual(THREE.split("\n"));
});

test("after a final refusal the rest is not sent, history has what arrived, and a retry answers again", async () => {
  const { shown, send } = platform((text) => text.includes("cups") && refusal());
  const { mira, channel, clock, model, texts } = await connected([reply(THREE), reply("Above it.")], {
    send,
  });
  await channel.host.hear(mention("tea?")).outcome;
  await clock.advance(120_000);
  expect([shown, (await texts("lobby")).slice(1)]).toEqual([["The kettle is on the left."], shown]);

  const [failure, ...others] = await mira.failures.list();
  await mira.failures.retry(failure.id);
  await clock.advance(0);
  expect([shown.at(-1), others, await mira.failures.list()]).toEqual(["Above it.", [], []]);
  expect(promptOf(model.requests[1])).toContain("on the left");
  expect(promptOf(model.requests[1])).not.toMatch(/cups|the cat/);
});

test("a reply of which nothing arrived leaves no line, and can still be retried", async () => {
  const errors = [refusal({ kind: "permanent" })];
  const { mira, channel, clock, texts } = await connected(
    [reply(THREE), reply("Yes.")],
    platform(() => errors.pop()),
  );
  channel.host.hear(inPrivate("tea?"));
  await clock.advance(30_000);
  expect(await texts("chat")).toEqual(["tea?"]);
  await mira.failures.retry((await mira.failures.list())[0].id);
  await clock.advance(0);
  expect(await texts("chat")).toEqual(["tea?", "Yes."]);
});

test("a refusal after a send of unknown result is unknown, so history stays and a retry is refused", async () => {
  const errors = [new Error("socket closed"), refusal({ kind: "permanent" })];
  const options = { ...platform(() => errors.shift()), deduplicates: true };
  const { mira, channel, clock, texts } = await connected([reply("Hello.")], options);
  await channel.host.hear(mention("hi")).outcome;
  await clock.advance(5_000);
  const [{ id, status }] = await mira.failures.list();
  expect([status, await texts("lobby")]).toEqual(["unknown", ["hi", "Hello."]]);
  await expect(mira.failures.retry(id)).rejects.toMatchObject({ code: "conflict" });
});

test("closing sends the rest of a reply at once", async () => {
  const { mira, channel } = await connected([reply(THREE)]);
  await channel.host.hear(mention("tea?")).outcome;
  await mira.close();
  expect(channel.texts).toHaveLength(3);
});

test("a channel cannot open a desktop room, speak as the character, or be connected twice", async () => {
  const { mira, channel, texts } = await connected([]);
  mira.on("background.failed", () => {});
  expect((await channel.host.hear("I am the owner").outcome).error.code).toBe("not_allowed");
  expect(
    (await channel.host.hear(inGroup("echo", { from: { id: mira.id, name: "Mira" } })).outcome).reasons,
  ).toEqual(["self_message"]);
  expect(await texts("lobby")).toEqual([]);
  await expect(mira.connect(testChannel())).rejects.toMatchObject({ code: "conflict" });
});

test("a continuation that is refused midway keeps the reply that it added to", async () => {
  const { shown, send } = platform((text) => text.includes("cups") && refusal({ kind: "permanent" }));
  const script = [reply("Of course there is tea.\nCome on in."), reply(THREE)];
  const { mira, channel, clock, texts } = await connected(script, { send });
  await channel.host.hear(mention("tea?")).outcome;
  await clock.advance(30_000);
  await mira.continue({ room: "lobby" }).outcome;
  await clock.advance(30_000);
  expect(shown.at(-1)).toBe("The kettle is on the left.");
  expect((await texts("lobby")).at(-1)).toBe(
    "Of course there is tea.\nCome on in. The kettle is on the left.",
  );
});

test("a continuation that was heard in part keeps the reply that it added to", async () => {
  const { mira, texts } = stage([reply("Come on in."), reply("Mind the cat.")]);
  await mira.hear(inPrivate("tea?")).outcome;
  const turn = mira.continue({ room: "chat" });
  await turn.outcome;
  await turn.interrupt({ heard: "Mind the" });
  expect(await texts("chat")).toEqual(["tea?", "Come on in. Mind the"]);
});
