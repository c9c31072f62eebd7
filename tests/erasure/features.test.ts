// Erasure where it meets files, tools, edits and promises. Each test checks what must go and what must stay.
import { defineTool, memoryStore } from "greenroom";
import { callTool, reply } from "greenroom/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { ann, annChat, bob, learner, lobby } from "../support/memory-rig.ts";

const lookUp = defineTool({
  name: "look_up",
  description: "Looks something up.",
  input: z.object({ result: z.string(), card: z.string().optional() }),
  mutatesData: false,
  run({ result, card }, { display }) {
    if (card) display({ card });
    return atob(result);
  },
});
/** The result is encoded, so that it is in no call's arguments. */
const finds = (result, card) => callTool("look_up", { result: btoa(result), card });

function open(options = {}) {
  const store = memoryStore();
  const rig = learner({}, { store, learning: false, tools: [lookUp], ...options });
  return {
    ...rig,
    holds: (word) => JSON.stringify(store.snapshot()).includes(word),
    replies: async (room) =>
      (await rig.mira.history.list({ room })).flatMap(({ from, text }) => (from?.id === "Mira" ? text : [])),
    async talk(message, ...steps) {
      const script = steps.map((step) => (step.type ? step : reply(step)));
      rig.answers.turn = () => script.shift();
      const outcome = await rig.mira.hear({ room: lobby, ...message }, { respond: "always" }).outcome;
      expect(outcome.status).toBe("replied");
      return outcome;
    },
    attach: async (room, text) => [
      await rig.mira.files(room).save({ name: "a.txt", mediaType: "text/plain", bytes: Buffer.from(text) }),
    ],
  };
}

const LETTER = [
  "Dear patient, the weather delayed our post. Your passport number is zq4471kx.",
  "The diagnosis is sarcoidosis. Please take forty milligrams of prednisone with breakfast until further notice.",
].join("\n");

