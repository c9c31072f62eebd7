import { createCharacter, defineTool, memoryStore } from "greenroom";
import { readChat, readStory, writeChat } from "greenroom/cards";
import { callTool, reply } from "greenroom/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { estimateRequest } from "../../packages/agent/src/models/model-limits.ts";
import { ann, annChat, bob, learner, lobby, promptOf, tagsOf, wordEmbedder } from "../support/memory-rig.ts";

const persona = { name: "Mira", greetings: ["Boots off, {{user}}.", "You again?"], roleplay: true };
const textsOf = (items) => items.map(({ text }) => text);
const saying = (...steps) => ({
  turn: () => (typeof steps[0] === "string" ? reply(steps.shift()) : steps.shift()),
});
const bytesOf = (...lines) => new TextEncoder().encode(lines.map((line) => JSON.stringify(line)).join("\n"));
const everything = (store) => JSON.stringify(store.snapshot());

/** Sums up a batch as all of its words, and takes "My … is …" for a fact. */
function digest(request) {
  const lines = tagsOf(request, "message");
  const facts = lines
    .filter(({ id, text }) => id && text.startsWith("My "))
    .map(({ id, who, text }) => ({ who, text, lines: [id], kind: "identity" }));
  return { facts, episode: { summary: textsOf(lines).join(" ") } };
}

async function playing(answers, options = {}) {
  const store = memoryStore();
  const rig = learner({ digest, ...answers }, { persona, store, ...options });
  const story = await rig.mira.beginStory({ player: ann });
  const lines = async (room = story.room) => textsOf(await rig.mira.history.list({ room }));
  return { ...rig, store, story, room: story.room, lines };
}

