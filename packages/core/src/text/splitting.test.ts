import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createSentenceSplitter, splitBubbles, splitSentences } from "./index.ts";

const texts = (text, max) => splitBubbles(text, { max }).map((bubble) => bubble.text);

function stream(chunks, firstClause = false) {
  const pieces = [];
  const splitter = createSentenceSplitter({ firstClause, onSentence: (piece) => pieces.push(piece) });
  for (const chunk of chunks) splitter.push(chunk);
  splitter.end();
  return pieces;
}

const fragments = [
  ..."。！？，、.!?,;…~ \n\"'*`()“”「」:好a1I",
  ...[
    "Hello there",
    "这是一个比较长的句子",
    ". ",
    "Dr",
    "e.g",
    "https://a.b/c",
    "```",
    "~~~",
    "\n~~~\n",
    "👩‍🚀",
    "👍🏽",
    "🇯🇵",
    "\u0301",
    "\r\n",
  ],
];
const soup = fc.string({ unit: fc.constantFrom(...fragments), maxLength: 40, size: "max" });

describe("sentences", () => {
  test.each([
    "One. |Two! |Three?\n|Four",
    "ok. |see you, then",
    "Dr. Lee met J. R. Smith, e.g. at No. 5 in the U.S. embassy. |No. |So did I. |Fine.",
    "Tea, cake, etc. are ready at 5 p.m. |Come.",
    "It is 3.14 or 1,000. |See example.com/a?b=1 or https://a.b/c?关键=1. |Done.",
    'She said "Stop. Now." |Then she left. |"Why?" he asked.',
    "It's Ann's. |She said 'Go. Now.' and left (really. Truly). |Yes.",
    "Run `a. B` now. |**Bold. Text.** |Next",
    "Well... maybe. |Wait... |What?! |No",
    "Steps:\n|1. Wash.\n\n|2. Dry.",
    "Great! 👩‍🚀👍🏽 |See you :( later. |Bye :)",
    "Code:\n|```\na. B\n\nc\n```\n|Done",
    "Code:\n|~~~py\na. B\n\nc ~~~\n~~~\n|Done",
    "Yay~~~ |So good. |Bye~~~",
    "One.\n|~~~\n|Two. |Three.",
    "你好。|真的吗？！|我……不知道……。|她说“真的？”然后走了。|“好。”|“行。”",
    "買う物：\n|・卵\n|・牛乳",
    "好的=。=就这样。|嗯",
    "こんにちは。|「元気？」と聞いた。|はい、そうです！",
    "\n\nOne. |A (stray. |Two.  ",
  ])("%j", (marked) => {
    const text = marked.replaceAll("|", "");
    expect(splitSentences(text)).toEqual(marked.split("|"));
    expect(stream(text.split(""))).toEqual(marked.split("|"));
  });

  test("a sentence comes out as soon as the next begins", () => {
    const pieces = [];
    const splitter = createSentenceSplitter({ onSentence: (piece) => pieces.push(piece) });
    splitter.push("It's one.");
    expect(pieces).toEqual([]);
    splitter.push(" T");
    expect(pieces).toEqual(["It's one. "]);
  });

  test("only the first piece may end at a comma", () => {
    expect(stream(["At 1,000 feet, yes, it is. So, go."], true)).toEqual([
      "At 1,000 feet, ",
      "yes, it is. ",
      "So, go.",
    ]);
    expect(stream(["好的，走吧，快点"], true)).toEqual(["好的，", "走吧，快点"]);
  });

  test("pieces add up to the input, and are the same at every cut", async () => {
    const property = fc.property(soup, fc.boolean(), (text, firstClause) => {
      const pieces = stream([text], firstClause);
      expect(pieces.join("")).toBe(text);
      expect(stream(text.split(""), firstClause)).toEqual(pieces);
    });
    await fc.assert(property, { seed: 4, numRuns: 2000 });
  });
});

