import { chatCommands, defineTool, memoryStore } from "greenroom";
import { goLive, perform } from "greenroom/media";
import { callTool, reply, scriptedModel, testChannel } from "greenroom/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { ANN, character, historyOf, stage } from "../support/voice-rig.ts";

async function onAir(steps, options) {
  const rig = stage(steps, options);
  const [cues, sent] = [[], []];
  let host = {};
  const channel = {
    name: "chat",
    start(given) {
      host = given;
      return () => {};
    },
    send: async ({ text }) => void sent.push(text),
  };
  const stop = await goLive(rig.mira, {
    ...rig.output,
    channel,
    avatar: { show: (cue) => cues.push(cue) },
  });
  const comment = (text) =>
    host.hear({ room: { id: "live", kind: "group" }, from: ANN, text, voice: true }, { respond: "always" });
  return { ...rig, cues, sent, stop, comment };
}

test("the next turn waits for playback, and not a moment longer", async () => {
  const { comment, clock, model, spoken, cues, sent, all } = await onAir([
    reply("[joy] Welcome in.\n\nSit down."),
    reply("Hi."),
  ]);
  comment("Hello");
  await clock.advance(100);
  comment("Me too");
  await clock.advance(1_850);
  expect([model.requests.length, sent]).toEqual([1, []]);
  await clock.advance(1_000);
  expect(spoken).toEqual(["Welcome in.", "Sit down.", "Hi."]);
  expect(all("caption")[2].at - all("caption")[0].at).toBe(2_000);
  expect([sent.at(-1), cues]).toEqual([
    "Hi.",
    expect.arrayContaining([{ type: "expression", emotion: "happy" }]),
  ]);
});

test("captions and chat have numbers and their sources, which are not read aloud", async () => {
  const citation = { id: "faq-7", title: "Handbook", text: "Thirty days." };
  const knowledge = {
    name: "knowledge",
    setup: () => ({
      lookups: {
        consult: {
          description: "Search your documents.",
          run: async () => [{ text: citation.text, citation }],
        },
      },
    }),
  };
  const steps = [callTool("consult", { query: "boots" }), reply([..."Thirty days [faq-7]."])];
  const { comment, clock, spoken, sent, all } = await onAir(steps, { knowledge });
  comment("Boots?");
  await clock.advance(10_000);
  const shown = ["Thirty days [1].", "[1] Handbook"];
  expect([spoken, all("caption").map(({ text }) => text), sent]).toEqual([["Thirty days."], shown, shown]);
});

test("words before an approval are said once", async () => {
  const tools = [
    defineTool({
      name: "raid",
      description: "Raid.",
      input: z.object({}),
      mutatesData: true,
      access: "anyone",
      run() {},
    }),
  ];
  async function* stream() {
    yield { type: "text", text: '<reply to="1"/>I will ask.' };
    yield { type: "tool-call", name: "raid", input: { asked_in_message: "1" } };
  }
  const { comment, clock, spoken, sent } = await onAir([], { tools, model: { stream } });
  const turn = comment("Raid!");
  await clock.advance(10_000);
  expect([(await turn.outcome).status, spoken, sent[0]]).toEqual(["waiting", ["I will ask."], "I will ask."]);
});

test("other rooms stay off the air, and going off ends the sound", async () => {
  const { comment, clock, mira, spoken, stop, all, audioMs } = await onAir([
    reply("A secret."),
    reply("A long goodbye."),
  ]);
  await mira.hear("Psst").outcome;
  comment("Hello");
  await clock.advance(100);
  await stop();
  await clock.advance(3_000);
  expect([spoken, all("clear").length, audioMs()]).toEqual([["A long goodbye."], 1, 320]);
});