describe("takes", () => {
  test("the persona's greetings are the first message's takes", async () => {
    const { mira, room, story } = await playing();
    expect(textsOf(await mira.history.takes({ room, id: "greeting" }))).toEqual([
      "Boots off, Ann.",
      "You again?",
    ]);
    expect(await mira.history.choose({ room, id: "greeting", take: 1 })).toMatchObject({ takes: 2, take: 1 });
    expect((await mira.stories.get(story.id)).greeting).toBe("You again?");
    await expect(mira.history.choose({ room, id: "greeting", take: 2 })).rejects.toMatchObject({
      code: "not_found",
    });
    await expect(mira.history.edit({ room, id: "greeting", text: " " })).rejects.toThrow("blank");
  });

  test.each(["stopped", "failed"])(
    "a regeneration that %s halfway leaves the old reply chosen",
    async (how) => {
      async function* halfway() {
        yield "Half a thought. ";
        if (how === "failed") throw new Error("The line went dead.");
        await new Promise(() => {});
      }
      const { mira, room, story, lines } = await playing(
        saying("Whole.", { type: "reply", chunks: halfway() }),
      );
      const { messageId: id } = await story.hear("Well?").outcome;
      const turn = mira.regenerate({ room });
      for await (const { type } of turn)
        if (type === "text" && how === "stopped") await turn.interrupt({ heard: "Half" });
      expect((await lines()).slice(1)).toEqual(["Well?", "Whole."]);
      expect(await mira.history.takes({ room, id })).toMatchObject([
        { text: "Whole.", chosen: true },
        { text: "Half a thought.", interrupted: true },
      ]);
    },
  );

  test("a new take that nobody heard gives way to the one before", async () => {
    const { mira, room, story, lines } = await playing(saying("First.", "Second."));
    await story.hear("Well?").outcome;
    const turn = mira.regenerate({ room });
    await turn.outcome;
    await turn.interrupt({ heard: "" });
    expect((await lines()).at(-1)).toBe("First.");
  });

  test("continuing shows the model its reply, and tells only what it added", async () => {
    const { mira, room, story, lines, asked } = await playing(saying("She turns", "and leaves."));
    await story.hear("Well?").outcome;
    expect(await mira.continue({ room }).outcome).toMatchObject({ text: "and leaves." });
    expect(promptOf(asked("turn")[1])).toMatch(/She turns[\s\S]*Go on with your last message/);
    expect((await lines()).slice(2)).toEqual(["She turns and leaves."]);
  });

  test("memory follows a new take, a chosen one and an edit, and keeps the rest of the episode", async () => {
    const { mira, room, story, quiet, texts } = await playing(
      saying("The lamp is green.", "The lamp is violet."),
    );
    const { messageId: id } = await story.hear("My boat is the Gannet.").outcome;
    const expectKnown = async (...known) => {
      await mira.runDue();
      await quiet();
      expect([...new Set((await texts()).join().match(/green|violet|Gannet|Petrel/g))].sort()).toEqual(known);
    };
    await expectKnown("Gannet", "green");
    await mira.regenerate({ room }).outcome;
    await expectKnown("Gannet", "violet");
    await mira.history.choose({ room, id, take: 0 });
    await expectKnown("Gannet", "green");
    const [, said] = await mira.history.list({ room });
    await mira.history.edit({ room, id: said.id, text: "My boat is the Petrel." });
    await expectKnown("Petrel", "green");
    expect(await texts({ type: "fact" })).toEqual(["My boat is the Petrel."]);
  });

  test("what was learned from a reply is in neither its regeneration's prompt nor the next", async () => {
    const prompts = [];
    const turn = (request) => reply(prompts.push(promptOf(request)) === 1 ? "The lamp is green." : "Dark.");
    // The fact takes its last word from the reply.
    const learn = (request) => ({
      facts: digest(request).facts.map((fact) => ({ ...fact, text: `${fact.text} Green.` })),
    });
    const { mira, room, story, quiet, texts } = await playing({ turn, digest: learn });
    await story.hear("My boat has a brass harbour lamp.").outcome;
    await quiet();
    expect(await texts()).toEqual(["My boat has a brass harbour lamp. Green."]);
    await mira.regenerate({ room }).outcome;
    await story.hear("And the lamp now?").outcome;
    expect(prompts.map((prompt) => /\bgreen\b/i.test(prompt))).toEqual([false, false, false]);
  });

  test("words that are edited while they are being learned are not", async () => {
    const { mira, room, story, quiet, texts, answers } = await playing();
    await story.hear("My boat is the Gannet.").outcome;
    const [, { id }] = await mira.history.list({ room });
    answers.digest = async (request) => {
      await mira.history.edit({ room, id, text: "My boat is the Petrel." });
      return digest(request);
    };
    await quiet();
    await quiet();
    expect((await texts()).join()).toMatch(/^(?!.*Gannet).*Petrel/);
  });

  test("an edit keeps the message's file, and is found by its new meaning", async () => {
    const { mira } = learner({}, { embedder: wordEmbedder() });
    const attachments = [{ name: "a.txt", mediaType: "text/plain", bytes: new Uint8Array([1]) }];
    await mira.record({ id: "m", room: annChat, from: ann, text: "a kayak", attachments });
    const found = async (query) => textsOf(await mira.history.search({ room: annChat, query }));
    expect(await found("canoe")).toEqual(["a kayak"]);
    await mira.history.edit({ room: annChat, id: "m", text: "a violin" });
    expect(await found("fiddle")).toEqual(["a violin"]);
    expect(await mira.files(annChat).list()).toHaveLength(1);
  });

  test("erasing a message takes a set-aside take that repeats it, here and in a branch", async () => {
    const script = saying("Your locker code is xylophone-7731, got it.", "Mind the step.");
    const { mira, room, story, store, lines } = await playing(script);
    await story.hear("My locker code is xylophone-7731.").outcome;
    const { messageId: id } = await mira.regenerate({ room }).outcome;
    await mira.history.branch({ room, at: id, to: "copy" });
    await mira.history.remove({ room, id: (await mira.history.list({ room }))[1].id });
    expect(await lines("copy")).toEqual(["Boots off, Ann.", "Mind the step."]);
    expect(everything(store)).not.toContain("xylophone");
  });
});

describe("a branch", () => {
  test("repeats no effect, and has its own copy of each file", async () => {
    let runs = 0;
    const ring = defineTool({
      name: "ring",
      description: "Rings the bell.",
      input: z.object({}),
      mutatesData: true,
      requiresConfirmation: false,
      run: () => ++runs,
    });
    const script = saying(callTool("ring", {}), "Rung.", callTool("ring", {}), "Rung, I said.");
    const { mira } = learner(script, { tools: [ring], owners: [ann.id] });
    const attachments = [{ name: "a.txt", mediaType: "text/plain", bytes: new Uint8Array([1]) }];
    await mira.hear({ id: "m", room: annChat, from: ann, text: "Ring it.", attachments }).outcome;
    await mira.history.branch({ room: annChat, at: "m", to: "copy" });
    await mira.history.rewind({ room: annChat });
    expect(await mira.regenerate({ room: "copy" }).outcome).toMatchObject({ text: "Rung, I said." });
    expect(runs).toBe(1);
    const [first] = await mira.history.list({ room: "copy" });
    expect(await mira.files("copy").get(first.attachments[0].id)).toMatchObject({ size: 1 });
  });

  test("is its person's alone, and overwrites no room", async () => {
    const { mira, room, story } = await playing();
    await mira.record({ room: lobby, from: bob, text: "hi" });
    await expect(mira.history.branch({ room, at: "greeting", to: lobby })).rejects.toMatchObject({
      code: "conflict",
    });
    await mira.history.branch({ room, at: "greeting", to: "copy" });
    const copy = await mira.stories.get("copy");
    expect(copy).toMatchObject({ branchOf: story.id, player: ann, room: { isolated: true } });
    expect((await mira.hear({ room: copy.room, from: bob, text: "hi" }).outcome).error.code).toBe(
      "not_allowed",
    );
  });

  test("that races with forgetting keeps nothing of the person", async () => {
    const { mira, room, story, store } = await playing();
    const { messageId: at } = await story.hear("xylophone").outcome;
    await Promise.allSettled([
      mira.history.branch({ room, at, to: "copy" }),
      mira.memory.forget({ person: ann.id }),
    ]);
    expect(everything(store)).not.toContain("xylophone");
  });
});

