import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../base/limits.ts";
import { FENCE, frame, HEADER, parse, SILENT, said, textOf, typesOf } from "./parser.fixture.ts";
import { createTagParser } from "./parser.ts";

describe("the header", () => {
  test("comes out as a decision, before cues and text", () => {
    expect(parse(`\n ${HEADER}\n<say emotion="joy" gesture="比心">Hi</say>\n`)).toEqual([
      {
        type: "decision",
        decision: { action: "reply", targets: [7], reasons: ["direct_question"], length: "brief" },
      },
      { type: "cue", emotion: "happy", gesture: "heart" },
      { type: "text", text: "Hi" },
    ]);
  });

  test.each([
    ['mind="a > b, it\'s <so>"', "a > b, it's <so>"],
    ["MIND = 'say \"hi\" />'", 'say "hi" />'],
    ['mind="she said "go > stay" twice"', 'she said "go > stay" twice'],
    ["mind=it's,", "it's"],
    ['mind="a 5" nail"', 'a 5" nail'],
    ['mind="&lt;3 &amp;lt; a&b"', "<3 &lt; a&b"],
  ])("reads %s", (attribute, mind) => {
    const events = parse(
      `<Decision ${attribute} action=reply targets=7, 8 reasons='can_add_value' length=long / >Hi`,
    );
    expect(events[0].decision).toMatchObject({ mind, targets: [7, 8], length: "long" });
    expect(textOf(events)).toBe("Hi");
  });

  test.each([
    "",
    "Hi",
    "<say>Hi</say>",
    `I could write ${HEADER} and greet her`,
    `Sure!\n${SILENT} But no.`,
    `Either\n${HEADER}Hi\n${SILENT}`,
    `She wants a greeting.\n${HEADER}`,
    `<say>Hi</say>${HEADER}Hi`,
    `<think>${HEADER}Hi</think>`,
    '<decision action="reply" mind="never closed/><say>Hi</say>',
    HEADER.slice(0, -2),
    `<decision mind="${"x".repeat(LIMITS.headerLength)}"/>Hi`,
  ])("is missing in case %#", (input) => {
    expect(typesOf(parse(input))).toEqual(["parse_error"]);
  });

  test.each([
    `Sure! ${HEADER}Hi`,
    `Sure!<think>plan</think>${HEADER}Hi`,
    `<say>Hi</say>${HEADER}`,
    '<reply to="7"/>Hi',
    "<reply 7/>\nHi",
    '<respond to="7">Hi</respond>',
    '<Reply to="7">Hi</Reply>',
    '{"action":"reply","targets":[7],"text":"Hi"}',
  ])("is found in %j", (input) => {
    const events = parse(input);
    expect(events[0].decision).toMatchObject({ action: "reply", targets: [7] });
    expect(events.slice(1)).toEqual([{ type: "text", text: "Hi" }]);
  });

  test("that is illegal lists the legal values and ends the answer", () => {
    expect(parse(`${HEADER.replace("7", "9")}Hi`)).toEqual([
      { type: "error", status: "illegal_action", problem: 'targets cannot be "9". Legal values: 7, 8.' },
    ]);
  });

  test.each([SILENT, '<decision action="recall" query="tea"/>'])("C12 %s ends the answer", (header) => {
    expect(typesOf(parse(`${header}<say>Hi</say><emoji id="x"/><tool_call>`))).toEqual(["decision"]);
  });

  test("is ignored when repeated, and without a frame", () => {
    expect(said(`Hi${SILENT}</decision>`)).toBe("Hi");
    expect(parse(`${SILENT}Hi`, {})).toEqual([{ type: "text", text: "Hi" }]);
  });

  test.each(["", " \n", "<say> </say>", "<think>hm</think><status>calm</status>", "<mood>calm</mood>"])(
    "C12 followed by %j is a parse error",
    (body) => {
      for (const events of [parse(HEADER + body), parse(body, {}), parse(body)]) {
        expect(typesOf(events).at(-1)).toBe("parse_error");
        expect(textOf(events)).toBe("");
      }
    },
  );
});

