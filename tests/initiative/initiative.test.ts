import { GreenroomError } from "greenroom";
import { fail, manualClock, reply, silent, testChannel } from "greenroom/testing";
import { describe, expect, test } from "vitest";
import { character } from "../support/character-rig.ts";
import { STORES } from "../support/work-rig.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const ann = { id: "ann", name: "Ann" };
const dm = { id: "dm", kind: "direct" } as const;
const lobby = { id: "lobby", kind: "group" } as const;
const promising = (at: string, what = "remind Ann of the dentist") =>
  reply(`<say>I will.</say><promise at="${at}" what="${what}"/>`);

/** It begins on Friday 2027-01-01 at noon, in Berlin. Unprompted, it says which chance it got, and when. */
function living(initiative, { answers = [], unprompted = undefined, ...options } = {}) {
  const clock = options.clock ?? manualClock(Date.parse("2027-01-01T12:00+01:00"));
  const chances = [];
  const rig = character(
    ({ turn, messages }) => {
      if (turn.frame.actions.includes("reply")) return answers.shift() ?? reply("And how are you?");
      const prompt = messages.at(-1).content;
      const kind = prompt.match(/no answer|quiet|woken|promise has come/g).at(-1);
      chances.push(`${/Time: (\w+) \S+ (\S+)/.exec(prompt).slice(1).join(" ")} ${kind}`);
      return unprompted ?? reply(crypto.randomUUID());
    },
    { initiative, timeZone: "Europe/Berlin", background: "manual", ...options, clock },
  );
  async function pass(ms: number, stepMs = MINUTE) {
    for (let passed = 0; passed < ms; passed += stepMs) {
      clock.skip(stepMs);
      await rig.mira.runDue();
    }
  }
  const say = (text = "hello", room = dm, more = {}) =>
    rig.mira.hear({ room, from: ann, text, ...more }).outcome;
  return { ...rig, chances, pass, say, lastPrompt: () => rig.model.requests.at(-1).messages.at(-1).content };
}

test("unless asked for, there is no initiative, and a promise tag does nothing", async () => {
  const { mira, chances, pass, say } = living(undefined, { answers: [promising("2027-01-01 13:00")] });
  expect(await say()).toMatchObject({ text: "I will." });
  await pass(24 * HOUR, HOUR);
  expect([chances, await mira.jobs.list()]).toEqual([[], []]);
});

test("an unanswered reply gets one follow-up, which a message cancels, and groups and stories get none", async () => {
  const { mira, chances, pass, say, replies } = living({ followUps: true });
  await say("Mira, hello", lobby);
  await say("hello", { id: "story", kind: "direct", isolated: true });
  await say();
  await pass(4 * MINUTE);
  await mira.record({ room: dm, from: ann, text: "fine" });
  await pass(26 * MINUTE);
  expect(chances).toEqual([]);
  await say();
  await pass(HOUR);
  expect(chances).toEqual(["Fri 12:35 no answer"]);
  expect(replies.at(-1)).toMatchObject({ unprompted: true, room: { id: "dm" } });
});

test.each([
  ["speaks", undefined],
  ["stays silent", silent()],
])("topics come ever more rarely, wait for the morning and stop, if it %s", async (_, unprompted) => {
  const { chances, pass, say } = living(
    { topics: true, sleep: { from: "23:00", to: "7:30" } },
    { unprompted },
  );
  await say();
  await pass(5 * 24 * HOUR, 30 * MINUTE);
  expect(chances).toEqual(["Fri 16:00 quiet", "Sat 07:30 quiet", "Sun 07:30 quiet"]);
});

test("notBefore puts a topic off through a person's own night, and loses none", async () => {
  const isNightInTokyo = (now) => (now.getUTCHours() + 9) % 24 < 8;
  const notBefore = async (_, now) => (isNightInTokyo(now) ? new Date(+now + HOUR) : undefined);
  const { chances, pass, say } = living({ topics: true, notBefore });
  await say();
  await pass(5 * 24 * HOUR, 30 * MINUTE);
  expect(chances).toEqual(["Sat 00:00 quiet", "Sat 08:00 quiet", "Sun 00:00 quiet"]);
});

test("the daily budget survives a restart, and starts again at local midnight", async () => {
  const initiative = { topics: { afterMs: HOUR }, perDay: 2 };
  const first = living(initiative);
  await first.say();
  await first.pass(4 * HOUR, HOUR);
  await first.mira.close();
  const second = living(initiative, first.shared);
  await second.say();
  await second.pass(8 * HOUR, HOUR);
  expect([...first.chances, ...second.chances]).toEqual([
    "Fri 13:00 quiet",
    "Fri 15:00 quiet",
    "Sat 00:00 quiet",
  ]);
});

