import { expect, test } from "vitest";
import { Quotable } from "./quotes.ts";

const query = { explained: new Set(), saw: () => true, isAbout: () => false };

test("a long text is quoted by its rare words, and not by a few that it uses all through", () => {
  const texts = new Quotable();
  texts.add("diary", "The garden party was lovely.");
  expect(texts.isQuotedIn("What a lovely garden party!", query)).toBe(true);

  const days = ["We weeded the garden.", "They left the party.", "It rained, which was lovely."];
  texts.add("diary", `${days.join("\n")}\n`.repeat(100));
  texts.add("diary", "The diagnosis is sarcoidosis.");
  expect(texts.isQuotedIn("What a lovely garden party!", query)).toBe(false);
  expect(texts.isQuotedIn("Her diagnosis is sarcoidosis.", query)).toBe(true);
});
