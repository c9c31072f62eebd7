import { createCharacter, memoryStore } from "greenroom";
import { sqliteStore } from "greenroom/sqlite";
import { manualClock, reply, scriptedModel } from "greenroom/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { expectMigrated, oldBytes, oldSqliteFile } from "../support/old-indexes.ts";

const HOUR = 3_600_000;
const ann = { id: "ann", name: "Ann" };
const bob = { id: "bob", name: "Bob" };
const dm = { id: "dm", kind: "direct" };

/** It starts on Tuesday 5 January 2027 at 01:00 in Tokyo, when it is still Monday in UTC. */
function setUp() {
  const clock = manualClock(Date.UTC(2027, 0, 4, 16));
  const model = scriptedModel(() => reply("Hello."));
  const store = memoryStore();
  const options = { model, store, clock, learning: false, timeZone: "Asia/Tokyo", gate: { limits: false } };
  const mira = createCharacter({ persona: { name: "Mira" }, background: "manual", ...options });
  onTestFinished(() => mira.close());
  /** What the prompt marks as today's, for a greeting at 00:30 on that local day. */
  async function todayOn(day, room = dm, from = ann) {
    await clock.advance(Math.max(0, Date.parse(`${day}T00:30+09:00`) - clock.now()));
    await mira.hear({ room, from, text: "hi" }, { respond: "always" }).outcome;
    const prompt = JSON.stringify(model.requests.at(-1).messages.map(({ content }) => content));
    return [...prompt.matchAll(/falls_on=[^>]*>(?:\\n)?([^<\\]*)/g)].map(([, text]) => text);
  }
  return { mira, clock, todayOn };
}

describe("a dated fact", () => {
  test.each([
    ["Has an interview on 2027-01-07", "2027-01-06", "2027-01-07", "2027-01-08"],
    ["Has an interview tomorrow", "2027-01-05", "2027-01-06", "2027-01-07"],
    ["Has an interview on Friday", "2027-01-07", "2027-01-08", "2027-01-15"],
    ["Gets married on 12 September", "2027-09-11", "2027-09-12", "2028-09-12"],
    ["Birthday is March 5, 1990", "2027-03-04", "2028-03-05", "2028-03-06"],
    ["后天面试", "2027-01-06", "2027-01-07", "2027-01-08"],
    ["Собеседование 7 января", "2027-01-06", "2027-01-07", "2027-02-07"],
  ])("%s reaches that day's first prompt, past newer hobbies", async (text, before, day, after) => {
    const { mira, clock, todayOn } = setUp();
    await mira.memory.remember({ room: dm, about: ann, text, kind: "event" });
    await clock.advance(HOUR);
    for (let at = 0; at < 25; at++)
      await mira.memory.remember({ room: dm, about: ann, text: `Enjoys hobby ${at}`, kind: "preference" });
    expect([await todayOn(before), await todayOn(day), await todayOn(after)]).toEqual([[], [text], []]);
  });

  test("stays within its audience, and goes when it is removed", async () => {
    const { mira, todayOn } = setUp();
    const { id } = await mira.memory.remember({ room: dm, about: ann, text: "Sees a doctor tomorrow" });
    expect(await todayOn("2027-01-06", { id: "lobby", kind: "group" })).toEqual([]);
    expect(await todayOn("2027-01-06", { id: "bobs", kind: "direct" }, bob)).toEqual([]);
    expect(await todayOn("2027-01-06")).toEqual(["Sees a doctor tomorrow"]);
    await mira.memory.remove({ id });
    expect(await todayOn("2027-01-06")).toEqual([]);
  });

  test("of the speaker comes first, however many others have one", async () => {
    const { mira, clock, todayOn } = setUp();
    const room = { id: "lobby", kind: "group" };
    await mira.memory.remember({ room, about: ann, text: "Has an exam tomorrow" });
    await clock.advance(HOUR);
    for (let at = 0; at < 50; at++)
      await mira.memory.remember({ room, about: `u${at}`, text: "Flies tomorrow" });
    const today = await todayOn("2027-01-06", room);
    expect([today[0], today.length]).toEqual(["Has an exam tomorrow", 6]);
  });
});

test.each([
  ["a snapshot", () => memoryStore(JSON.parse(oldBytes("json").toString()))],
  ["a SQLite file", () => sqliteStore(oldSqliteFile())],
])("the indexes of 0.1.0 in %s gain stems and dates", (_, open) => expectMigrated(open()));

describe("among many memories that match", () => {
  const lobby = { id: "lobby", kind: "group" };
  async function crowded() {
    const store = memoryStore();
    const model = scriptedModel(() => reply("Hello."));
    const mira = createCharacter({ persona: { name: "Mira" }, model, store, learning: false });
    onTestFinished(() => mira.close());
    const remember = (about, text) => mira.memory.remember({ room: lobby, about, text });
    for (let at = 0; at < 300; at++) await remember(`u${at}`, `Painted boat ${at}`);
    const find = async (query) => (await mira.memory.search({ room: lobby, query })).map(({ text }) => text);
    return { mira, store, remember, find };
  }

  test("a reply reads a few of them, however many words the message has", async () => {
    const { mira, store } = await crowded();
    const hear = (text) => mira.hear({ room: lobby, from: ann, text }).outcome;
    await hear("Hello, Mira");
    const search = vi.spyOn(store.text, "search");
    await hear("Mira, my kids painted the old boat and sold it to a friend at the harbour");
    const found = await Promise.all(search.mock.results.map(({ value }) => value));
    expect(found.length).toBeLessThan(5);
    expect(found.flat().length).toBe(25);
  });

  test("a word counts for more than its synonym, and that for more than what it covers", async () => {
    const { remember, find } = await crowded();
    const texts = ["Painted kid 1", "Painted child 2", "Painted daughter 3"];
    for (const text of texts) await remember(bob, text);
    expect((await find("painted kid")).slice(0, 3)).toEqual(texts);
  });

  test("a name brings up that person's weaker match", async () => {
    const { remember, find } = await crowded();
    await remember(bob, "Painted a very small boat");
    expect(await find("Who painted a boat?")).not.toContain("Painted a very small boat");
    expect((await find("Has Bob painted a boat?"))[0]).toBe("Painted a very small boat");
  });
});
