import { mood, schedules, stickers } from "greenroom";
import { readAll } from "greenroom/core";
import { openaiModel } from "greenroom/openai";
import { createServer } from "greenroom/server";
import { manualClock, raw, reply, silent, testChannel } from "greenroom/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { character } from "../support/character-rig.ts";
import { square } from "../support/pictures.ts";
import { STORES } from "../support/work-rig.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const person = (id) => ({ id, name: id });
const [ann, bo, cy] = ["ann", "bo", "cy"].map(person);
const lobby = { id: "lobby", kind: "group" };
const dm = { id: "dm", kind: "direct" };
const textOf = (request) => request.messages.map(({ content }) => content).join("\n");

/** Ann is the owner. It begins on Friday 2027-01-01 at noon in Berlin, and gives `answers` before anything else. */
async function living(features, { start = "2027-01-01T12:00+01:00", describe = undefined, ...options } = {}) {
  const answers = [];
  const rig = character(
    (request) =>
      request.purpose === "stickers" ? describe(request) : (answers.shift() ?? reply(crypto.randomUUID())),
    {
      features,
      timeZone: "Europe/Berlin",
      background: "manual",
      typingDelays: false,
      gate: { limits: false },
      clock: manualClock(Date.parse(start)),
      ...options,
    },
  );
  const { mira, clock } = rig;
  await mira.rooms.update({ room: lobby });
  return {
    ...rig,
    async pass(ms, stepMs = ms) {
      for (let passed = 0; passed < ms; passed += stepMs) {
        clock.skip(stepMs);
        await mira.runDue();
      }
    },
    async ask(answer, from = bo, room = lobby, id = undefined) {
      answers.push(typeof answer === "string" ? reply(answer) : answer);
      const outcome = await mira.hear({ id, room, from, text: "Please?" }, { respond: "always" }).outcome;
      await mira.runDue();
      return outcome;
    },
    command: async (text, from) => (await mira.hear({ room: lobby, from, text }).outcome).text,
    /** When it said these words, in UTC. */
    timesOf: async (words) =>
      (await mira.history.list({ room: "lobby" }))
        .filter(({ text }) => text === words)
        .map(({ at }) => at.toISOString().slice(5, 16)),
  };
}