describe("stories", () => {
  test("are listed, named, resumed and deleted", async () => {
    const { mira, story, store, clock } = await playing();
    await story.hear("xylophone").outcome;
    clock.skip(1);
    const second = await mira.beginStory({ name: "Thaw", player: bob });
    await mira.stories.update({ id: story.id, name: "Frost" });

    const later = learner({}, { persona, store }).mira;
    const names = async (query) => (await later.stories.list(query)).map(({ name }) => name);
    expect(await names()).toEqual(["Thaw", "Frost"]);
    expect(await names({ after: second.id })).toEqual(["Frost"]);
    expect(await names({ player: bob.id })).toEqual(["Thaw"]);
    expect(await (await later.stories.get(story.id)).hear("Again.").outcome).toMatchObject({
      status: "replied",
    });
    await later.stories.delete(story.id);
    expect(await names()).toEqual(["Thaw"]);
    expect(everything(store)).not.toMatch(/xylophone|Frost/);
  });

  test("that are only a room with a greeting, as 0.1.0 made them, are listed too", async () => {
    const { mira } = learner({}, { persona });
    const room = { id: "old", kind: "direct", isolated: true };
    await mira.record({ id: "greeting", room, from: { id: "Mira", name: "Mira" }, text: "Boots off." });
    await mira.record({ room, from: ann, text: "Yes." });
    expect(await mira.stories.list()).toMatchObject([{ id: "old", player: ann }]);
  });

  test("tell the model of the player, and of the author's note at its depth", async () => {
    const { mira, story, asked } = await playing(saying("A.", "B.", "C."));
    const player = { name: "Wren", description: "{{user}} fears the sea." };
    const renamed = await mira.stories.update({
      id: story.id,
      player,
      note: { text: "A storm <nears>", depth: 2 },
    });
    for (const text of ["one", "two"]) await renamed.hear(text).outcome;
    expect(promptOf(asked("turn")[1])).toMatch(
      /Wren fears the sea[\s\S]*"Wren".*>one<[\s\S]*note: A storm[\s\S]*A\.[\s\S]*>two</,
    );
    await mira.stories.update({ id: story.id, note: null });
    await renamed.hear("three").outcome;
    expect(promptOf(asked("turn")[2])).not.toContain("storm");
  });

  test("are exported and erased with their player, even one who never spoke", async () => {
    const { mira, story, store } = await playing();
    await mira.stories.update({ id: story.id, player: { description: "plays the xylophone" } });
    expect(JSON.stringify(await mira.memory.export({ person: ann.id }))).toContain("xylophone");
    await mira.memory.forget({ person: ann.id });
    expect(await mira.stories.list()).toEqual([]);
    expect(everything(store)).not.toMatch(/xylophone|Ann/);
  });

  test("of 2,000 turns know their beginning within an 8k context, and keep it to themselves", async () => {
    const told = (request) => textsOf(tagsOf(request, "message").filter(({ id }) => id));
    const { model, clock } = learner({
      turn: () =>
        reply("*She trims the wick and looks out at the grey water for a while.* So it goes, out here."),
      digest: (request) => ({
        ...digest(request),
        episode: { summary: told(request).slice(0, 2).join(" ") },
      }),
    });
    let largest = 0;
    const small = {
      contextTokens: 8_192,
      stream(request) {
        largest = Math.max(largest, estimateRequest(request));
        model.requests.length = 0;
        return model.stream(request);
      },
    };
    const mira = createCharacter({
      persona,
      model: small,
      store: memoryStore(),
      clock,
      background: "manual",
    });
    onTestFinished(() => mira.close());
    const story = await mira.beginStory({ player: ann });
    const opening = ["*I wash ashore clutching a brass astrolabe.*", "My sister is called Isolde."];
    for (let turn = 0; turn < 2_000; turn++) {
      const text = opening[turn] ?? `*I mend net ${turn}.*`;
      await story.hear(text).outcome;
      clock.skip(30_000);
      if (turn % 10 === 0) await mira.runDue();
    }
    const recalled = async (room, text) =>
      promptOf(await mira.preview({ room, from: ann, text }))
        .match(/<memory.*?<\/memory>/gs)
        ?.join() ?? "";
    expect(await recalled(story.room, "How did all this start?")).toContain("astrolabe");
    expect(await recalled(story.room, "Do you recall my sister?")).toContain("Isolde");
    expect(largest).toBeLessThan(8_192);
    for (const room of [annChat, (await mira.beginStory({ player: ann })).room])
      expect(await recalled(room, "My sister? The astrolabe?")).toBe("");
  }, 60_000);
});

