import { createCharacter, createScene, memoryStore } from "greenroom";
import { fail, manualClock, reply, scriptedModel } from "greenroom/testing";
import { expect, onTestFinished, test } from "vitest";
import { ann, bob, promptOf } from "../support/memory-rig.ts";

/** Three characters, each of which says its `lines` and then "Hm.". */
function inn(lines = {}, { store = memoryStore(), spending, ...options } = {}) {
  const clock = manualClock();
  const prompts = {};
  const characters = ["Bram", "Tansy", "Corvin"].map((name) => {
    const model = scriptedModel((request) => {
      prompts[name] = promptOf(request);
      const next = lines[name]?.shift() ?? "Hm.";
      return typeof next === "string" ? reply(next) : next;
    });
    const character = createCharacter({ persona: { name }, model, store, clock, spending, learning: false });
    onTestFinished(() => character.close());
    return character;
  });
  const scene = createScene({ room: "inn", characters, ...options });
  const speakers = async (turn) => (await turn.outcomes).map(({ speaker }) => speaker.id);
  const say = (text, more) => {
    clock.skip(20_000);
    return speakers(scene.hear({ from: ann, text, ...more }));
  };
  const histories = () =>
    Promise.all(
      characters.map(async ({ history }) => (await history.list({ room: "inn" })).map(({ text }) => text)),
    );
  return { scene, characters, store, prompts, say, speakers, histories };
}

test("those who are addressed answer in order, each having heard the last, and otherwise one does", async () => {
  const { say, prompts, histories } = inn({ Corvin: ["Wolves."], Bram: ["Dogs."] });
  expect(await say("Corvin and Bram, what was that?")).toEqual(["Corvin", "Bram"]);
  expect(prompts.Bram).toContain("Wolves.");
  expect(Object.keys(prompts)).toEqual(["Corvin", "Bram"]);
  expect(await histories()).toEqual(Array(3).fill(["Corvin and Bram, what was that?", "Wolves.", "Dogs."]));
  expect(await say("I sit down by the fire.", { id: "m" })).toHaveLength(1);
  expect(await say("I sit down by the fire.", { id: "m" })).toEqual([]);
});

test.each([0, 1, 3])(
  "characters who keep addressing each other stop after %i follow-ups",
  async (followUps) => {
    const lines = {
      Bram: ["Tansy, was it you?", "Tansy, own up."],
      Tansy: ["Bram, how dare you?", "Bram, never."],
    };
    const { say } = inn(lines, { followUps });
    expect(await say("Bram, who took it?")).toEqual(
      ["Bram", "Tansy", "Bram", "Tansy"].slice(0, followUps + 1),
    );
  },
);

test("by default, a cast that has just had an exchange gives one reply", async () => {
  const { say } = inn({
    Bram: ["Tansy, was it you?", "Tansy, own up.", "Tansy, I saw you.", "Tansy, enough.", "Tansy, well?"],
  });
  const rounds = [];
  for (const text of [
    "Bram, who took it?",
    "Bram, are you sure?",
    "Bram and Corvin, prove it",
    "Bram, go on",
    "Bram, again",
  ])
    rounds.push((await say(text)).join(" "));
  expect(rounds).toEqual(["Bram Tansy", "Bram", "Bram Corvin", "Bram", "Bram Tansy"]);
});

test("a stranger's line is counted by each character, and one that is refused is stored by none", async () => {
  const spending = { stranger: { answersPerDay: 1, charactersPerDay: 2_000 } };
  const { scene, histories } = inn({ Tansy: ["Bram, you tell her."] }, { spending, followUps: 1 });
  const say = async (text, limited = true) =>
    (await scene.hear({ from: ann, text }, { limited }).outcomes).map(
      ({ status, error }) => error?.code ?? status,
    );
  expect(await say("Bram, hello")).toEqual(["replied"]);
  expect(await say("Bram, once more")).toEqual(["rate_limited"]);
  expect(await say("Tansy, what is for supper?")).toEqual(["replied", "rate_limited"]);
  expect(await say(`Corvin, ${"listen ".repeat(300)}`)).toEqual(["too_large"]);
  expect(await histories()).toEqual(
    Array(3).fill(["Bram, hello", "Hm.", "Tansy, what is for supper?", "Bram, you tell her."]),
  );
  expect(await say("Bram, this is the host", false)).toEqual(["replied"]);
});