describe("schedules", () => {
  const scheduling = async (options, limits) => {
    const rig = await living([schedules(limits)], options);
    return { ...rig, api: rig.mira.feature("schedules") };
  };
  const daily = (what, cron = "0 9 * * *") => `Agreed, ${what}.<promise cron="${cron}" what="${what}"/>`;
  const cues = (model) =>
    model.requests.filter((request) => textOf(request).includes("Keep this promise now"));

  test.each([
    ["skip", "2027-03-27T00:00Z", ["03-27T01:30", "03-28T01:00", "03-29T00:30"]],
    ["repeat", "2027-10-30T00:00Z", ["10-30T00:30", "10-31T00:30", "11-01T01:30"]],
  ])("a time that the clocks %s is kept once", async (_, start, expected) => {
    const { api, pass, timesOf, model } = await scheduling({ start });
    await api.add({ room: "lobby", cron: "30 2 * * *", text: "Lamp check." });
    await pass(2 * DAY + 3 * HOUR, 30 * MINUTE);
    expect(await timesOf("Lamp check.")).toEqual(expected);
    expect(model.requests).toEqual([]);
  });

  test.each(STORES)("two processes on %s say each run once", async (_, open) => {
    const first = await scheduling({ store: open() });
    const second = await scheduling(first.shared);
    await first.api.add({ room: "lobby", cron: "0 * * * *", text: "Bong." });
    await second.api.add({ room: "lobby", at: "2027-01-01 13:00", prompt: "the tide" });
    for (let hour = 0; hour < 2; hour++) {
      first.clock.skip(HOUR);
      await Promise.all([first.mira.runDue(), second.mira.runDue()]);
    }
    expect(await first.timesOf("Bong.")).toEqual(["01-01T12:00", "01-01T13:00"]);
    expect([...cues(first.model), ...cues(second.model)].map(textOf)).toEqual([
      expect.stringContaining("the tide"),
    ]);
    expect(await first.api.list()).toMatchObject([{ text: "Bong.", localTime: "Fri 2027-01-01 15:00" }]);
  });

  test("after downtime only the last run is made, if it is recent, even when the program sets it again", async () => {
    const { api, pass, timesOf, clock } = await scheduling();
    const hourly = { id: "bell", room: "lobby", cron: "0 * * * *", text: "Bong." };
    await api.add(hourly);
    await api.add({ room: "lobby", cron: "0 9 * * *", text: "Morning." });
    clock.skip(3 * DAY + 10 * MINUTE);
    await api.add(hourly);
    await pass(MINUTE);
    expect(await timesOf("Bong.")).toEqual(["01-04T11:11"]);
    expect(await timesOf("Morning.")).toEqual([]);
    expect((await api.list()).map(({ localTime }) => localTime)).toEqual([
      "Mon 2027-01-04 13:00",
      "Tue 2027-01-05 09:00",
    ]);
  });

  test("a paused room misses recurring runs, and gets a one-off if it resumes in time", async () => {
    const { mira, api, pass, timesOf, model } = await scheduling();
    await api.add({ room: "lobby", cron: "0 13 * * *", text: "Lunch." });
    await api.add({ room: "lobby", cron: "0 13 * * *", prompt: "the menu" });
    await api.add({ room: "lobby", at: "2027-01-01 13:00", text: "Once." });
    await mira.rooms.update({ room: "lobby", paused: true });
    await pass(HOUR);
    expect(await mira.history.list({ room: "lobby" })).toEqual([]);
    await mira.rooms.update({ room: "lobby", paused: false });
    await pass(10 * MINUTE);
    expect([await timesOf("Lunch."), await timesOf("Once."), model.requests]).toEqual([
      [],
      ["01-01T12:10"],
      [],
    ]);
  });

  test("a stranger's recurring request ends after its runs, and an owner's goes on", async () => {
    const { api, ask, pass, model } = await scheduling({ initiative: { promises: true } }, { runs: 2 });
    await ask(daily("water the fern"));
    await ask(daily("wind the clock", "0 10 * * *"), ann);
    await pass(4 * DAY, HOUR);
    const kept = cues(model).map((request) => /now: <memory[^>]*>\s*(\w+)/.exec(textOf(request))[1]);
    expect(kept).toEqual(["water", "wind", "water", "wind", "wind", "wind"]);
    expect(await api.list()).toMatchObject([{ prompt: "wind the clock", askedBy: "ann" }]);
  });

  test("a stranger's limits hold across rooms, and the room is told of a refusal", async () => {
    const { api, ask, replies } = await scheduling({}, { perPerson: 2 });
    const refusals = () => replies.filter(({ text }) => text.startsWith("I could not schedule")).length;
    await ask(daily("spam", "* * * * *"));
    await vi.waitFor(() => expect(refusals()).toBe(1));
    await ask(daily("one"));
    await ask(daily("two"), bo, dm);
    await ask(daily("three"));
    await vi.waitFor(() => expect(refusals()).toBe(2));
    await ask('Dropped.<promise at="2020-01-01 00:00" what="one"/>', cy);
    expect((await api.list()).map(({ prompt }) => prompt).sort()).toEqual(["one", "two"]);
  });

  test("people list a room's requests and cancel their own, and only owners see the host's", async () => {
    const { api, ask, command } = await scheduling();
    await api.add({ room: "lobby", cron: "0 8 * * *", prompt: "SECRET plan" });
    await ask(daily("stretch"));
    await ask(daily("PRIVATE pills"), bo, dm);
    const listing = await command("/schedules", cy);
    expect(listing).toMatch(/^\w{4}: Sat 2027-01-02 09:00 .* stretch\n[^\n]+$/);
    expect(await command("/schedules", ann)).toMatch(/^\w{4}: .* \(`0 8 \* \* \*`\) …$/m);
    expect(await command(`/unschedule ${listing.slice(0, 4)}`, cy)).toContain("Only the person");
    expect(await command(`/取消定时 ${listing.slice(0, 4)}`, bo)).toBe("已取消。");
    expect(await command("/schedules", bo)).toBe("Nothing is scheduled here.");
  });

  test("a person's requests are exported and erased with them, as is what is set in their own room", async () => {
    const { mira, api, ask, pass, model } = await scheduling();
    await ask(daily("stretch"));
    await ask("Hello.", bo, dm);
    await api.add({ room: "dm", cron: "0 9 * * *", prompt: "Bo's knee" });
    await api.add({ room: "lobby", cron: "0 9 * * *", text: "Morning." });
    expect((await mira.memory.export({ person: "bo" })).promises).toMatchObject([
      { what: "stretch", cron: "0 9 * * *" },
    ]);
    await mira.memory.forget({ person: "bo" });
    expect(await api.list()).toMatchObject([{ text: "Morning." }]);
    await pass(DAY, HOUR);
    expect(cues(model)).toEqual([]);
  });

  test.each([
    [{ cron: "* * * * * *" }, "bad_cron"],
    [{ cron: "61 9 * * *" }, "bad_cron"],
    [{ cron: "0 0 30 2 *" }, "bad_cron"],
    [{ at: "2027-02-30 09:00" }, "past_time"],
    [{ at: new Date(0) }, "past_time"],
    [{ at: "2027-02-01 09:00", cron: "0 9 * * *" }, undefined],
  ])("%j is refused", async (timing, reason) => {
    const { api } = await scheduling();
    const added = api.add({ room: "lobby", text: "Hi.", ...timing });
    await expect(added).rejects.toMatchObject({ code: "invalid_input", ...(reason && { reason }) });
    expect(await api.list()).toEqual([]);
  });
});

