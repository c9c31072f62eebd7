import { expect, test } from "vitest";
import { asksForHelp, callsOnSomeone, foldText, isQuestion, isStockReaction } from "./read-cues.ts";

test.each([
  [isQuestion, ["Is it late?", "how do I reset it", "今天开门吗", "这个bug怎么修", "開いてる？"]],
  [asksForHelp, ["Could someone explain this", "any ideas", "帮我看看", "請教一下"]],
  [isStockReaction, ["LOL", "ok, thanks!", "哈哈哈哈", "👍", "???"]],
  [callsOnSomeone, ["Bob, could you look", "小王，帮我看看"]],
])("%o holds for %j", (cue, texts) => {
  expect(texts.filter((text) => !cue(foldText(text)))).toEqual([]);
});

test.each([
  [isQuestion, ["what a day", "I know how", "https://example.com/?", "没什么事", "什么都行"]],
  [asksForHelp, ["that was helpful", "黑帮电影"]],
  [isStockReaction, ["no", "ok but why", "草莓"]],
  [callsOnSomeone, ["So, can you look", "guys, can you look", "对了，你们看看"]],
])("%o fails for %j", (cue, texts) => {
  expect(texts.filter((text) => cue(foldText(text)))).toEqual([]);
});