describe("bubbles", () => {
  test("a short reply is one bubble, and a blank one is none", () => {
    expect(splitBubbles(" Hi. How are you? ")).toEqual([{ text: "Hi. How are you?", delayMs: 0 }]);
    expect(splitBubbles(" \n")).toEqual([]);
  });

  test("later bubbles take time to type, up to eight seconds", () => {
    const delays = splitBubbles(`Hi\n你好 ok\n${"x".repeat(200)}`).map((bubble) => bubble.delayMs);
    expect(delays).toEqual([0, 400 + 2 * 280 + 3 * 120, 8000]);
  });

  test("paragraphs are cut before lines, and lines before sentences", () => {
    expect(texts("Steps:\n- a\n- b\n\nOK?", 2)).toEqual(["Steps:\n- a\n- b", "OK?"]);
    const long = "The ferry leaves at nine tomorrow. Bring a coat, because the deck is cold.";
    expect(texts(`Hi\n${long}`, 2)).toEqual(["Hi", long]);
    expect(texts(`Hi\n${long}`, 3)).toEqual(["Hi", ...splitSentences(long).map((piece) => piece.trim())]);
  });

  test("English is not cut at commas", () => {
    const text =
      "We need apples, pears, flour, butter, sugar, eggs, and a very large tin, if you can find one.";
    expect(texts(text)).toEqual([text]);
  });

  test("the cap is hard, and bubbles are even", () => {
    const clause = "一二三四五六七八九，";
    expect(texts(clause.repeat(6))).toEqual(Array(3).fill(clause.repeat(2)));
    expect(texts("a\nb\nc\nd", 1)).toEqual(["a\nb\nc\nd"]);
  });

  test.each([0, -1, 1.5, Number.NaN])("a cap of %d is refused", (max) => {
    expect(() => splitBubbles("Hi", { max })).toThrow(expect.objectContaining({ code: "invalid_options" }));
  });

  test.each([2, 3, 10])("C13 numbers, URLs, quotes and code stay whole under a cap of %i", (max) => {
    const code = "```\na, b = 1.5, 2\n\nprint(a); print(b)\n```";
    const bubbles = texts(
      `现在是18.5℃。看 https://example.com/a.b?x=1&y=2 吧！她说“真的？”然后走了。\n${code}`,
      max,
    );
    expect(bubbles.length).toBeGreaterThan(1);
    for (const span of ["18.5℃", "https://example.com/a.b?x=1&y=2", "“真的？”", code])
      expect(bubbles).toContainEqual(expect.stringContaining(span));
  });

  test("C14 faces, phrases and commas survive", () => {
    expect(texts("好耶 ( ^ ▽ ^ )ﾉ see you next week")).toEqual(["好耶 ( ^ ▽ ^ )ﾉ see you next week"]);
    expect(texts("先买菜，再做饭，然后洗碗，接着散步，你呢？", 2)).toEqual([
      "先买菜，再做饭，",
      "然后洗碗，接着散步，你呢？",
    ]);
    for (const face of ["(。・ω・。)", "Σ(っ °Д °;)っ", "。゜(゜´Д｀゜)゜。", "(╯°□°）╯︵ ┻━┻"])
      expect(texts(`${"好".repeat(20)}${face}${"好".repeat(20)}`, 9)).toContainEqual(
        expect.stringContaining(face),
      );
  });

  test("C15 only whitespace is lost, between graphemes and within the cap", async () => {
    const segmenter = new Intl.Segmenter();
    const property = fc.property(soup, fc.integer({ min: 1, max: 9 }), (text, max) => {
      const bubbles = texts(text, max);
      expect(bubbles.length).toBeLessThanOrEqual(max);
      let rest = text.trim();
      for (const bubble of bubbles) {
        expect(bubble && rest.startsWith(bubble)).toBe(true);
        expect(bubble).toBe(bubble.trim());
        if (bubble !== rest)
          expect(segmenter.segment(rest).containing(bubble.length).index).toBe(bubble.length);
        rest = rest.slice(bubble.length).trimStart();
      }
      expect(rest).toBe("");
    });
    await fc.assert(property, { seed: 5, numRuns: 1000 });
  });
});