describe("mood", () => {
  const feeling = async (options) => {
    const rig = await living([mood()], options);
    return { ...rig, api: rig.mira.feature("mood") };
  };
  const hurt = async ({ ask, api }) => {
    expect(await ask('Charming.<feel emotion="annoyed"/>', bo, lobby, "insult")).toMatchObject({
      text: "Charming.",
    });
    await vi.waitFor(async () => expect((await api.get("lobby")).name).toBe("irritated"));
  };

  test("colours later turns of its own room after the cached prefix, at no further call, until time settles it", async () => {
    const rig = await feeling();
    const { ask, api, model, pass } = rig;
    await hurt(rig);
    await ask("Yes.");
    const [before, after] = model.requests;
    expect(after.messages.at(-1).content).toContain("You feel irritated");
    expect(after.messages[0]).toEqual(before.messages[0]);
    expect(textOf({ messages: after.messages.slice(0, -1) })).not.toContain("You feel");
    await ask("Hello.", bo, dm);
    await pass(2 * HOUR);
    await ask("Indeed.");
    expect(model.requests.map((request) => textOf(request).includes("You feel"))).toEqual([
      false,
      true,
      false,
      false,
    ]);
    expect(await api.get("lobby")).toMatchObject({ name: "calm", talkativeness: 1 });
  });

  test("outlasts the process, and goes with the message that caused it", async () => {
    const rig = await feeling();
    await hurt(rig);
    expect((await (await feeling(rig.shared)).api.get("lobby")).name).toBe("irritated");
    await rig.mira.history.remove({ room: "lobby", id: "insult" });
    await rig.ask("Yes.");
    expect(textOf(rig.model.requests.at(-1))).not.toContain("You feel");
  });

  test("changes how often the gate lets chatter through", async () => {
    async function turnsIn(emotion) {
      const { mira, model } = character(() => silent(), {
        features: [mood()],
        gate: { mode: "frequency", talkRate: 0.2 },
      });
      await mira.rooms.update({ room: lobby });
      await mira.feature("mood").stir({ room: "lobby", emotion, strength: 1 });
      for (let line = 0; line < 24; line++)
        await mira.hear({
          room: lobby,
          from: line % 2 ? bo : cy,
          text: `The crate number ${line} is on the quay`,
        }).outcome;
      return model.requests.length;
    }
    const [low, calm, high] = [await turnsIn("cry"), await turnsIn("normal"), await turnsIn("starry_eyes")];
    expect(low).toBeLessThan(calm);
    expect(high).toBeGreaterThan(calm);
  });

  test("a flood of pokes counts once, and steady poking irritates", async () => {
    const { mira, api, clock } = await feeling();
    const poke = () =>
      mira.hear({ type: "poke", room: lobby, from: bo, target: "Mira" }, { respond: "never" }).outcome;
    for (let count = 0; count < 10; count++) expect(await poke()).toMatchObject({ status: "dropped" });
    await vi.waitFor(async () => expect((await api.get("lobby")).pleasure).toBeCloseTo(-0.1));
    clock.skip(MINUTE);
    await poke();
    await vi.waitFor(async () => expect((await api.get("lobby")).name).toBe("irritated"));
    await api.settle("lobby");
    expect(await api.get("lobby")).toMatchObject({ pleasure: 0, energy: 0 });
  });
});

