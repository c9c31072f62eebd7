import { expect, test } from "vitest";
import { EMOTIONS, GESTURES, pickTone, relationshipLabel, toCue } from "./index.ts";

test("every face and gesture names itself", () => {
  for (const emotion of EMOTIONS)
    for (const gesture of GESTURES) expect(toCue(emotion, gesture)).toEqual({ emotion, gesture });
});

test("synonyms are mapped, and unknown words fall back", () => {
  expect(toCue(" Heart-Eyes ", "tongue out")).toEqual({ emotion: "heart_eyes", gesture: "tongue_out" });
  expect(toCue("害羞", "pleading")).toEqual({ emotion: "shy", gesture: "pray" });
  expect(toCue("constructor", "cartwheel")).toStrictEqual({ emotion: "normal" });
});

test.each([
  ["newly met", 0, 19.9],
  ["familiar", 20, 44.9],
  ["trusted", 45, 69.9],
  ["important", 70, 87.9],
  ["deep", 88, 100],
])("%s spans %d to %d", (label, low, high) => {
  expect([low, high].map(relationshipLabel)).toEqual([label, label]);
});

test("a tone is picked one time in ten", () => {
  const pick = (draws, probability) => pickTone(["dry", "warm"], () => draws.shift(), probability);
  expect([pick([0.09, 0.49]), pick([0.09, 0.5]), pick([0.1]), pick([0], 0)]).toEqual([
    "dry",
    "warm",
    undefined,
    undefined,
  ]);
  expect(pickTone([], () => 0)).toBeUndefined();
});
