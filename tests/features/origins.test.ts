import { defineFeature, defineJob, type FeatureHost, memoryStore } from "greenroom";
import { reply } from "greenroom/testing";
import { expect, test } from "vitest";
import * as z from "zod";
import { character } from "../support/character-rig.ts";

const [ann, bo] = ["Ann", "Bo"].map((name) => ({ id: name.toLowerCase(), name }));
const lobby = { id: "lobby", kind: "group" } as const;
const staff = { id: "staff", kind: "group" } as const;
const dm = { id: "dm", kind: "direct" } as const;
const HOUR_MS = 3_600_000;

/** A character whose feature has one job, and hands its host to the test. */
function hosted(run = (_words: string, _context, _host: FeatureHost): unknown => undefined) {
  let host: FeatureHost;
  const job = defineJob({
    name: "later",
    input: z.string(),
    attempts: 1,
    run: (words, context) => run(words, context, host),
  });
  const setup = (given) => {
    host = given;
    return { jobs: [job] };
  };
  const store = memoryStore();
  const features = [defineFeature({ name: "relay", setup })];
  const rig = character(() => reply("Poor soul."), { store, features, background: "manual" });
  async function say(room, from, messageId, text = "Hello.") {
    await rig.mira.record({ room, from, id: messageId, text });
    return { room, from, messageId };
  }
  const textsIn = async (room) => (await rig.mira.history.list({ room })).map(({ text }) => text);
  const stored = () => JSON.stringify(store.snapshot());
  return { ...rig, host, job, say, textsIn, stored };
}

const TARGETS = [{ room: "dm", id: "a1" }, { person: "ann" }];

test.each(TARGETS)("erasing %j takes her jobs in every state, and leaves his", async (target) => {
  const [started, aborted] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const { mira, host, job, say, stored, clock, failures } = hosted(async (words, context) => {
    await context.checkpoint(words);
    if (words.endsWith("fails")) throw new Error(words);
    if (!words.endsWith("runs")) return { summary: words };
    context.signal.addEventListener("abort", () => aborted.resolve());
    started.resolve();
    await aborted.promise;
  });
  const [hers, his] = [await say(dm, ann, "a1"), await say(lobby, bo, "b1")];
  const dueAt = clock.now() + HOUR_MS;
  for (const words of ["insulin fails", "insulin ends"]) await host.jobs.start(job, words, { origin: hers });
  await mira.runDue();
  expect(failures.splice(0)).toHaveLength(1);
  const queued = await mira.jobs.start(job, "insulin waits", { dueAt, origin: hers });
  const kept = await host.jobs.start(job, "bread", { dueAt, origin: his });
  await host.jobs.start(job, "insulin runs", { key: "busy", origin: hers });
  const running = mira.runDue();
  await started.promise;
  await host.jobs.start(job, "insulin next", { key: "busy", origin: hers });

  await mira.history.remove(target);
  await Promise.all([aborted.promise, running]);
  expect(stored()).not.toContain("insulin");
  const statuses = [await mira.jobs.get(queued.id), await mira.jobs.get(kept.id)].map(({ status }) => status);
  expect(statuses).toEqual(["cancelled", "queued"]);
});

test("a job that is started again keeps its earlier origin only along with a cursor", async () => {
  const { mira, host, job, say, stored, clock } = hosted((words, { checkpoint }) =>
    checkpoint(words).then(() => {}),
  );
  const [hers, his] = [await say(lobby, ann, "a1"), await say(lobby, bo, "b1")];
  const dueAt = clock.now() + HOUR_MS;
  await host.jobs.start(job, "insulin", { key: "ran", origin: hers });
  await mira.runDue();
  await host.jobs.start(job, "insulin", { key: "waited", dueAt, origin: hers });
  for (const key of ["ran", "waited"]) await host.jobs.start(job, "bread", { key, dueAt, origin: his });
  await mira.memory.forget({ person: "ann" });
  expect(stored()).not.toContain("insulin");
  expect(await mira.jobs.list({ name: "later", status: "queued" })).toMatchObject([{ key: "waited" }]);
});

test.each(TARGETS)(
  "erasing %j takes what was told of her in another room, with its answer",
  async (target) => {
    const { mira, host, job, say, textsIn, stored } = hosted(async (text, { origin }, { notify, say }) => {
      await notify({ room: "staff", text, origin, respond: "always" });
      await say({ room: "lobby", text, origin });
    });
    const [hers, his] = [await say(dm, ann, "a1"), await say(staff, bo, "b1")];
    await say(lobby, bo, "b2");
    await host.jobs.start(job, "A customer needs insulin.", { origin: hers });
    await mira.runDue();
    await mira.notify({ room: staff, text: "The insulin was sent.", origin: hers }, { respond: "always" })
      .outcome;
    await mira.notify({ room: staff, text: "Bo is in.", origin: his }, { respond: "always" }).outcome;
    expect([await textsIn(staff), await textsIn(lobby)].map(({ length }) => length)).toEqual([7, 2]);

    await mira.history.remove(target);
    expect([await textsIn(staff), await textsIn(lobby)]).toEqual([
      ["Hello.", "Bo is in.", "Poor soul."],
      ["Hello."],
    ]);
    expect(stored()).not.toContain("insulin");
  },
);

test("a notice about someone who never spoke goes with them, as does one that came of it", async () => {
  const { mira, say, textsIn, stored } = hosted();
  await say(staff, bo, "b1");
  const never = { respond: "never" } as const;
  await mira.notify({ room: staff, id: "n1", text: "Cy paid.", origin: { from: { id: "cy-7" } } }, never)
    .outcome;
  await mira.notify({ room: staff, text: "Thank Cy.", origin: { messageId: "n1" } }, never).outcome;
  await mira.memory.forget({ person: "cy-7" });
  expect(await textsIn(staff)).toEqual(["Hello."]);
  expect(stored()).not.toMatch(/Cy /);
});

test("nothing stays that is started or said before, during or after the erasure of its message", async () => {
  for (let ticks = 0; ticks < 400; ticks += 13) {
    const { mira, host, job, say, stored, clock } = hosted();
    const origin = await say(dm, ann, "a1");
    await say(staff, bo, "b1");
    const erasing = mira.history.remove({ room: dm, id: "a1" });
    for (let tick = 0; tick < ticks; tick++) await null;
    const late = () => [
      host.jobs.start(job, "insulin", { dueAt: clock.now() + HOUR_MS, origin }),
      host.say({ room: "staff", text: "insulin", origin }),
      mira.notify({ room: staff, text: "insulin", origin }, { respond: "never" }).outcome,
    ];
    await Promise.all([erasing, ...late()]);
    await Promise.all(late());
    await clock.advance(60_000);
    await mira.runDue();
    expect(stored(), `after ${ticks} ticks`).not.toContain("insulin");
  }
});

test("a feature must say whose data it passes on", async () => {
  const { host, job, say, textsIn } = hosted();
  await say(staff, bo, "b1");
  const words = { room: "staff", text: "insulin" };
  const calls = [
    host.jobs.start(job, "insulin"),
    host.jobs.start(job, "insulin", { origin: { messageId: "b1" } }),
    host.notify(words),
    host.notify({ ...words, origin: "bo" }),
    host.say(words),
  ];
  const refusal = { reason: { code: "invalid_input", message: expect.stringContaining("origin") } };
  expect(await Promise.allSettled(calls)).toMatchObject(calls.map(() => refusal));
  expect(await textsIn(staff)).toEqual(["Hello."]);
});