describe("speech", () => {
  test.each([
    ["<say> One </say>\n\n<say>\nTwo\n\n- a\n  - b </say> Three ", "One\nTwo\n\n- a\n  - b\nThree"],
    ["<say>One<say>Two</say></say><say></say>", "One\nTwo"],
    ['<say emotion="sad" loud>One</say><say emotion="shy">Two', "One\nTwo"],
    ["<say>Hi</sa", "Hi"],
    ["<say>Hi</say>\n<memory>Ann owes money</memory>", "Hi"],
    ['Hi <say emotion="hap', "Hi"],
    ["a\ud83d <say>\udc22b\ud83d", "a\ufffd\n\ufffdb\ufffd"],
  ])("%j says %j", (body, text) => {
    expect(said(body)).toBe(text);
  });

  test.each([
    "a<b and c>d, I <3 you, i<n",
    "<div>x</div> <sayonara> <thinker> Promise<void> &lt; <",
    "f <| x |> g",
    "[1] [调用方法] [调用 API 的方法](https://example.com) [tool",
    "abc🐢👩‍🚀",
    "Add #include <memory> at the top, then git commit -m <message> now",
    "Promise<Result>, Vec<Event>, Array<Promise<string>>, List<Thought> and std::function<void()>",
    "if (a <result && b <reply 7) x<fun",
    "Models write <think> tags, and end with a tag. A <tool_call> too.",
    "It is between <think> and </think>, or 用<think>标签",
    "<Response>\n<Say>Hello</Say>\n</Response>",
    "Use <wait/> or <promise> or <emoji> here, and <s>not</s> this",
    "He pours.\n<status>\nTime: dusk\n</status>",
    "<status>200</status> means OK",
  ])("%j is text", (text) => {
    expect(said(`<say>${text}</say>`)).toBe(text);
    expect(said(text)).toBe(text);
  });

  test("a story's tags are all its own", () => {
    for (const text of ["<status>Gold: 12</status>", "She nods.\n<mood>calm</mood>\n<report>None</report>"])
      expect(parse(text, { prose: true })).toEqual([{ type: "text", text }]);
  });

  test("a cue needs an emotion or a gesture, and text to go with", () => {
    const body =
      '<say>a</say><say emotion="odd" gesture="odd">b</say><say emotion="sad"></say><say gesture=pray>c';
    expect(parse(body, {})).toEqual([
      { type: "text", text: "a" },
      { type: "cue", emotion: "normal" },
      { type: "text", text: "\nb" },
      { type: "cue", emotion: "normal", gesture: "pray" },
      { type: "text", text: "\nc" },
    ]);
  });

  test.each([
    [{ frame }, HEADER],
    [{}, "<say>"],
    [{ eager: true }, ""],
  ])("each delta is released at once with %j", (options, opening) => {
    const texts = [];
    const parser = createTagParser({ ...options, onEvent: (event) => event.text && texts.push(event.text) });
    parser.push(opening);
    for (const [index, delta] of ["one ", "a<b ", "`x` ", "[1] "].entries()) {
      parser.push(delta);
      expect(texts).toHaveLength(index + 1);
    }
    expect(texts).toEqual(["one", " a<b", " `x`", " [1]"]);
  });

  test.each([0, 1, 3, 5, 6])("C15 is cut between graphemes with %i units left for an emoji", (room) => {
    const start = "x".repeat(LIMITS.replyLength - room);
    const events = parse(`${HEADER}${start}👩‍🚀👍🏽 more`);
    expect(typesOf(events)).toEqual(["decision", "text", "truncated"]);
    expect(textOf(events).slice(start.length)).toBe(room >= 5 ? "👩‍🚀" : "");
  });

  test("may reach the limit exactly", () => {
    const text = "x".repeat(LIMITS.replyLength);
    expect(parse(`${text}${" ".repeat(500)}`, { eager: true })).toEqual([{ type: "text", text }]);
  });
});

