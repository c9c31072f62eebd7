import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../base/limits.ts";
import { createTagParser } from "./parser.ts";

const frame = {
  turnId: "t1",
  roomKind: "group",
  disposition: "deliberate",
  selectable: [7, 8],
  watermark: 8,
  actions: ["reply", "silent", "recall"],
  capabilities: { stickers: true },
};
const HEADER = '<decision action="reply" targets="7" reasons="direct_question" length="brief"/>';
const SILENT = '<decision action="silent" reasons="not_addressed"/>';
const FENCE = "```";

/** The events, with adjacent texts merged. */
function run(chunks, options) {
  const events = [];
  const onEvent = (event) => {
    if (event.type === "text" && (event.text === "" || !event.text.isWellFormed()))
      throw new Error("Bad text event");
    if (event.type === "text" && events.at(-1)?.type === "text") events.at(-1).text += event.text;
    else events.push({ ...event });
  };
  const parser = createTagParser({ ...options, onEvent });
  for (const chunk of chunks) parser.push(chunk);
  parser.end();
  return events;
}

/** Parses whole, by code unit and at every single cut, and requires the same events of each. */
function parse(input, options = { frame }) {
  const events = run([input], options);
  const expected = JSON.stringify(events);
  expect(run(input.split(""), options)).toEqual(events);
  for (let cut = Math.max(1, input.length - 400); cut < input.length; cut++) {
    const actual = run([input.slice(0, cut), input.slice(cut)], options);
    if (JSON.stringify(actual) !== expected) expect(actual, `cut at ${cut}`).toEqual(events);
  }
  return events;
}

const textOf = (events) => events.map((event) => event.text ?? "").join("");
const typesOf = (events) => events.map((event) => event.status ?? event.type);

