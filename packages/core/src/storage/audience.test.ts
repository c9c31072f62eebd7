import * as fc from "fast-check";
import { expect, test } from "vitest";
import { audienceKeys, canRead, readerKeys, roomAudience } from "./audience.ts";
import { storeKey } from "./key.ts";

const group = (id, more = {}) => ({ id, kind: "group", ...more });
const direct = (id, person) => ({ id, kind: "direct", person });
const crosses = (from, to, reader = "mira") => canRead(readerKeys(reader, to), roomAudience("mira", from));

test("what is heard in a room stays with that room and that character", () => {
  expect(crosses(group("a"), group("a"))).toBe(true);
  expect(crosses(group("a"), group("b"))).toBe(false);
  expect(crosses(group("a"), group("a"), "noor")).toBe(false);
  expect(crosses(direct("d", "ann"), group("a"))).toBe(false);
});

test("rooms of a space share, unless one is isolated", () => {
  const [a, b] = [group("a", { space: "s" }), group("b", { space: "s" })];
  const story = group("c", { space: "s", isolated: true });
  expect([crosses(a, b), crosses(a, group("b", { space: "t" }))]).toEqual([true, false]);
  expect([crosses(a, story), crosses(story, a), crosses(story, story)]).toEqual([false, false, true]);
  expect(canRead(readerKeys("mira", story), [audienceKeys.character("mira"), audienceKeys.workspace])).toBe(
    false,
  );
});

test("a person's key is held only in their own direct chats", () => {
  const rooms = [direct("d", "ann"), direct("e", "bo"), group("ann")];
  const ann = [audienceKeys.person("mira", "ann")];
  expect(rooms.map((room) => canRead(readerKeys("mira", room), ann))).toEqual([true, false, false]);
});

test("different parts never make the same key", async () => {
  const parts = fc.array(fc.constantFrom("", "a", "/", "a/a", "%2F", "%"), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(
      parts,
      parts,
      (a, b) => (storeKey(...a) === storeKey(...b)) === (JSON.stringify(a) === JSON.stringify(b)),
    ),
    { seed: 1, numRuns: 2000 },
  );
});