describe("stickers and notes", () => {
  test("one sticker is enough for a reply, and a second is discarded", () => {
    expect(parse(`${HEADER}<emoji emotion="happy"/><emoji id="cat"/>`).slice(1)).toEqual([
      { type: "sticker", sticker: "happy" },
      { type: "discarded", what: "emoji" },
    ]);
  });

  test("a sticker needs the capability", () => {
    const options = { frame: { ...frame, capabilities: {} } };
    expect(typesOf(parse(`${HEADER}Hi<emoji id="cat"/>`, options))).toEqual([
      "decision",
      "text",
      "discarded",
    ]);
    expect(typesOf(parse(`${HEADER}<emoji id="cat"/>`, options)).at(-1)).toBe("parse_error");
  });

  test("reply tags are reported with their attributes, unless they are not accepted", () => {
    const good = '<mood favor="+1" energy="x"/><promise at="2027-03-01 09:30" what="call"/>';
    const bad = '<mood favor=""/><promise at="tomorrow" what="call"/><promise at="2027-03-01 09:30"/>';
    expect(parse(`${HEADER}Hi${good}${bad}`).slice(2)).toEqual([
      { type: "tag", name: "mood", attributes: { favor: "+1", energy: "x" } },
      { type: "tag", name: "promise", attributes: { at: "2027-03-01 09:30", what: "call" } },
      ...["mood", "promise", "promise"].map((what) => ({ type: "discarded", what })),
    ]);
  });
});

describe("properties", () => {
  const fragments = [
    ...[HEADER, SILENT, "<say>", '<say emotion="sad">', "</say>", "<think>", "</think>", "<emoji id=a/>"],
    ...["<mood favor=1/>", "<tool_call>", "</tool_call>", "<|", "|>", "im_start", "assistant", "<|im_end|>"],
    ...[
      "<｜DSML｜",
      "</｜DSML｜",
      "[调用 a",
      "[THINK]",
      "[/THINK]",
      "<say ",
      "</",
      "<now",
      "say",
      FENCE,
      "🐢",
      "  ",
    ],
    ...[
      '<reply to="7"/>',
      "<silent/>",
      "</reply>",
      "<status>",
      "</status>",
      "<now>",
      "</now>",
      "<s>",
      "</s>",
    ],
    ...[
      '<decision action="recall" query="a"/>',
      '{"name":"recall","arguments":{"query":"a"}}',
      "<answer>",
      "◁",
    ],
    ..."<>/=\"'`[]( \n\ta好\ud83d",
    "\udc22",
  ];
  const soup = fc.array(fc.constantFrom(...fragments), { maxLength: 24, size: "max" });
  const callables = { workers: [], tools: [] };
  const opening = fc.constantFrom("", HEADER, SILENT, `${FENCE}\n${HEADER}`);
  const modes = fc.constantFrom(
    { frame },
    {},
    { eager: true },
    { frame, callables },
    { frame, callables, header: false, eager: true },
  );

  test("any input gives the same well-ordered events at every cut", async () => {
    const property = fc.property(opening, soup, modes, (start, parts, options) => {
      const events = parse(start + parts.join(""), options);
      const types = events.map(({ type }) => type);
      expect(textOf(events)).toBe(textOf(events).trim());
      expect(types.slice(0, -1)).not.toContain("error");
      expect(types.some((type) => type !== "discarded" && type !== "cue")).toBe(true);
      if (options.frame && types.includes("text")) expect(types[0]).toBe("decision");
      if (events.some(({ decision }) => decision?.action === "silent")) expect(types.at(-1)).toBe("decision");
    });
    await fc.assert(property, { seed: 2, numRuns: 500 });
  });

  test("hidden blocks stay hidden among any plain text", async () => {
    const plain = fc.string({ unit: fc.constantFrom(..."ab <>/\"'=[]\n好🐢") });
    const block = fc
      .constantFrom("think", "tool_use", "message id=1")
      .map((tag) => `<${tag}>SECRET</${tag.split(" ")[0]}>`);
    const property = fc.property(fc.array(fc.tuple(plain, block), { maxLength: 4 }), (pairs) => {
      const spoken = pairs.map(([text]) => text).join("");
      expect(said(`<say>${pairs.flat().join("")}</say>`)).toBe(spoken.trim());
    });
    await fc.assert(property, { seed: 3, numRuns: 100 });
  });
});

test("`push` and `end` can be passed as callbacks", () => {
  const events = [];
  const { push, end } = createTagParser({ onEvent: (event) => events.push(event) });
  ["Fog ", "again."].forEach(push);
  end();
  expect(textOf(events)).toBe("Fog again.");
});
