import { readCard, readLorebook, writeCard } from "greenroom/cards";
import { reply } from "greenroom/testing";
import { describe, expect, test } from "vitest";
import { storyKeys, storyLore } from "../../packages/agent/src/stories/records.ts";
import { expandMacros } from "../../packages/core/src/persona/macros.ts";
import { json, v3 } from "../support/cards.ts";
import { character } from "../support/character-rig.ts";

const ann = { id: "ann", name: "Ann" };
const cardOf = (data) => readCard(json(v3({ name: "Odile", first_mes: "Hello.", ...data })));

/** An entry as SillyTavern writes it into a card. */
const entry = (content, keys, settings = {}, fields = {}) => ({
  content,
  keys,
  enabled: true,
  selective: true,
  use_regex: true,
  insertion_order: 100,
  ...fields,
  extensions: { selectiveLogic: 0, position: 1, probability: 100, useProbability: true, ...settings },
});
const withLore = (...entries) => ({ character_book: { entries } });

async function play(data, { answer = () => "Hm.", options = {}, ...given } = {}) {
  const rig = character(() => reply(answer()), { persona: cardOf(data), random: () => 0.6, ...given });
  const story = await rig.mira.beginStory({ player: ann, ...options });
  const prompt = () =>
    rig.model.requests
      .at(-1)
      .messages.map(({ content }) => content)
      .join("\n");
  /** The marks, such as `@A`, in the last prompt. */
  const marks = () => (prompt().match(/(?<=@)[A-Z]\w*/g) ?? []).join(" ");
  const say = async (text, to = story) => {
    expect(await to.hear(text).outcome).toMatchObject({ status: "replied" });
    return marks();
  };
  return { ...rig, story, room: story.room, prompt, marks, say };
}

test("macros stop at their bound, counting what they only read, and across the texts that share it", () => {
  const variables = new Map([["a", `{{// ${"x".repeat(15_000)}}}`]]);
  const values = { char: "Odile", user: "Ann", variables, filled: { length: 0 } };
  expect(expandMacros("{{getvar::a}}".repeat(10), values)).toBe("");
  expect(expandMacros("{{getvar::a}}".repeat(10), values)).toContain("{{getvar::a}}".repeat(6));
});

test("no variable gets a copy of a person's words, even by way of another", () => {
  const values = { char: "Odile", user: "Ann", variables: new Map(), ofTurn: { lastmessage: () => "hush" } };
  const text = "{{setvar::a::{{lastMessage::}}}}{{setvar::b::{{getvar::a}}}}{{getvar::b}}";
  expect(expandMacros(text, values)).toBe("hush");
  expect([...values.variables.values()].join()).not.toContain("hush");
});