describe("stickers", () => {
  const cat = () => raw('{"description":"A grinning cat","emotions":["joyful","unheard-of"]}');
  const collecting = async (options, own) => {
    const rig = await living([stickers(own)], { describe: cat, ...options });
    const send = (id, shade, room = lobby, from = bo) => {
      const attachments = [{ name: "cat", mediaType: "image/png", bytes: square(shade) }];
      return rig.mira.hear(
        { id, room, from, text: "[sticker: cat]", sticker: true, attachments },
        { respond: "never" },
      ).outcome;
    };
    return { ...rig, api: rig.mira.feature("stickers"), send };
  };

  test("are described once, chosen by emotion, and alone are a reply whose picture goes with it", async () => {
    const { mira, api, model, ask } = await collecting();
    await ask("Hello.");
    expect(textOf(model.requests[0])).not.toContain("sticker");
    const { id } = await api.add({ bytes: square(1) });
    await api.add({ bytes: square(2), emotions: ["sad"] });
    await mira.runDue();
    expect(await api.add({ bytes: square(1) })).toMatchObject({
      id,
      description: "A grinning cat",
      emotions: ["happy"],
    });
    await mira.runDue();
    const looks = model.requests.filter(({ purpose }) => purpose === "stickers");
    expect(looks.map(({ messages }) => messages.at(-1).images)).toEqual([
      [{ mediaType: "image/png", source: square(1) }],
    ]);

    const outcome = await ask('<emoji emotion="delighted"/>');
    expect(model.requests.at(-1).messages[0].content).toContain("these emotions: happy, sad.");
    expect(outcome).toMatchObject({
      status: "replied",
      text: "",
      sticker: "happy",
      artifacts: [{ sticker: true }],
    });
    await api.remove(id);
    const fileId = outcome.artifacts[0].id;
    expect(await readAll(await mira.files("lobby").read(fileId))).toEqual(square(1));
    await mira.history.remove({ room: "lobby", id: outcome.messageId });
    await expect(mira.files("lobby").get(fileId)).rejects.toMatchObject({ code: "not_found" });
  });

  test("one that another process has just removed gives way to another", async () => {
    const { mira, api, ask, shared } = await collecting({ random: () => 0 });
    for (const shade of [1, 2]) await api.add({ bytes: square(shade), emotions: ["happy"] });
    await ask("Hello.");
    const [first, second] = await api.list();
    const other = character([], { ...shared, features: [stickers()], background: "manual" }).mira;
    await other.feature("stickers").remove(first.id);
    const { artifacts } = await ask('<emoji emotion="happy"/>');
    const sent = await readAll(await mira.files("lobby").read(artifacts[0].id));
    expect(sent).toEqual((await api.read(second.id)).bytes);
  });

  test("a sticker that the library lacks is left out, and alone is asked for again", async () => {
    const { api, ask } = await collecting();
    await api.add({ bytes: square(2), emotions: ["sad"] });
    expect(await ask('Ha.<emoji emotion="happy"/>', bo, dm)).toMatchObject({ text: "Ha.", artifacts: [] });
    const { status, text } = await ask('<emoji emotion="happy"/>', bo, dm);
    expect([status, text === ""]).toEqual(["replied", false]);
  });

  test.each([
    [
      true,
      [
        { type: "text", text: "Ha." },
        { type: "sticker", sticker: "happy", fileId: expect.any(String) },
      ],
    ],
    [false, [{ type: "text", text: "Ha." }]],
  ])("a channel with sendsStickers %s", async (sendsStickers, sent) => {
    const { mira, model } = character([reply('Ha.<emoji emotion="happy"/>')], {
      features: [stickers()],
      typingDelays: false,
    });
    await mira.feature("stickers").add({ bytes: square(1), emotions: ["happy"] });
    const channel = testChannel({ sendsStickers });
    await mira.connect(channel);
    await channel.host.hear({ room: dm, from: ann, text: "Knock knock.", voice: true }).outcome;
    await vi.waitFor(() => expect(channel.sent).toMatchObject(sent));
    expect(textOf(model.requests[0]).includes("sticker")).toBe(sendsStickers);
  });

  test("a model that refuses images is not believed, and the operator describes the sticker", async () => {
    const answer = {
      choices: [
        {
          index: 0,
          delta: { content: '{"description":"Made up","emotions":["happy"]}' },
          finish_reason: "stop",
        },
      ],
    };
    const fetch = async (_url, { body }) =>
      body.includes("image_url")
        ? Response.json({ error: { message: "This model does not support images." } }, { status: 400 })
        : new Response(`data: ${JSON.stringify(answer)}\n\ndata: [DONE]\n\n`, {
            headers: { "content-type": "text/event-stream" },
          });
    const model = openaiModel({ model: "blind", baseURL: "http://127.0.0.1/v1", apiKey: "none", fetch });
    const { mira, api } = await collecting({}, { model });
    const { id } = await api.add({ bytes: square(1) });
    await mira.runDue();
    expect(await api.list()).toMatchObject([{ status: "undescribed", description: "", emotions: [] }]);
    expect(await api.describe(id, { description: "A square", emotions: ["smug"] })).toMatchObject({
      status: "ready",
    });
  });

  test("those seen in a room cost no call, go with their message, and stay once approved", async () => {
    const { mira, api, model, send } = await collecting();
    for (const [id, shade] of [
      ["a", 1],
      ["b", 2],
      ["again", 2],
      ["c", 3],
    ]) {
      await send(id, shade);
      await api.seen();
    }
    expect(await api.seen()).toHaveLength(3);
    await mira.runDue();
    expect([model.requests, await api.list()]).toEqual([[], []]);
    const [kept, refused] = await api.seen();
    await api.approve(kept.id);
    await api.dismiss(refused.id);
    for (const shade of [1, 2, 3]) await send(`repeat-${shade}`, shade);
    expect(await api.seen()).toHaveLength(1);
    await mira.memory.forget({ person: "bo" });
    expect([await api.seen(), await api.list()]).toMatchObject([[], [{ id: kept.id }]]);
  });

  test("one room cannot crowd out another's", async () => {
    const { api, send, clock } = await collecting();
    await send("theirs", 200, dm, cy);
    for (let shade = 0; shade < 20; shade++) {
      clock.skip(1_000);
      await send(`flood-${shade}`, shade);
    }
    const rooms = (await api.seen()).map(({ room }) => room);
    expect(rooms).toEqual([...Array(15).fill("lobby"), "dm"]);
  });
});

