import * as fc from "fast-check";
import { expect, test } from "vitest";
import { tokenize, tokenizeQuery } from "./tokenize.ts";

const finds = (query, text) => tokenizeQuery(query).some((term) => tokenize(text).includes(term));

test.each([
  ["Running dogs, dogs!", "run dog dog"],
  ["Ann's and Bo’s; we'll see", "ann and bo we see"],
  ["T-cells, p53 and A-1001", "t cell p53 and a 1001"],
  ["看SDK文档", "看 sdk 文 文档 档"],
  ["東京タワーへ", "東 東京 京 タ タワ ワ ワー ー へ"],
  ["नमस्ते दुनिया", "नमस्ते दुनिया"],
  ["my 🐱!", "my 🐱"],
])("%s gives its terms", (text, terms) => expect(tokenize(text)).toEqual(terms.split(" ")));

test.each([
  ["CAFÉS", "cafe\u0301s", "cafes"],
  ["ＳＤＫ２", "sdk2"],
  ["Straße", "STRASSE"],
  ["İstanbul", "istanbul"],
  ["Łódź", "lodz"],
  ["ΟΔΌΣ", "οδος"],
  ["ﬁle", "fi\u00adle", "\ufefffile", "File™"],
  ["ｶﾞｲﾄﾞ", "ガイド"],
  ["고양이", "고양이".normalize("NFD")],
])("%s matches its other spellings", (first, ...others) => {
  for (const other of others) expect(tokenize(other)).toEqual(tokenize(first));
});

test.each([
  ["阳台", "我家的猫喜欢在阳台看SDK文档"],
  ["猫", "我家的猫喜欢在阳台看SDK文档"],
  ["sdk", "我家的猫喜欢在阳台看SDK文档"],
  ["你家猫呢", "昨天养了一只猫"],
  ["ラーメン", "昨日ラーメンを食べた"],
  ["고양이", "우리 고양이는 귀엽다"],
  ["แมว", "ฉันรักแมวมาก"],
])("C24 %s finds %s", (query, text) => expect(finds(query, text)).toBe(true));

test("marks that make a different letter are kept", () => {
  expect([finds("ガ", "カ"), finds("мой", "мои")]).toEqual([false, false]);
});

test("a query drops stop words and repeats, unless nothing else is left", () => {
  expect(tokenizeQuery("What did the cats do to the cat?")).toEqual(["cat"]);
  expect(tokenizeQuery("The Who")).toEqual(["the", "who"]);
  expect(finds("我的猫", "我的狗")).toBe(false);
  expect(tokenizeQuery(" ?! ")).toEqual([]);
});

test("a very long word is cut the same way in texts and queries", () => {
  expect(tokenize("a".repeat(100_000))).toEqual(["a".repeat(64)]);
  expect(finds("é".repeat(500), "é".repeat(500))).toBe(true);
});

test("ASCII gives the same terms alone as beside other scripts", () =>
  fc.assert(
    fc.property(fc.string({ unit: "binary-ascii", maxLength: 60 }), (text) => {
      expect(tokenize(`${text} 猫`)).toEqual([...tokenize(text), "猫"]);
    }),
    { seed: 1, numRuns: 500 },
  ));

test("any text with terms finds itself", () =>
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => finds(text, text) === tokenize(text).length > 0),
    { seed: 1, numRuns: 500 },
  ));