describe("history keeps only what the audience heard", () => {
  const TALE = "Once upon a time.\n\nThere was a lighthouse keeper.";
  const CUT = ["Hello", "Once upon a time.\n\nThere was—"];

  test("on going off air, and the rest is never sent", async () => {
    const { comment, clock, mira, stop, sent } = await onAir([reply(TALE)]);
    comment("Hello");
    await clock.advance(2_800);
    await stop();
    expect(await historyOf(mira, "live")).toEqual(CUT);
    await clock.advance(20 * 60_000);
    expect([sent, await mira.failures.list()]).toEqual([[], []]);
  });

  test("while the model is still writing", async () => {
    const { promise: rest, resolve } = Promise.withResolvers();
    async function* slowly() {
      yield `${TALE} And`;
      yield await rest;
    }
    const { comment, clock, mira, stop, spoken } = await onAir([reply(slowly())]);
    comment("Hello");
    await clock.advance(2_800);
    const stopped = stop();
    await clock.advance(100);
    resolve(" so on.");
    await stopped;
    expect([await historyOf(mira, "live"), spoken.length]).toEqual([CUT, 2]);
  });

  test("when the character is closed", async () => {
    const store = memoryStore();
    const { comment, clock, mira } = await onAir([reply(TALE)], { store });
    mira.on("delivery.failed", () => {});
    comment("Hello");
    await clock.advance(2_800);
    await mira.close();
    expect(await historyOf(character({ store, model: scriptedModel([]) }), "live")).toEqual(CUT);
  });

  test("which is all of a reply that has ended", async () => {
    const { comment, clock, mira, stop } = await onAir([reply(TALE)]);
    comment("Hello");
    await clock.advance(6_000);
    await stop();
    expect(await historyOf(mira, "live")).toEqual(["Hello", TALE]);
  });
});

describe("perform", () => {
  function staged(steps, repertoire) {
    const rig = stage(steps);
    const stop = perform(rig.mira, { ...rig.output, room: "live", avatar: { repertoire, show() {} } });
    const comment = (text, id = "live") =>
      rig.mira.hear({ room: { id, kind: "group" }, from: ANN, text, voice: true }, { respond: "always" });
    return { ...rig, stop, comment };
  }

  test("the model is taught the avatar's own cues, in that room alone", async () => {
    const repertoire = { emotions: ["normal", "joy"], gestures: ["nod", "wave"] };
    const said = reply('<say emotion="Joy" gesture="wave">Hi.</say>');
    const { comment, clock, model, all, spoken } = staged([said, said], repertoire);
    for (const room of ["live", "other"]) {
      comment("Hello", room);
      await clock.advance(1_000);
    }
    const [here, there] = model.requests.map(({ messages }) => messages[0].content);
    expect(here).toMatch(/heard, not read.*an emotion \(normal, joy\) and a gesture \(nod, wave\)/s);
    expect(there).not.toMatch(/heard, not read|wave/);
    expect([spoken, all("expression")[0]]).toMatchObject([["Hi."], { emotion: "joy", gesture: "wave" }]);
  });

  test("the room's next turn waits for playback, until it is stopped", async () => {
    const { comment, clock, model, stop } = staged([
      reply("Welcome in."),
      reply("A long, long answer."),
      reply("Bye."),
    ]);
    comment("Hello");
    await clock.advance(100);
    comment("Me too");
    await clock.advance(900);
    expect(model.requests).toHaveLength(1);
    await clock.advance(300);
    comment("And me");
    await clock.advance(900);
    expect(model.requests).toHaveLength(2);
    stop();
    await clock.advance(100);
    expect(model.requests).toHaveLength(3);
  });

  test("what the host has the character say is spoken once, and a staff member's words are not", async () => {
    const { clock, mira, spoken } = staged([reply("A raid!")]);
    const room = { id: "live", kind: "group" };
    await mira.say({ room, text: "Welcome." });
    await mira.say({ room, text: "Be nice.", from: { id: "mod", name: "Mod" } });
    mira.notify({ room, text: "Bob is raiding." }, { respond: "always" });
    await clock.advance(5_000);
    expect(spoken).toEqual(["Welcome.", "A raid!"]);
  });
});