describe.each(STORES)("on %s", (_, store) => {
  test("a promise outlives its process, and is kept once, on its channel, even asleep and with no budget", async () => {
    const initiative = { promises: true, perDay: 0, sleep: { from: "23:00", to: "08:00", depth: "deep" } };
    const first = living(initiative, { store: store(), answers: [promising("2027-01-02 07:00")] });
    const channels = [testChannel(), testChannel(), testChannel()];
    await first.mira.connect(channels[0]);
    await channels[0].host.hear({ room: dm, from: ann, text: "wake me at 7", voice: true }).outcome;
    await first.mira.runDue();
    first.die();

    const heirs = [living(initiative, first.shared), living(initiative, first.shared)];
    await Promise.all(heirs.map(({ mira }, n) => mira.connect(channels[n + 1])));
    expect(await heirs[0].mira.promises.list({ room: dm })).toMatchObject([
      { at: new Date("2027-01-02T06:00Z") },
    ]);
    for (let hour = 0; hour < 24; hour++) {
      first.clock.skip(HOUR);
      await Promise.all(heirs.map(({ mira }) => mira.runDue()));
    }
    expect(heirs.flatMap(({ chances }) => chances)).toEqual(["Sat 07:00 promise has come"]);
    expect(channels.slice(1).flatMap(({ texts }) => texts)).toHaveLength(1);
    const [request] = heirs.flatMap(({ model }) => model.requests);
    expect(request.messages.at(-1).content).toMatch(/Keep this promise now: .*dentist/);
    expect(request.turn.frame.actions).not.toContain("silent");
  });
});

test("a promise whose turn fails is tried again, and kept once", async () => {
  let isDown = true;
  const unprompted = {
    type: "reply",
    chunks: {
      *[Symbol.iterator]() {
        if (isDown) throw new Error("Down.");
        yield "The dentist!";
      },
    },
  };
  const { chances, pass, say, replies, collect } = living(
    { promises: true },
    { answers: [promising("2027-01-01 12:05")], unprompted },
  );
  collect("turn.failed");
  await say();
  await pass(10 * MINUTE);
  isDown = false;
  await pass(3 * HOUR);
  expect(chances.map((chance) => chance.slice(4, 9))).toEqual(["12:05", "12:07", "12:15"]);
  expect(replies.map(({ text }) => text)).toEqual(["I will.", "The dentist!"]);
});

test("a promise that falls in an outage is kept when it ends, and a follow-up lapses", async () => {
  let isDown = true;
  const unprompted = {
    type: "reply",
    chunks: {
      *[Symbol.iterator]() {
        const fault = { kind: "transient" };
        if (isDown) throw new GreenroomError("provider_error", { message: "Down.", hint: "Wait.", fault });
        yield "The dentist!";
      },
    },
  };
  const { mira, pass, say, replies, collect } = living(
    { promises: true, followUps: true },
    { answers: [promising("2027-01-01 12:03")], unprompted },
  );
  collect("turn.failed");
  await say();
  await say("hello", { id: "other", kind: "direct" });
  await pass(40 * MINUTE);
  isDown = false;
  await pass(3 * MINUTE);
  expect(replies.slice(2).map(({ room, text }) => [room.id, text])).toEqual([["dm", "The dentist!"]]);
  expect(await mira.failures.list()).toEqual([]);
});

test("a promise that no turn keeps is reported in the end", async () => {
  const { chances, pass, say, failures, collect } = living(
    { promises: true },
    { answers: [promising("2027-01-01 12:05")], unprompted: fail() },
  );
  collect("turn.failed");
  await say();
  await pass(3 * HOUR);
  expect(chances).toHaveLength(5);
  expect(failures.splice(0)).toMatchObject([{ error: { message: expect.stringContaining("not kept") } }]);
});

test("a promise is kept on the timer, with no call from the host", async () => {
  const { clock, chances, say } = living(
    { promises: true },
    { background: "auto", answers: [promising("2027-01-01 12:01")] },
  );
  await say();
  await clock.advance(MINUTE + 1_000);
  expect(chances).toEqual(["Fri 12:01 promise has come"]);
});