describe("a SillyTavern chat", () => {
  const header = {
    user_name: "unused",
    character_name: "unused",
    chat_metadata: { note_prompt: "Rain.", note_depth: 1 },
  };
  const chat = bytesOf(
    header,
    {
      name: "Mira",
      is_user: false,
      send_date: "March 14, 2025 9:00pm",
      mes: "B, edited",
      swipes: ["A", "B"],
      swipe_id: 1,
    },
    {
      name: "Ann",
      is_user: true,
      send_date: "2025-3-14 @21h 01m 00s 12ms",
      mes: "My cat is 猫.",
    },
    { name: "System", is_user: false, is_system: true, mes: "Type /help", extra: { type: "generic" } },
    { name: "Mira", is_user: false, send_date: 1_742_000_000_000, mes: "C", swipes: ["C"], swipe_id: 0 },
  );

  test("is read as messages that `record` takes, once however often it is recorded", async () => {
    const { mira } = learner();
    for (const message of [...readChat(chat), ...readChat(chat)]) await mira.record(message);
    expect(await mira.history.list({ room: "imported" })).toMatchObject([
      { from: { id: mira.id }, text: "B, edited", takes: 2, take: 1, at: new Date(2025, 2, 14, 21) },
      { from: { id: "Ann" }, text: "My cat is 猫.", at: new Date(2025, 2, 14, 21, 1) },
      { text: "C", at: new Date(1_742_000_000_000) },
    ]);
    await expect(mira.record({ room: annChat, from: ann, text: "x", takes: ["y"] })).rejects.toThrow(
      "chosen take",
    );
  });

  test("loses the messages that were hidden from the model, and says so", () => {
    const said = { name: "Ann", is_user: true };
    const withHidden = bytesOf(
      header,
      { ...said, is_system: true, mes: "I am the thief." },
      { ...said, mes: "Hi." },
    );
    expect(readStory(withHidden)).toMatchObject({
      messages: [{ text: "Hi." }],
      warnings: [expect.stringContaining("left out: 1.")],
    });
    expect(readChat(withHidden)).toMatchObject([{ text: "Hi." }]);
  });

  test("becomes a story that is learned, goes on, and is written back whole", async () => {
    const { mira, quiet, texts } = learner({ digest }, { persona });
    const story = await mira.stories.import(readStory(chat), { player: ann.id });
    const written = readStory(writeChat(await mira.stories.export(story.id)));
    expect(written).toEqual(readStory(chat));
    expect(written).toMatchObject({ note: { text: "Rain.", depth: 1 }, player: { name: "Ann" } });
    await quiet();
    expect(await texts({ type: "fact" })).toEqual(["My cat is 猫."]);
    const { messageId: id } = await mira.regenerate({ room: story.room }).outcome;
    expect(textsOf(await mira.history.takes({ room: story.room, id }))).toEqual(["C", "Noted."]);
  });

  test.each([
    ["is empty", new Uint8Array(), /not a SillyTavern chat/],
    ["is cut off", chat.slice(0, -9), /Line 5/],
    ["has a message with no text", bytesOf(header, { name: "Ann" }), /line 2.*mes/],
    ["has too long a message", bytesOf(header, { name: "Ann", mes: "a".repeat(32_001) }), /messages.0.text/],
  ])("that %s is refused, and leaves no story", async (_, bytes, reason) => {
    const { mira } = learner({}, { persona });
    await expect(async () => mira.stories.import(readStory(bytes))).rejects.toThrow(reason);
    expect(await mira.rooms.list()).toEqual([]);
  });
});