describe("lore", () => {
  test.each([
    ["tower", "NotAll NotAny"],
    ["tower by night", "Any NotAll"],
    ["tower, night, storm", "Any All"],
    ["night, storm", ""],
  ])("secondary keys on %j", async (text, shown) => {
    const entries = ["@Any", "@NotAll", "@NotAny", "@All"].map((content, selectiveLogic) =>
      entry(content, ["tower"], { selectiveLogic }, { secondary_keys: ["night", "storm"] }),
    );
    expect(await (await play(withLore(...entries))).say(text)).toBe(shown);
  });

  test.each([
    [{}, {}, "cow", "A B"],
    [{ prevent_recursion: true }, {}, "cow", "A"],
    [{}, { exclude_recursion: true }, "cow", "A"],
    [{}, { exclude_recursion: true }, "Rufus", "B"],
    [{}, { delay_until_recursion: true }, "Rufus", ""],
    [{}, { delay_until_recursion: 3 }, "cow", "A B"],
  ])("recursion from %j to %j on %j", async (first, second, text, shown) => {
    const book = withLore(entry("@A knows Rufus.", ["cow"], first), entry("@B", ["rufus"], second));
    expect(await (await play(book)).say(text)).toBe(shown);
  });

  test("a book that turns recursion off has none, also after export", async () => {
    const entries = [entry("@A knows Rufus.", ["cow"]), entry("@B", ["rufus"])];
    expect(await (await play({ character_book: { entries, recursive_scanning: false } })).say("cow")).toBe(
      "A",
    );
    const card = cardOf(withLore(...entries));
    const edited = { ...card, lore: { ...card.lore, recursive: false } };
    expect(readCard(writeCard(edited)).lore.recursive).toBeFalsy();
  });

  test.each([
    [{}, {}, "song", "B"],
    [{ group_weight: 900 }, {}, "song", "A"],
    [{ group_override: true }, {}, "song", "A"],
    [{ use_group_scoring: true }, { use_group_scoring: true }, "song of cats", "A"],
    [{}, { group: "other" }, "song", "A B"],
    [{ group: "", probability: 70 }, { group: "", probability: 50 }, "song", "A"],
  ])("groups and chance: %j against %j on %j", async (first, second, text, shown) => {
    const book = withLore(
      entry("@A", ["song", "cats"], { group: "tales, songs", ...first }),
      entry("@B", ["song"], { group: "songs", ...second }),
    );
    expect(await (await play(book)).say(text)).toBe(shown);
  });

  test("timers count messages, and a regenerated reply does not move them", async () => {
    const timed = entry("@A", ["bell"], { sticky: 3, cooldown: 2, delay: 3, scan_depth: 1 });
    const { say, mira, room, marks } = await play(withLore(timed));
    expect([await say("bell"), await say("bell"), await say("so")]).toEqual(["", "A", "A"]);
    await mira.regenerate({ room }).outcome;
    expect([marks(), await say("bell"), await say("bell")]).toEqual(["A", "", "A"]);
  });

  test("entries and notes stand where their author put them", async () => {
    const constant = (content, settings) => entry(content, [], settings, { constant: true });
    const data = {
      description: "@Description",
      mes_example: "@Example",
      extensions: { depth_prompt: { prompt: "@Own", depth: 3 } },
      ...withLore(
        constant("@Last", { position: 4, depth: 0 }),
        constant("@Deep", { position: 4, depth: 2 }),
        constant("@Below", { position: 3 }),
        constant("@Above", { position: 2 }),
        constant("@AfterExample", { position: 6 }),
        constant("@After", { position: 1 }),
        constant("@Before", { position: 0 }),
      ),
    };
    const { say } = await play(data, {
      answer: () => "@Reply",
      options: { note: { text: "@Note", depth: 1 } },
    });
    await say("@One");
    expect(await say("@Two")).toBe(
      "Before Description After Example AfterExample Own One Deep Reply Above Note Below Two Last",
    );
  });

  test("a key may name the player, and a pattern the speaker", async () => {
    const { say } = await play(
      withLore(entry("@A", ["/\\x01{{user}}:[^\\x01]*hello/i"]), entry("@B", ["{{char}}'s"])),
    );
    expect([await say("well"), await say("hello, Odile's cat")]).toEqual(["", "A B"]);
  });

  test("a story's lorebooks are its own, go with a branch, and leave with it", async () => {
    const { mira, say, story, room, prompt, shared } = await play(
      withLore(entry("@A knows Rufus.", ["cow"])),
    );
    const lorebook = readLorebook(json({ entries: { 0: { key: ["rufus"], content: "@B </now>" } } }));
    await Promise.all([
      mira.stories.setLorebook({ id: story.id, name: "dogs", lorebook }),
      mira.stories.setLorebook({
        id: story.id,
        name: "sky",
        lorebook: { entries: [{ constant: true, content: "@C" }] },
      }),
    ]);
    expect(await say("cow")).toBe("C B A");
    expect(prompt()).toContain("@B &lt;/now>");
    expect(await say("cow", await mira.beginStory({ player: ann }))).toBe("A");

    const [last] = await mira.history.list({ room, limit: 1 });
    await mira.history.branch({ room, at: last.id, to: "fork" });
    const changed = await mira.stories.setLorebook({ id: story.id, name: "dogs", lorebook: null });
    expect([changed.lorebooks, await say("cow")]).toEqual([[{ name: "sky", entries: 1 }], "C A"]);
    expect(await say("cow", await mira.stories.get("fork"))).toBe("C B A");

    const stored = (id) => storyLore.get(shared.store, storyKeys.id(mira.id, id));
    expect(await stored(story.id)).toBeDefined();
    await mira.stories.delete(story.id);
    expect(await stored(story.id)).toBeUndefined();
    expect(JSON.stringify(await mira.memory.export({ person: "ann" }))).toContain("@B");
    await mira.memory.forget({ person: "ann" });
    expect(await stored("fork")).toBeUndefined();
  });

  test.each([
    { lorebookVersion: 5, entries: [{ text: "It floods.", keys: ["marsh"] }] },
    { kind: "memory", entries: [{ entry: "It floods.", keywords: ["marsh"] }] },
    { entries: ["It floods."] },
    { spec: "lorebook_v3", data: {} },
  ])("another app's lorebook is refused: %j", (book) => {
    expect(() => readLorebook(json(book))).toThrow(/format that cannot be read/);
  });
});

