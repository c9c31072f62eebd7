import { createCharacter, memoryStore } from "greenroom";
import { fail, manualClock, raw, reply, scriptedModel } from "greenroom/testing";
import { describe, expect, test, vi } from "vitest";
import {
  ann,
  annChat,
  bob,
  DAY,
  factFrom,
  learner,
  lobby,
  MINUTE,
  promptOf,
  tagsOf,
} from "../support/memory-rig.ts";

const chess = (request) => ({ facts: factFrom(request, "chess", "Plays chess") });
const linesRead = (requests) =>
  requests.flatMap((request) => tagsOf(request, "message").flatMap(({ id }) => (id ? Number(id) : [])));
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

describe("when a room is read", () => {
  test("at a full batch, and the rest once it is quiet, with no job written for most lines", async () => {
    const store = memoryStore();
    const commit = vi.spyOn(store, "commit");
    const { mira, say, quiet, asked, model } = learner({}, { store });
    for (const line of upTo(29)) await say(lobby, ann, `line ${line}`);
    await mira.runDue();
    expect(model.requests).toEqual([]);
    expect(
      commit.mock.calls.flatMap(([writes]) => writes).filter(({ collection }) => collection === "jobs"),
    ).toHaveLength(1);

    for (const line of upTo(3)) await say(lobby, ann, `line ${line}`);
    await mira.runDue();
    await say(lobby, ann, "one more");
    await quiet(4 * MINUTE);
    expect(linesRead(asked("digest"))).toEqual(upTo(32));
    await quiet(6 * MINUTE);
    await quiet(DAY);
    expect(linesRead(asked("digest"))).toEqual(upTo(33));
    expect(model.requests).toHaveLength(2);
    expect(await mira.jobs.list({ name: "learn" })).toMatchObject([{ status: "completed" }]);
  });

  test("a trickle that is only overheard, about once an hour", async () => {
    const { say, quiet, asked } = learner({}, { learning: true });
    for (const line of upTo(100)) {
      await say(lobby, ann, `line ${line}`);
      await quiet(15 * MINUTE);
    }
    expect(asked("digest").length).toBeLessThanOrEqual(26);
    await quiet(5 * 60 * MINUTE);
    expect(linesRead(asked("digest"))).toEqual(upTo(100));
  });

  test.each([
    ["is answered", ({ ask }) => ask(lobby, ann, "I play chess")],
    ["names the character", ({ say }) => say(lobby, ann, "I play chess, Mira")],
    ["mentions it", ({ say, mira }) => say(lobby, ann, "I play chess", { mentions: [mira.id] })],
    ["is private", ({ say }) => say(annChat, ann, "I play chess")],
  ])("but within ten minutes of a line that %s", async (_, tell) => {
    const rig = learner({ digest: chess }, { learning: true });
    for (const text of ["what a day", "and what a night"]) {
      await rig.say(lobby, bob, text);
      await rig.quiet(15 * MINUTE);
    }
    expect(rig.asked("digest")).toHaveLength(1);
    await tell(rig);
    await rig.quiet();
    expect(await rig.texts()).toEqual(["Plays chess"]);
  });

  test("by itself in the background, on a model of its own, while replies go on", async () => {
    const released = Promise.withResolvers();
    const cheap = scriptedModel(async (request) =>
      released.promise.then(() => raw(JSON.stringify(chess(request)))),
    );
    const { ask, clock, model, texts } = learner({}, { background: "auto", learning: { model: cheap } });
    await ask(annChat, ann, "I play chess");
    await clock.advance(10 * MINUTE + 1_000);
    await ask(annChat, ann, "still there?");
    expect([model.requests, cheap.requests]).toMatchObject([
      [{ purpose: "turn" }, { purpose: "turn" }],
      [{ purpose: "digest" }],
    ]);
    released.resolve();
    await clock.advance(0);
    expect(await texts()).toEqual(["Plays chess"]);
  });

  test("after a crash at any commit, if the line was stored", async () => {
    for (const commits of upTo(3)) {
      const store = memoryStore();
      const snapshots = [];
      const { commit } = store;
      vi.spyOn(store, "commit").mockImplementation((...given) =>
        commit(...given).finally(() => snapshots.push(store.snapshot())),
      );
      await learner({}, { store }).ask(annChat, ann, "I play chess");
      const { mira, quiet, texts } = learner(
        { digest: chess },
        { store: memoryStore(snapshots[commits - 1]) },
      );
      await quiet(0);
      await quiet();
      const stored = await mira.history.list({ room: annChat });
      expect([stored.length > 0, await texts()]).toEqual(commits > 1 ? [true, ["Plays chess"]] : [false, []]);
    }
  });

  test("with a new process for every message", async () => {
    const shared = { store: memoryStore(), clock: manualClock() };
    const requests = [];
    for (const line of upTo(35)) {
      const { mira, say, model } = learner({}, shared);
      await say(lobby, ann, `line ${line}`);
      await mira.runDue();
      await mira.close();
      requests.push(...model.requests);
      shared.clock.skip(MINUTE);
    }
    expect([requests.length, linesRead(requests)]).toEqual([1, upTo(31)]);
  });

  test("an import only as far as its end, once someone speaks, and whole if the host asks", async () => {
    const { mira, say, quiet, asked } = learner();
    await Promise.all(upTo(999).map((line) => mira.record({ room: lobby, from: ann, text: `line ${line}` })));
    await quiet(DAY);
    expect(asked("digest")).toEqual([]);
    await say(lobby, ann, "back again");
    await quiet();
    expect(asked("digest")).toHaveLength(6);
    await mira.memory.learn({ room: lobby });
    await say(lobby, ann, "and again");
    await quiet();
    expect(linesRead(asked("digest")).sort((a, b) => a - b)).toEqual(upTo(1_001));
  });

  test("never for laughter, another bot, a blocked message, or with learning off", async () => {
    const on = learner({}, { hooks: { beforeHear: ({ text }) => (text === "spam" ? false : undefined) } });
    await on.say(lobby, ann, "haha");
    await on.say(lobby, { id: "bot", name: "Otto", bot: true }, "I play chess");
    await on.mira.hear({ room: annChat, from: ann, text: "spam" }).outcome;
    const off = learner({}, { learning: false });
    await off.say(lobby, ann, "I play chess");
    await Promise.all([on.quiet(), off.quiet()]);
    expect([on.model.requests, off.model.requests, await off.mira.jobs.list()]).toEqual([[], [], []]);
    await expect(off.mira.memory.learn({ room: lobby })).rejects.toMatchObject({ code: "invalid_options" });
    await expect(on.mira.memory.learn({ room: "nowhere" })).rejects.toMatchObject({ code: "not_found" });
  });
});