/** What is said after a header. It must be the same with no frame. */
function said(body) {
  const text = textOf(parse(HEADER + body));
  expect(textOf(parse(body, {}))).toBe(text);
  return text;
}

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
    `Sure! ${HEADER}Hi`,
    `<say>Hi</say>${HEADER}Hi`,
    `Sure!<think>plan</think>${HEADER}Hi`,
    `<think>${HEADER}Hi</think>`,
    '<decision action="reply" mind="never closed/><say>Hi</say>',
    HEADER.slice(0, -2),
    `<decision mind="${"x".repeat(LIMITS.headerLength)}"/>Hi`,
  ])("is missing in case %#", (input) => {
    expect(typesOf(parse(input))).toEqual(["parse_error"]);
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

describe("reasoning", () => {
  test.each([
    "<think>plan</think>",
    "plan</think>",
    "<THINKING >plan</thinking >",
    `draft ${SILENT} or <say>no</say></think>`,
    `<think>${SILENT}</think>`,
    "<think>they ask about `</think>`, so plan</think>",
    "the <message id=7> says so, and <say is next</think>",
    "[THINK]plan[/THINK]",
    "<|channel|>analysis<|message|>plan<|end|><|start|>assistant<|channel|>final<|message|>",
    `<think>${"plan ".repeat(10_000)}</think>`,
    `${"plan ".repeat(10_000)}</think>`,
  ])("C2 case %# never comes out", (reasoning) => {
    const events = parse(`${reasoning}\n${HEADER}<say>Hi</say>`);
    expect(events[0].decision.action).toBe("reply");
    expect(textOf(events)).toBe("Hi");
    expect(textOf(parse(`${reasoning}\nHi`, {}))).toBe("Hi");
  });

  test("C2 that is cut off leaves a parse error", () => {
    expect(typesOf(parse("<think>plan"))).toEqual(["parse_error"]);
    expect(typesOf(parse("<think>plan", {}))).toEqual(["parse_error"]);
  });

  test("is dropped inside a say", () => {
    expect(said("<say>Hi<think>plan</say>more</think>!</say>")).toBe("Hi!");
  });
});

describe("speech", () => {
  test.each([
    ["<say> One </say>\n\n<say>\nTwo\n\n- a\n  - b </say> Three ", "One\nTwo\n\n- a\n  - b\nThree"],
    ["<say>One<say>Two</say></say><say></say>", "One\nTwo"],
    ['<say emotion="sad" loud>One</say><say emotion="shy">Two', "One\nTwo"],
    ["<say>Hi</sa", "Hi"],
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
  ])("%j is text", (text) => {
    expect(said(`<say>${text}</say>`)).toBe(text);
    expect(said(text)).toBe(text);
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
    expect(typesOf(events)).toEqual(["decision", "text", "parse_error"]);
    expect(textOf(events).slice(start.length)).toBe(room >= 5 ? "👩‍🚀" : "");
  });

  test("may reach the limit exactly", () => {
    const text = "x".repeat(LIMITS.replyLength);
    expect(parse(`${text}${" ".repeat(500)}`, { eager: true })).toEqual([{ type: "text", text }]);
  });
});

describe("code", () => {
  test.each([
    "Use `<think>` and `</think>`.",
    "Close with `</say>`, or write `a <say>b</say>`.",
    "用`<tool_call>`标签，或 `[调用 finish]` 和 `<|im_end|>`",
    "`` `<think>` `` and `<message id=`",
    `Like so:\n${FENCE}xml\n<think>a \`b\`</think>\n<say>c</say>\n${FENCE}\nSee?`,
    `${FENCE}js\nlet a = 1;\n${FENCE}`,
  ])("C2 keeps %j", (text) => {
    expect(said(`<say>${text}</say>`)).toBe(text);
    expect(said(text)).toBe(text);
  });

  test.each([
    ["<say>a `b</say>", "a `b"],
    ["<say>a `b</say><say>c` d</say>", "a `b\nc` d"],
    ["<say>it`s</say> that`s", "it`s\nthat`s"],
    ["<say>(´・ω・`)<think>(´・ω・`)</think></say>", "(´・ω・`)"],
    ["<say>a `b<think>use `x` here</think></say>", "a `b"],
    ["<say>a `b<think>plan\nmore`</think></say>", "a `b"],
    [`<say>${FENCE}js\nx</say><think>plan</think>`, `${FENCE}js\nx`],
    [`<say>${FENCE}\nx<think>${FENCE}js\ny\n${FENCE}</think></say>`, `${FENCE}\nx`],
  ])("left open in %j leaks nothing", (body, text) => {
    expect(said(body)).toBe(text);
  });

  test.each([
    [`${FENCE}xml\n${HEADER}\n<say>Hi</say>\n${FENCE}\n`, "Hi"],
    [`<think>plan</think>\n${FENCE}\n${HEADER}Hi\n${FENCE}`, "Hi"],
    [`plan</think>\n${FENCE}\n${HEADER}<say>Hi\n${FENCE}`, "Hi"],
    [`${FENCE}xml\n${HEADER}\n${FENCE}\nHi`, "Hi"],
    [`${FENCE}\n${HEADER}<say>${FENCE}\nx\n${FENCE}</say>\n${FENCE}`, `${FENCE}\nx\n${FENCE}`],
    [`${FENCE}\n${HEADER}<say>${FENCE}js\nx</say>\n${FENCE}`, `${FENCE}js\nx`],
  ])("around the whole answer is dropped in case %#", (input, text) => {
    expect(textOf(parse(input))).toBe(text);
    expect(textOf(parse(input, {}))).toBe(text);
  });
});

describe("foreign markup", () => {
  test.each([
    '<tool_use>{"name":"search"}</tool_use>',
    '<tool_call>{"text":"</say>"}</tool_call>',
    '<function_calls><invoke name="a"><parameter name="q">tea</parameter></invoke></function_calls>',
    '<function=search>{"q":"tea"}</function>',
    "[调用 finish]",
    '[Tool call: search({"q":["tea"]})]',
    "</｜DSML｜invoke>",
    '<｜DSML｜function_calls><｜DSML｜invoke name="a">tea</｜DSML｜invoke></｜DSML｜function_calls>',
    "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>a<｜tool▁sep｜>{}<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
    "<|im_end|>",
    "<|im_start|>user\nAnd you?<|im_end|>",
    '<message id="9" from="Ann">I agree</message>',
    "<event>Ann left</event>",
    "<report>Done</report>",
    "<results><result>tea</result></results>",
    "<now>Noon</now>",
  ])("C11 %s never comes out", (markup) => {
    expect(said(`<say>好${markup}呀</say>`)).toBe("好呀");
    expect(said(`好呀${markup}`)).toBe("好呀");
    expect(typesOf(parse(`${markup}${HEADER}Hi`))).toEqual(["decision", "discarded", "text"]);
    expect(typesOf(parse(markup, {}))).toEqual(["discarded", "parse_error"]);
  });

  test.each(['<tool_call>{"name":', "[调用 search(", '[TOOL_CALLS][{"name":"a"}]', "<|im_e"])(
    "C11 %s is dropped to the end",
    (markup) => expect(said(`Hi ${markup}`)).toBe("Hi"),
  );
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

  test("moods need a number, and promises a time and a subject", () => {
    const good = '<mood favor="+1" energy="x"/><promise at="2027-03-01 09:30" what="call"/>';
    const bad = '<mood favor=""/><promise at="tomorrow" what="call"/><promise at="2027-03-01 09:30"/>';
    expect(parse(`${HEADER}Hi${good}${bad}`).slice(2)).toEqual([
      { type: "mood", favor: 1 },
      { type: "promise", at: "2027-03-01 09:30", what: "call" },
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
    ..."<>/=\"'`[]( \n\ta好\ud83d",
    "\udc22",
  ];
  const soup = fc.array(fc.constantFrom(...fragments), { maxLength: 24, size: "max" });
  const opening = fc.constantFrom("", HEADER, `${FENCE}\n${HEADER}`);
  const modes = fc.constantFrom({ frame }, {}, { eager: true });

  test("any input gives the same well-ordered events at every cut", () => {
    const property = fc.property(opening, soup, modes, (start, parts, options) => {
      const events = parse(start + parts.join(""), options);
      const types = events.map(({ type }) => type);
      expect(textOf(events)).toBe(textOf(events).trim());
      expect(types.slice(0, -1)).not.toContain("error");
      expect(types.some((type) => type !== "discarded" && type !== "cue")).toBe(true);
      if (options.frame && types.includes("text")) expect(types[0]).toBe("decision");
    });
    fc.assert(property, { seed: 2, numRuns: 500 });
  });

  test("hidden blocks stay hidden among any plain text", () => {
    const plain = fc.string({ unit: fc.constantFrom(..."ab <>/\"'=[]\n好🐢") });
    const block = fc.constantFrom("think", "tool_use", "message").map((tag) => `<${tag}>SECRET</${tag}>`);
    const property = fc.property(fc.array(fc.tuple(plain, block), { maxLength: 4 }), (pairs) => {
      const spoken = pairs.map(([text]) => text).join("");
      expect(said(`<say>${pairs.flat().join("")}</say>`)).toBe(spoken.trim());
    });
    fc.assert(property, { seed: 3, numRuns: 100 });
  });
});