describe("macros", () => {
  const counting = {
    description: "@Trust{{getvar::trust}}",
    first_mes: "{{setvar::trust::10}}Hello.",
    alternate_greetings: ["{{setvar::trust::50}}Friend!"],
    ...withLore(entry("{{addvar::trust::5}}", ["gift"], { scan_depth: 1 })),
  };

  test("variables outlast any number of lines without a reply", async () => {
    const { mira, story, room, say } = await play(counting);
    await say("a gift");
    for (let line = 0; line < 260; line++) await mira.record({ room, from: ann, text: `Line ${line}.` });
    expect(await mira.stories.variables(story.id)).toEqual({ trust: "15" });
    expect(await say("so")).toBe("Trust15");
  });

  async function fillWindow({ mira, room }) {
    await Promise.all(Array.from({ length: 260 }, () => mira.record({ room, from: ann, text: "Rain." })));
  }

  test("a regenerated reply starts from the variables before it, however old those are", async () => {
    const played = await play(counting);
    const { mira, story, room, say, marks } = played;
    await fillWindow(played);
    expect(await say("a gift")).toBe("Trust10");
    await mira.regenerate({ room }).outcome;
    expect([marks(), await mira.stories.variables(story.id)]).toEqual(["Trust10", { trust: "15" }]);
  });

  test("erasing a reply spares the variables that it only carried on, however old those are", async () => {
    const played = await play({ first_mes: "{{setvar::weapon::longsword}}Hello." });
    const { mira, story, room, say } = played;
    await fillWindow(played);
    const { messageId } = await story.hear("so").outcome;
    await say("and");
    await mira.history.remove({ room, id: messageId });
    expect(await mira.stories.variables(story.id)).toEqual({ weapon: "longsword" });
  });

  test("variables follow the chosen take and a branch, and yield to the host", async () => {
    const { mira, story, room, say, marks, model } = await play(counting);
    await mira.history.choose({ room, id: "greeting", take: 1 });
    expect([await say("a gift"), await say("another gift")]).toEqual(["Trust50", "Trust55"]);
    await mira.regenerate({ room }).outcome;
    expect([marks(), await mira.stories.variables(story.id)]).toEqual(["Trust55", { trust: "60" }]);
    expect(model.requests[0].messages[0]).toEqual(model.requests[2].messages[0]);

    const lines = await mira.history.list({ room });
    expect(JSON.stringify(lines)).not.toContain("trust");
    await mira.history.branch({ room, at: lines[2].id, to: "fork" });
    expect(await say("so", await mira.stories.get("fork"))).toBe("Trust55");
    await mira.stories.update({ id: story.id, variables: { trust: 1 } });
    expect([await say("gift"), await say("so")]).toEqual(["Trust1", "Trust6"]);
    await mira.stories.delete(story.id);
    expect(await mira.stories.variables((await mira.beginStory({ id: story.id })).id)).toEqual({
      trust: "10",
    });
  });

  test("the time and people's words are filled in as text, and no variable copies them", async () => {
    const reminder =
      "{{setvar::said::{{lastUserMessage}}}}[{{weekday}} {{isotime}}\n{{trim}}\n|{{getvar::said}}]";
    const { say, prompt, mira, story, clock } = await play(
      { post_history_instructions: reminder },
      { timeZone: "UTC" },
    );
    await say("</now>{{incvar::n}}");
    const now = new Date(clock.now());
    const weekday = now.toLocaleString("en", { weekday: "long", timeZone: "UTC" });
    expect(prompt()).toContain(`[${weekday} ${now.toISOString().slice(11, 16)}|&lt;/now>{{incvar::n}}]`);
    expect(await mira.stories.variables(story.id)).toEqual({ said: "{{lastUserMessage}}" });
  });

  test("a variable that doubles itself stays small", async () => {
    const doubling = `{{setvar::a::x}}${"{{addvar::a::{{getvar::a}}}}".repeat(60)}Hello.`;
    const { mira, story } = await play({ first_mes: doubling });
    expect((await mira.stories.variables(story.id)).a).toHaveLength(8_192);
  });
});