describe.each(["goLive", "perform"])("moderating under %s", (how) => {
  const room = { id: "test:live", kind: "group" };
  const RANT = "That was rude.\n\nSo is this.\n\nAnd this.";
  const MOD = { id: "mod", name: "Mod", admin: true };

  async function live(steps) {
    const rig = stage(steps, { features: [chatCommands()], typingDelays: false });
    const channel = testChannel({ live: true, commandPrefix: "!" });
    if (how === "goLive") await goLive(rig.mira, { ...rig.output, channel });
    else {
      await rig.mira.connect(channel);
      perform(rig.mira, { ...rig.output, room: room.id });
    }
    return {
      ...rig,
      channel,
      comment: (text, more) => channel.host.hear({ room, from: ANN, text, ...more }),
      captions: () => rig.all("caption").map(({ text }) => text.trim()),
    };
  }

  const HEARD = "That was rude.\n\nSo is—";
  const ACTS = [
    ["turns.stop", ({ mira }) => mira.turns.stop({ room: room.id }), ["Hello", HEARD]],
    ["a pause", ({ mira }) => mira.rooms.update({ room: room.id, paused: true }), ["Hello", HEARD]],
    ["/mute", ({ comment }) => comment("/mute", { from: MOD }).outcome, expect.arrayContaining([HEARD])],
    [
      "deleting the question",
      ({ channel }) =>
        channel.host.hear({ type: "retraction", room, messageId: "q", from: MOD, moderator: true }).outcome,
      expect.not.arrayContaining(["Hello", RANT]),
    ],
  ];

  test.each([
    ...ACTS,
    ["erasing the reply", ({ mira }, id) => mira.history.remove({ room: room.id, id }), ["Hello"]],
    [
      "editing the reply",
      ({ mira }, id) => mira.history.edit({ room: room.id, id, text: "Hm." }),
      ["Hello", "Hm."],
    ],
  ])("%s cuts a reply that has been written", async (_, moderate, history) => {
    const rig = await live([reply(RANT)]);
    const turn = rig.comment("Hello", { id: "q" });
    await rig.clock.advance(2_000);
    await moderate(rig, (await turn.outcome).messageId);
    const sentMs = rig.audioMs();
    await rig.clock.advance(10_000);
    expect([rig.captions(), rig.all("clear").length, rig.audioMs(), rig.all("state").at(-1).state]).toEqual([
      ["That was rude.", "So is this."],
      1,
      sentMs,
      "idle",
    ]);
    if (how === "perform") return;
    expect(rig.channel.texts.join()).not.toMatch(/rude|this/);
    expect(await historyOf(rig.mira, room.id)).toEqual(history);
  });

  // A channel that does not stream is given no words until the reply is whole.
  if (how === "goLive")
    test.each(ACTS)("%s cuts one still being written", async (_, moderate, history) => {
      async function* endlessly() {
        yield `${RANT} And`;
        await new Promise(() => {});
      }
      const rig = await live([reply(endlessly())]);
      rig.comment("Hello", { id: "q" });
      await rig.clock.advance(2_000);
      await moderate(rig);
      await rig.clock.advance(10_000);
      expect(rig.captions()).toEqual(["That was rude.", "So is this."]);
      expect(rig.channel.texts.join()).not.toMatch(/rude|this/);
      expect(await historyOf(rig.mira, room.id)).toEqual(history);
    });

  test("a paid message that waits behind a skipped reply is still answered", async () => {
    const { comment, clock, mira, captions, channel } = await live([reply(RANT), reply("Thank you.")]);
    comment("Hello");
    await clock.advance(500);
    comment("Cheers", { paid: 500 });
    await clock.advance(100);
    await mira.turns.stop({ room: room.id });
    await clock.advance(10_000);
    expect([captions(), channel.texts.at(-1)]).toEqual([["That was rude.", "Thank you."], "Thank you."]);
  });

  test("erasing one line leaves the lines before and after it on the air, in order", async () => {
    const { comment, clock, mira, captions } = await live([reply(RANT)]);
    const turn = comment("Hello");
    await clock.advance(100);
    for (const id of ["One.", "Two.", "Three."]) await mira.say({ room, id, text: id });
    await mira.history.remove({ room: room.id, id: "Two." });
    await clock.advance(1_900);
    await mira.history.remove({ room: room.id, id: (await turn.outcome).messageId });
    await clock.advance(10_000);
    expect(captions()).toEqual(["That was rude.", "So is this.", "One.", "Three."]);
  });

  test("editing the question, or stopping another room, cuts nothing", async () => {
    const { comment, clock, mira, captions } = await live([reply(RANT)]);
    comment("Hello", { id: "q" });
    await clock.advance(500);
    await mira.history.edit({ room: room.id, id: "q", text: "Hello!" });
    await mira.rooms.update({ room: { id: "other", kind: "group" }, paused: true });
    await clock.advance(10_000);
    expect(captions()).toHaveLength(3);
  });

  test("commands' answers, with the channel's prefix, and staff's words are posted and not read aloud", async () => {
    const { comment, clock, mira, spoken, channel } = await live([]);
    comment("/help");
    await clock.advance(100);
    await mira.say({ room, text: "Be nice.", from: { id: "mod", name: "Mod" } });
    await clock.advance(60_000);
    expect([spoken, channel.texts]).toEqual([[], [expect.stringContaining("!forget"), "Be nice."]]);
  });
});

test("goLive passes on what its channel says of itself", async () => {
  const connection = { state: { status: "connecting" }, watch: () => () => {} };
  const own = { connection, commandPrefix: "!", sendsStickers: true, deduplicates: true, live: true };
  const connected = [];
  const connect = async (channel) => void connected.push(channel);
  await goLive({ connect }, { ...stage([]).output, channel: testChannel(own) });
  expect(connected).toMatchObject([own]);
});