test.each([
  ["2027-07-01 09:00", "2027-07-01T07:00Z"],
  ["2027-7-1 8:30", "2027-07-01T06:30Z"],
  ["Thu 2027-07-01T09:30:00", "2027-07-01T07:30Z"],
  ["2027-03-28 02:30", "2027-03-28T01:30Z"],
  ["2027-03-28 09:00", "2027-03-28T07:00Z"],
  ["2027-10-31 02:30", "2027-10-31T00:30Z"],
])("a promise for %s in Berlin falls at %s", async (local, instant) => {
  const { mira, say } = living({ promises: true }, { answers: [promising(local)] });
  await say();
  expect(await mira.promises.list({ room: dm })).toMatchObject([{ at: new Date(instant) }]);
});

test("a promise stays in its room, and can be moved, dropped, cancelled or erased with its message", async () => {
  const answers = [
    promising("2027-01-01 13:00"),
    reply("Hi."),
    promising("2027-01-01 14:00"),
    promising("2020-01-01 00:00"),
    promising("2027-01-01 13:00", "tea"),
    promising("2027-01-01 13:00"),
  ];
  const { mira, chances, pass, say, lastPrompt, shared } = living({ promises: true }, { answers });
  const open = () => mira.promises.list({ room: dm });
  await say();
  await say("Mira, hello", lobby);
  expect(lastPrompt()).not.toContain("dentist");
  await say("make it two");
  expect(lastPrompt()).toContain("dentist");
  expect(await open()).toMatchObject([{ at: new Date("2027-01-01T13:00Z") }]);
  await say("never mind");
  expect(await open()).toEqual([]);
  await say();
  await mira.promises.cancel((await open())[0].id);
  await say("again", dm, { id: "asked" });
  await mira.history.remove({ room: dm, id: "asked" });
  await pass(3 * HOUR, HOUR);
  expect([chances, await open()]).toEqual([[], []]);
  expect(JSON.stringify(shared.store.snapshot())).not.toContain("dentist");
});

test("a room holds ten promises and is told of any more, and one that downtime made hours late is reported instead", async () => {
  const answers = Array.from({ length: 12 }, (_, n) => promising("2027-01-01 13:00", `thing ${n}`));
  const { mira, chances, pass, say, failures } = living(
    { promises: true },
    { answers, gate: { limits: false } },
  );
  const said = [];
  mira.on("lines.stored", ({ lines }) => said.push(...lines.map(({ text }) => text)));
  while (answers.length > 0) await say();
  await expect.poll(() => said.filter((text) => text.includes("could not schedule"))).toHaveLength(2);
  await pass(4 * HOUR, 4 * HOUR);
  expect(chances).toEqual([]);
  expect(failures.splice(0).map(({ error }) => error.message)).toEqual(
    Array(10).fill(expect.stringContaining("not kept")),
  );
});

test("in light sleep only a mention or a direct message wakes it, for ten minutes", async () => {
  const { clock, say, lastPrompt } = living({ sleep: { from: "11:00", to: "14:00" } });
  expect(await say("Mira, hello", lobby)).toEqual({ status: "dropped", reasons: ["light_sleep"] });
  expect((await say("up?", lobby, { mentions: ["Mira"] })).status).toBe("replied");
  expect(lastPrompt()).toContain("groggy");
  expect((await say("Mira, sorry", lobby)).status).toBe("replied");
  clock.skip(10 * MINUTE);
  expect((await say("Mira, hello", lobby)).reasons).toEqual(["light_sleep"]);
  expect((await say()).status).toBe("replied");
});

test("in deep sleep nothing wakes it, and it comes back to a private chat when it gets up", async () => {
  const { chances, pass, say } = living({
    sleep: { from: "22:00", to: "14:00", days: ["Thu"], depth: "deep" },
  });
  expect(await say()).toEqual({ status: "dropped", reasons: ["deep_sleep"] });
  await pass(24 * HOUR, 30 * MINUTE);
  expect(chances).toEqual(["Fri 14:00 woken"]);
  expect((await say()).status).toBe("replied");
});

test("its schedule is in the prompt, and it raises nothing while busy", async () => {
  const schedule = [{ from: "09:00", to: "18:00", activity: "minding the shop", busy: true }];
  const { chances, pass, say, lastPrompt } = living({ schedule, topics: true, followUps: true });
  await say();
  expect(lastPrompt()).toContain("minding the shop");
  await pass(6 * HOUR + 5 * MINUTE, 5 * MINUTE);
  expect(chances).toEqual(["Fri 18:00 quiet"]);
  expect(() => living({ sleep: { from: "11pm", to: "7:00" } })).toThrow(/initiative\.sleep\.from/);
});