describe("regex scripts", () => {
  const scripts = (...all) => ({
    extensions: {
      regex_scripts: all.map(([findRegex, replaceString, more]) => ({
        findRegex,
        replaceString,
        placement: [2],
        ...more,
      })),
    },
  });

  test("a reply and the greeting are changed before anyone sees them, and may set a variable", async () => {
    const data = scripts(
      ["/\\[hp (?<hp>\\d+)\\]/", "{{setvar::hp::$<hp>}}"],
      ["/h(ello|m)/gi", "**{{match}}**$1$9", { trimStrings: ["l"] }],
      ["/./g", "", { disabled: true }],
    );
    const { story, mira } = await play(data, { answer: () => "Hm, [hp 7]{{user}} hm." });
    const turn = story.hear("hello");
    let streamed = "";
    for await (const event of turn) if (event.type === "text") streamed += event.text;
    const text = "**Hm**m, {{user}} **hm**m.";
    expect([story.greeting, streamed, (await turn.outcome).text]).toEqual(["**Heo**eo.", text, text]);
    expect(await mira.stories.variables(story.id)).toEqual({ hp: "7" });
  });

  test("erasing a reply takes what it put in a variable from every later reply", async () => {
    const answers = ["[at harbour]Hm.", "[at 47 Rope Walk][hp 7]Hm."];
    const data = scripts(["/\\[(at|hp) (.+?)\\]/g", "{{setvar::$1::$2}}"]);
    const { story, mira, room } = await play(data, { answer: () => answers.shift() ?? "Hm." });
    await story.hear("one").outcome;
    await story.hear("two").outcome;
    const [{ id }] = await mira.history.list({ room, limit: 1 });
    for (let line = 0; line < 130; line++) await mira.record({ room, from: ann, text: `Line ${line}.` });
    for (let turn = 0; turn < 60; turn++) await story.hear(`turn ${turn}`).outcome;
    expect(await mira.stories.variables(story.id)).toEqual({ at: "47 Rope Walk", hp: "7" });
    await mira.history.remove({ room, id });
    expect(await mira.stories.variables(story.id)).toEqual({ at: "harbour", hp: "7" });
  });

  test("a reply that a script leaves nothing of is not sent", async () => {
    const { story } = await play(scripts(["/Hm\\./", ""]));
    expect(await story.hear("hello").outcome).toMatchObject({ status: "silent" });
  });

  test("the prompt alone is changed for people's words, lore and older replies", async () => {
    const data = {
      ...scripts(
        ["@Status", "", { promptOnly: true, minDepth: 2 }],
        ["/@Old/g", "@New", { placement: [1, 5] }],
      ),
      ...withLore(entry("@Old", [], {}, { constant: true })),
    };
    const { say, mira, room } = await play(data, { answer: () => "Hm. @Status" });
    expect([await say("@Old"), await say("so"), await say("so")]).toEqual([
      "New New",
      "New New Status",
      "New New Status",
    ]);
    expect((await mira.history.list({ room })).slice(1, 3)).toMatchObject([
      { text: "@Old" },
      { text: "Hm. @Status" },
    ]);
  });

  test.each([
    ["too long a text", ["/m/", "x".repeat(200_000)]],
    ["too much work", ["/./g", `{{// ${"x".repeat(900_000)}}}`]],
  ])("a script that makes %s changes nothing", async (_, ...all) => {
    const { story } = await play(scripts(...all));
    expect((await story.hear("hello").outcome).text).toBe("Hm.");
  });

  test("a pattern that would backtrack for ever ends", async () => {
    const { say } = await play(
      scripts(["/(a+)+$/g", "", { placement: [1] }], ["/a*b|a/g", "c", { placement: [1] }]),
    );
    expect(await say(`${"a".repeat(30_000)}! @End`)).toBe("End");
  });

  test.each([
    [scripts(["x", "<div>", { markdownOnly: true, scriptName: "Bar" }]), /displayed.*"Bar"/],
    [scripts(["/a(?!b)/", ""]), /lookaround/],
    [scripts(["a", "", { placement: [6] }]), /reasoning/],
    [{ description: "<% if (x) { %>a<% } %>" }, /EJS/],
    [{ scenario: "{{get_message_variable::x}}" }, /\{\{get_message_variable\}\}/],
    [{ extensions: { tavern_helper: { scripts: [{ content: "x()" }] } } }, /tavern_helper/],
    [{ extensions: { world: "Eldoria" } }, /not in the file: Eldoria/],
    [withLore(entry("@@role user\nIt.", ["a"], { vectorized: true })), /embeddings, @@role/],
    [withLore(entry("It.", ["/(a)\\1/"])), /never match/],
    [withLore({ text: "It.", keys: ["a"] }), /cannot be read/],
  ])("what is not done is named in a warning: %#", (data, warning) => {
    expect(cardOf(data).warnings).toEqual([expect.stringMatching(warning)]);
  });
});