describe("failures", () => {
  test.each([
    ["prose", () => raw("Ann plays chess."), "invalid_result"],
    [
      "one fact of the wrong shape",
      (request) => ({ facts: [...chess(request).facts, { text: 1 }] }),
      "invalid_result",
    ],
    ["other JSON", () => ({ answer: "chess" }), "invalid_result"],
    ["an outage", () => fail(), "provider_error"],
  ])("%s stores nothing, is tried three times, is listed, and can be read again", async (_, digest, code) => {
    const { mira, say, quiet, asked, answers, texts, givenUp } = learner({ digest });
    await say(lobby, ann, "I play chess", { id: "m1" });
    for (const _ of upTo(5)) await quiet();
    // An answer that does not fit is corrected once in each try.
    const calls = code === "invalid_result" ? 6 : 3;
    expect([asked("digest").length, await texts()]).toEqual([calls, []]);
    expect(await mira.memory.failures()).toMatchObject([
      { task: "digest", roomId: "lobby", messageIds: ["m1"], error: { code } },
    ]);
    expect(givenUp).toHaveLength(1);

    answers.digest = chess;
    await say(lobby, bob, "what a day");
    await quiet();
    expect(await texts()).toEqual([]);
    await mira.memory.learn({ room: lobby });
    await mira.runDue();
    expect(await texts()).toEqual(["Plays chess"]);
  });

  test("a retry takes the next model, whose reasoning and code fence are no fault", async () => {
    const fenced = (request) =>
      raw(`<think>{hm}</think>Here:\n\`\`\`json\n${JSON.stringify(chess(request))}\n\`\`\``);
    const { say, quiet, texts } = learner(
      {},
      { learning: { model: [scriptedModel(() => fail()), scriptedModel(fenced)] } },
    );
    await say(lobby, ann, "I play chess");
    await quiet();
    await quiet(MINUTE);
    expect(await texts()).toEqual(["Plays chess"]);
  });

  test("what is erased during the call is not stored, and the rest is read again", async () => {
    const { mira, say, quiet, texts, answers } = learner();
    const both = (request) => ({
      facts: [...chess(request).facts, ...factFrom(request, "kayak", "Has a kayak")],
    });
    answers.digest = async (request) => {
      answers.digest = both;
      await mira.history.remove({ room: lobby, id: "oops" });
      return both(request);
    };
    await say(lobby, ann, "I have a kayak", { id: "oops" });
    await say(lobby, bob, "I play chess");
    await quiet();
    expect(await texts()).toEqual([]);
    await quiet();
    expect(await texts()).toEqual(["Plays chess"]);
  });

  test("a misspelt option is refused by name", () => {
    const options = { persona: { name: "Mira" }, model: scriptedModel([reply("")]), store: memoryStore() };
    expect(() => createCharacter({ ...options, learning: { modle: 1 } })).toThrow(/modle/);
  });
});

