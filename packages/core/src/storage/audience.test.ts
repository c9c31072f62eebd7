import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  audienceKeys,
  canRead,
  narrowAudience,
  ownWordsAudience,
  readerKeys,
  roomAudience,
} from "./audience.ts";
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

// Rooms, spaces, people and characters share their ids, so a key that left out its kind would show.
const name = fc.constantFrom("a", "b", "a/b");
const rooms = fc.uniqueArray(
  fc
    .record({ id: name, space: name, person: name, isolated: fc.boolean() }, { requiredKeys: ["id"] })
    .map((room) => ({ ...room, kind: room.person ? "direct" : "group" })),
  { minLength: 1, selector: ({ id }) => id },
);

test("in any rooms, words reach only their room, its space and their speaker's own chats", async () => {
  const property = fc.property(rooms, name, name, name, (all, hearer, reader, speaker) => {
    for (const [from, to] of all.flatMap((room) => all.map((other) => [room, other]))) {
      const areOpen = !from.isolated && !to.isolated;
      const isShared = from === to || (areOpen && from.space !== undefined && from.space === to.space);
      const isTheirs = areOpen && to.person === speaker;
      const keys = readerKeys(reader, to);
      expect(canRead(keys, roomAudience(hearer, from))).toBe(hearer === reader && isShared);
      expect(canRead(keys, ownWordsAudience(hearer, from, speaker))).toBe(
        hearer === reader && (isShared || isTheirs),
      );
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 500 });
});

test("in any rooms, what is derived is read only where both of its parts are", async () => {
  const reads = (room, audience) => canRead(readerKeys("mira", room), audience);
  const property = fc.property(rooms, name, name, (all, first, second) => {
    const [here] = all;
    const sources = all.flatMap((room) => [
      roomAudience("mira", room),
      ownWordsAudience("mira", room, first),
    ]);
    const audience = ownWordsAudience("mira", here, second);
    for (const source of sources.filter((each) => reads(here, each))) {
      const narrowed = narrowAudience("mira", here, audience, source);
      for (const room of all.filter((each) => reads(each, narrowed)))
        expect([reads(room, source), reads(room, audience)]).toEqual([true, true]);
      if (!here.person) expect(reads(here, narrowed)).toBe(true);
      else if (!canRead(roomAudience("mira", here), source))
        expect(reads({ id: here.id, kind: "direct" }, narrowed)).toBe(false);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 500 });
});