test("over HTTP they are the operator's, and bad input is refused", async () => {
  const { mira, shared } = await living([schedules(), stickers()]);
  const authenticate = (request) =>
    request.headers.get("authorization") === "Bearer bo" ? { person: bo } : undefined;
  const server = createServer({ store: shared.store, characters: [mira], authenticate });
  onTestFinished(() => server.close({ drainMs: 0 }));
  const call = (method, path, body, token = server.token) =>
    server.fetch(
      new Request(`http://localhost/api/characters/Mira/${path}`, {
        method,
        body,
        headers: { authorization: `Bearer ${token}` },
      }),
    );
  const add = (at) => call("POST", "schedules", JSON.stringify({ room: "lobby", text: "Hi.", at }));
  expect(await (await add("2027-07-01T09:00")).json()).toMatchObject({ at: "2027-07-01T07:00:00.000Z" });
  expect(await (await add("2027-07-01T09:00:00Z")).json()).toMatchObject({
    localTime: "Thu 2027-07-01 11:00",
  });
  const statuses = [
    await add("soon"),
    await call("POST", "stickers", '<svg onload="alert(1)"/>'),
    await call("POST", "stickers", new Uint8Array(2 ** 20 + 1)),
    await call("GET", "schedules", undefined, "bo"),
    await call("GET", "stickers", undefined, "bo"),
    await call("GET", "moods"),
  ].map(({ status }) => status);
  expect(statuses).toEqual([400, 400, 413, 403, 403, 404]);
});
