import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readScript, toSpeech } from "./script.ts";

test("C30 one reading gives the caption, the speech and the face", () => {
  expect(readScript("*waves* [joy] That is **great** (^_^)")).toEqual({
    display: "*waves* That is **great** (^_^)",
    speech: "That is great",
    cue: { emotion: "happy" },
  });
});

test.each([
  ["*blushes* Oh.", { emotion: "shy" }],
  ["【开心】好呀（比心）", { emotion: "happy" }],
  ["[neutral] [pray] Please.", { emotion: "normal", gesture: "pray" }],
  ["A [sad](https://example.com) story [1].", undefined],
])("the cue of %s", (text, cue) => expect(readScript(text).cue).toEqual(cue));

test.each([
  ["# Plan\n- **buy** milk\n- run `npm test`\n\n> _then_ rest", "Plan buy milk run npm test then rest"],
  ["Try this:\n```js\nlet a = (1);\n```\nDone.", "Try this: Done."],
  ["See [the docs](https://example.com/a_(b)) or https://example.com/a.b?x=1&y=2.", "See the docs or."],
  ["看 https://example.com/a?x=1，很好", "看，很好"],
  ["Press [Enter] now [nervously] :3", "Press Enter now"],
  ["It opens at nine [k1].", "It opens at nine."],
  ["<b>Bold</b> move <@123> :tada:", "Bold move"],
  ["| Tea | 3 |\n|---|---|", "Tea, 3"],
  ["That is *really* good.", "That is really good."],
  ["*Really* good. I love *you*.", "Really good. I love you."],
  ["Hello *waves happily* how are you?", "Hello how are you?"],
  ["Make it *clear* now.", "Make it clear now."],
  ["*sighs* fine.", "fine."],
  ["*She sets down the lamp.* Come in.", "Come in."],
  ["Thanks *does a little dance*", "Thanks"],
  ["(adjusts glasses) Well. That is funny (laughs).", "Well. That is funny."],
  ["（歪头）是吗？好呀（轻轻笑了笑）", "是吗？好呀"],
  ["そうですね（笑）", "そうですね"],
  ["好耶 ( ^ ▽ ^ )ﾉ see you next week", "好耶 see you next week"],
  ["Who knows ¯\\_(ツ)_/¯", "Who knows"],
  ["(╯°□°)╯︵ ┻━┻ No!", "No!"],
  ["ヽ(´▽`)/やった(´・ω・`)つまり", "やった つまり"],
  ["(ノಠ益ಠ)ノ Why (T_T) (0_0) (*^o^*)", "Why"],
  ["ok ^_^ >_< T_T :) ;-P <3 XD QAQ", "ok"],
  ["Off we go 👩‍🚀🇯🇵👍🏽 ♪", "Off we go"],
  ["... (^_^) !", ""],
])("%j is read as %j", (text, speech) => expect(toSpeech(text)).toBe(speech));

test.each([
  "It is 18.5℃, or 65°F, and costs $3.50 (about €3).",
  "2 * 3 * 4 = 24, and a<b when x_max is 10:30 or y =3.",
  "Paris (the capital) is big. (That was a joke.)",
  "Choose (a) or (b), or add (x + y).",
  "北京（中国的首都）很大。",
  "Call me at 5 p.m.; it's fine, isn't it?",
  "Привет (как дела), می‌خواهم",
])("%j is left as it is", (text) => expect(toSpeech(text)).toBe(text));

test("any text gives well-formed speech that is no longer than it", () => {
  const pieces = fc.constantFrom(..."*_`()[]<>|#~ \n.a1笑", "👩‍🚀", "http://", "```");
  const property = fc.property(fc.string({ unit: pieces, maxLength: 60 }), (text) => {
    const speech = toSpeech(text);
    return speech.isWellFormed() && speech.length <= text.length;
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