test("events stream by speaker, and lines that overlap are played one after the other", async () => {
  const { scene, histories } = inn({ Bram: [reply(["Good ", "evening."])], Tansy: ["Soup."] });
  const first = scene.hear({ from: ann, text: "Bram, hello" });
  await scene.hear({ from: bob, text: "Tansy, what is for supper?" }).outcomes;
  const events = await Array.fromAsync(first);
  expect(events.flatMap(({ text }) => text ?? []).join("")).toBe("Good evening.");
  expect(events.at(-1)).toMatchObject({
    type: "outcome",
    speaker: { id: "Bram" },
    outcome: { status: "replied" },
  });
  expect((await histories())[2]).toEqual([
    "Bram, hello",
    "Good evening.",
    "Tansy, what is for supper?",
    "Soup.",
  ]);
});

test("the host sends world events and calls on a character", async () => {
  const { scene, speakers, prompts } = inn();
  expect(await speakers(scene.notify({ text: "Night falls." }, { respond: "never" }))).toEqual([]);
  expect(await speakers(scene.notify({ text: "A plate flies at Tansy." }))).toEqual(["Tansy"]);
  expect(await speakers(scene.call("Corvin"))).toEqual(["Corvin"]);
  expect(prompts.Corvin).toMatch(/Night falls.*plate flies.*Hm/s);
});

test("a failing speaker holds up no other, and mistakes are failed outcomes", async () => {
  const { scene, characters } = inn({ Bram: [fail()] });
  const both = await scene.hear({ from: ann, text: "Bram and Tansy, hello" }).outcomes;
  expect(both.map(({ status }) => status)).toEqual(["failed", "replied"]);
  const mistakes = [
    scene.call("Nobody"),
    scene.hear({ from: { id: "Bram", name: "B" }, text: "x" }),
    scene.hear({}),
  ];
  const codes = await Promise.all(mistakes.map(async ({ outcomes }) => (await outcomes)[0].error.code));
  expect(codes).toEqual(["not_found", "not_allowed", "invalid_input"]);
  expect(() => createScene({ room: { id: "x", kind: "direct" }, characters })).toThrow("room");
  expect(() => createScene({ room: "x", characters: [characters[0], characters[0]] })).toThrow(
    "different ids",
  );
});

test("what one character knows reaches no other's prompt", async () => {
  const { characters, say, prompts } = inn();
  await characters[1].memory.remember({ text: "The key is in the flour bin." });
  await say("Tansy and Bram, where is the key?");
  expect(prompts.Tansy).toContain("flour bin");
  expect(prompts.Bram).not.toContain("flour bin");
});

test("after a restart it goes on, and a reply that was never passed on is heard", async () => {
  const before = inn({ Bram: ["Evening.", "Mind the step."] });
  await before.say("Bram, hello");
  await before.characters[0].respond({ room: "inn" }).outcome;
  for (const character of before.characters) await character.close();

  const { say, histories } = inn({}, { store: before.store });
  await say("Tansy, hello");
  expect(await histories()).toEqual(
    Array(3).fill(["Bram, hello", "Evening.", "Mind the step.", "Tansy, hello", "Hm."]),
  );
});

test("forgetting a player takes their words, and every copy of a reply that answers or repeats them", async () => {
  const { scene, say, store, histories } = inn({
    Bram: ["Tansy, she plays the xylophone!"],
    Tansy: ["A xylophone, fancy that."],
    Corvin: ["Ann's locker code is marimba-7731.", "Rain."],
  });
  await say("Bram, I play the xylophone. My locker code is marimba-7731.");
  await say("Corvin, any gossip?", { from: bob });
  await say("Corvin, and the weather?", { from: bob });
  await scene.forget({ person: ann.id });
  expect(JSON.stringify(store.snapshot())).not.toMatch(/xylophone|marimba/);
  expect(await histories()).toEqual(
    Array(3).fill(["Corvin, any gossip?", "Corvin, and the weather?", "Rain."]),
  );
});

test("a character whose room is paused is passed over", async () => {
  const { characters, scene, say, speakers } = inn();
  await speakers(scene.notify({ text: "Night falls." }, { respond: "never" }));
  for (const { rooms } of characters.slice(0, 2)) await rooms.update({ room: "inn", paused: true });
  expect(await say("I sit down by the fire.")).toEqual(["Corvin"]);
  expect(await speakers(scene.notify({ text: "A log cracks." }))).toEqual(["Corvin"]);
});