describe("profiles", () => {
  async function profiled() {
    const rig = learner({
      profile: (request) => ({
        impressions: tagsOf(request, "person").map(({ who }) => ({
          who,
          text: `Seems ${tagsOf(request, "memory").length}-sided`,
        })),
      }),
    });
    const facts = [];
    for (const text of ["Plays chess", "Keeps bees", "Bakes bread"])
      facts.push(await rig.mira.memory.remember({ about: "ann", text, scope: "character" }));
    const talk = async (room = lobby) => {
      await rig.say(room, ann, "what a day");
      await rig.quiet(DAY);
      return (await rig.mira.memory.profile({ person: "ann", room })).impression;
    };
    return { ...rig, facts, talk };
  }

  test("an impression is written again only when its evidence changes, and never from itself", async () => {
    const { mira, talk, asked, reminded, facts } = await profiled();
    const first = await talk();
    expect(first.evidence.toSorted()).toEqual(facts.map(({ id }) => id).sort());
    expect([await talk(), asked("profile").length]).toEqual([first, 1]);
    expect(await reminded(lobby, ann, "hi")).toContainEqual(
      expect.objectContaining({ about: "Ann", text: "Seems 3-sided" }),
    );

    await mira.memory.remember({ about: "ann", text: "Sings", scope: "character" });
    expect((await talk()).fingerprint).not.toBe(first.fingerprint);
    expect(promptOf(asked("profile")[1])).not.toContain("Seems");
  });

  test("each audience has its own, which goes with any fact in it", async () => {
    const { mira, talk } = await profiled();
    const secret = await mira.memory.remember({ room: annChat, about: "ann", text: "Fears geese" });
    expect([(await talk(annChat)).text, (await talk()).text]).toEqual(["Seems 4-sided", "Seems 3-sided"]);
    await mira.memory.remove(secret);
    expect((await mira.memory.profile({ person: "ann", room: annChat })).impression).toBeUndefined();
    expect((await talk(annChat)).text).toBe("Seems 3-sided");
  });
});