describe.each([
  ["a message is removed", (mira) => mira.history.remove({ room: lobby, id: "m1" })],
  ["its sender is forgotten", (mira) => mira.memory.forget({ person: ann.id })],
])("when %s", (_, erase) => {
  test("quotes of its file go, and replies that share a word with the file stay", async () => {
    const { mira, talk, attach, replies, holds } = open();
    await talk(
      { id: "m1", from: ann, text: "here", attachments: await attach(lobby, LETTER) },
      "Sarcoidosis.",
    );
    await talk({ from: bob, text: "what is the diagnosis?" }, "The diagnosis is sarcoidosis.");
    await talk({ from: bob, text: "and the dose?" }, "Forty milligrams of prednisone.");
    await talk({ from: bob, text: "any id?" }, "Only zq4471kx.");
    await talk({ from: bob, text: "plans?" }, "Breakfast with Ann, if the weather holds.");
    await erase(mira);
    expect(await replies(lobby)).toEqual(["Breakfast with Ann, if the weather holds."]);
    expect(["arcoidosis", "prednisone", "zq4471kx"].filter(holds)).toEqual([]);
  });

  test("retellings of its tool's result go, and the same result that another person asked for stays", async () => {
    const { mira, talk, replies, holds } = open();
    const hours = "The depot opens Monday to Friday.";
    await talk(
      { id: "m1", from: ann, text: "my parcel?" },
      finds(`Ship to 14 Quill Road. ${hours}`),
      "Quill Road.",
    );
    await talk({ from: bob, text: "where?" }, "It will ship to 14 Quill Road.");
    await talk({ from: bob, text: "well?" }, "Finished, and nothing was changed.");
    await talk({ from: bob, text: "hours?" }, finds(hours), hours);
    await erase(mira);
    expect([await replies(lobby), holds("Quill")]).toEqual([
      ["Finished, and nothing was changed.", hours],
      false,
    ]);
    expect(holds(`Result: ${hours}`), "Bob's report").toBe(true);
  });

  test("its tool's result is followed from one retelling to the next, and into another's call", async () => {
    const { mira, talk, holds } = open({ window: { messages: 8 } });
    await talk({ id: "m1", from: ann, text: "my parcel?" }, finds("The door code is zq4471kx."), "Sent.");
    for (let round = 0; round < 20; round++) {
      await talk({ from: bob, text: "the code?" }, "It is zq4471kx.");
      await talk({ from: bob, text: "thanks" }, "Any time.");
    }
    await talk({ from: bob, text: "use it" }, finds("ok", "zq4471kx"), "Done.");
    await erase(mira);
    expect(holds("zq4471kx")).toBe(false);
  });

  test("what another person had looked up before stays theirs, though its file has it too", async () => {
    const { mira, talk, attach, replies, holds } = open();
    await talk({ from: bob, text: "any cards?" }, finds("We stock the RTX4070."), "One.");
    await talk(
      { id: "m1", from: ann, text: "my list", attachments: await attach(lobby, "A fan, an RTX4070") },
      "Ok.",
    );
    for (let line = 0; line < 10; line++) await mira.record({ room: lobby, from: bob, text: "hm" });
    await talk({ from: bob, text: "order it" }, finds("Order placed.", "RTX4070"), "The RTX4070 is yours.");
    await erase(mira);
    expect([(await replies(lobby)).at(-1), holds("Order placed.")]).toEqual(["The RTX4070 is yours.", true]);
  });

  test("a reply goes with a card that has its words, whoever the card was for", async () => {
    const { mira, talk, replies, holds } = open();
    await talk(
      { id: "m1", from: ann, text: "My passport is zq4471kx" },
      finds("ok", "zq4471kx"),
      "See this.",
    );
    await talk({ from: bob, text: "book it for her" }, finds("ok", "Ann, passport zq4471kx"), "And this.");
    await talk({ from: bob, text: "and my own?" }, finds("ok", "a window seat"), "Here is yours.");
    await erase(mira);
    expect([await replies(lobby), holds("zq4471kx")]).toEqual([["Here is yours."], false]);
  });

  test("repeats of the words that it had before an edit go, and not until then", async () => {
    const { mira, talk, answers, replies, holds } = open();
    await mira.record({ id: "m1", room: lobby, from: ann, text: "My passport number is zq4471kx." });
    await talk({ from: bob, text: "hello" }, "Hello, Bob.");
    await talk({ from: bob, text: "what did she say?" }, "Ann's passport number is zq4471kx.");
    for (const text of ["never mind", "nothing"]) await mira.history.edit({ room: lobby, id: "m1", text });
    expect(await replies(lobby)).toHaveLength(2);
    expect((await mira.history.list({ room: lobby })).at(-1)).not.toHaveProperty("repeats");
    answers.turn = () => reply("Her number? zq4471kx.");
    await mira.regenerate({ room: lobby }).outcome;
    await talk({ from: bob, text: "once more?" }, "It is zq4471kx.");
    await erase(mira);
    expect([await replies(lobby), holds("zq4471kx")]).toEqual([["Hello, Bob."], false]);
  });

  test("another person's promise goes if it quotes the message, and not for one everyday word", async () => {
    const { mira, talk, attach } = open({ initiative: { promises: true } });
    const [text, attachments] = ["I must check my mail, on gate 47119053", await attach(lobby, LETTER)];
    await mira.record({ id: "m1", room: lobby, from: ann, text, attachments });
    const whats = [
      "Remind Bob to check his insulin",
      "Remind Ann of her mail and insulin",
      "Insulin, at 47119053",
      "Ask about the gate",
      "Insulin, for zq4471kx",
    ];
    const tags = whats.map((what) => `<promise at="2099-01-01 09:00" what="${what}"/>`);
    await talk({ from: bob, text: "remind me of my insulin" }, `Will do. ${tags.join("")}`);
    expect(await mira.promises.list({ room: lobby })).toHaveLength(5);
    await erase(mira);
    expect(await mira.promises.list({ room: lobby })).toMatchObject([{ what: whats[0] }]);
  });
});

test("a branch loses its copy of a quote, though it never read its copy of the file", async () => {
  const { mira, talk, attach, replies, holds } = open();
  const message = {
    id: "m1",
    room: annChat,
    from: ann,
    text: "read",
    attachments: await attach(annChat, LETTER),
  };
  const { messageId } = await talk(message, "The diagnosis is sarcoidosis.");
  await mira.history.branch({ room: annChat, at: messageId, to: "what-if" });
  await mira.history.remove({ room: annChat, id: "m1" });
  expect([await replies("what-if"), holds("sarcoidosis")]).toEqual([[], false]);
});

test("an export names the files of a person's messages", async () => {
  const { mira, attach } = open();
  const files = await attach(lobby, LETTER);
  await mira.record({ room: lobby, from: ann, text: "", attachments: files });
  expect((await mira.memory.export({ person: ann.id })).messages).toMatchObject([
    { roomId: lobby.id, files },
  ]);
});
