import { GreenroomError } from "@greenroom/core";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { memoryStore } from "../memory-store/index.ts";
import {
  bob,
  inPrivate,
  mention,
  promptOf,
  spoken,
  stage,
  stalling,
  withFaults,
} from "../stage.test-support.ts";
import { manualClock } from "../testing/manual-clock.ts";
import { decide, reply } from "../testing/scripted-model.ts";

/** The store as a process leaves it when it dies in a turn on these messages. */
async function crashDuring(...messages) {
  const slow = stalling(["Hm"]);
  const { mira, store } = stage([slow.step]);
  mira.hear(messages[0]);
  await slow.reached;
  for (const message of messages.slice(1)) await mira.hear(message).accepted;
  return store.snapshot();
}

test("after a crash a room gets one merged turn, without waiting for the lease", async () => {
  const store = memoryStore(await crashDuring(inPrivate("one"), inPrivate("two")));
  const { model, clock, texts } = stage([reply("Both.")], { store });
  await clock.advance(0);
  expect(model.requests.map(({ turn }) => turn.frame.selectable)).toEqual([[1, 2]]);
  expect(await texts("chat")).toEqual(["one", "two", "Both."]);
});

test("after ten minutes a group's messages are stale, and a direct chat's are not", async () => {
  const clock = manualClock();
  clock.skip(11 * 60_000);
  const group = stage([], { store: memoryStore(await crashDuring(mention("old"))), clock });
  const direct = stage([reply("Sorry.")], { store: memoryStore(await crashDuring(inPrivate("old"))), clock });
  await clock.advance(0);
  expect(await group.mira.turns.list({ room: "lobby" })).toMatchObject([
    { outcome: { status: "dropped", reasons: ["stale"] } },
  ]);
  expect(await direct.texts("chat")).toEqual(["old", "Sorry."]);
});

test("a batch that fails three times is parked visibly, and the room goes on", async () => {
  let store = memoryStore(await crashDuring(inPrivate("poison", { id: "m1" })));
  for (let crash = 2; crash <= 3; crash++) {
    const slow = stalling();
    stage([slow.step], { store });
    await slow.reached;
    store = memoryStore(store.snapshot());
  }
  const { mira, clock } = stage([reply("Fine.")], { store });
  const failures = [];
  mira.on("turn.failed", ({ error }) => failures.push(error.code));
  await clock.advance(0);
  expect(failures).toEqual(["batch_parked"]);
  expect(await mira.failures.list({ room: "chat" })).toMatchObject([
    { status: "parked", messageIds: ["m1"] },
  ]);
  expect(await spoken(mira.hear(inPrivate("hello?")))).toBe("Fine.");
});

test("a message that is erased while its batch is being parked leaves no data behind", async () => {
  let store = memoryStore();
  for (let crash = 1; crash <= 3; crash++) {
    const slow = stalling();
    const { mira } = stage([slow.step], { store });
    if (crash === 1) mira.hear(inPrivate("poison", { id: "m1" }), { data: "card 4242" });
    await slow.reached;
    store = memoryStore(store.snapshot());
  }
  const get = store.records.get.bind(store.records);
  let erasing: Promise<unknown> | undefined;
  store.records.get = async (collection, ids) => {
    if (collection === "runs" && !erasing) {
      erasing = mira.history.remove({ room: "chat", id: "m1" });
      await erasing;
    }
    return get(collection, ids);
  };
  const { mira, clock } = stage([], { store });
  mira.on("turn.failed", () => {});
  await clock.advance(0);
  await mira.close();
  expect(erasing).toBeDefined();
  expect(JSON.stringify(store.snapshot())).not.toContain("4242");
});

test("a second holder leaves a live turn alone, and its caller gets the outcome from the store", async () => {
  const slow = stalling(["One"], ["."]);
  const first = stage([slow.step, reply("Two.")]);
  const { store, clock } = first;
  first.mira.hear(inPrivate("one"));
  await slow.reached;
  const second = stage([], { store, clock });
  const turn = second.mira.hear(inPrivate("two"));
  await clock.advance(50_000);
  slow.release();
  await clock.advance(1_000);
  expect(await spoken(turn)).toBe("Two.");
  expect(second.model.requests).toHaveLength(0);
});

test("a holder that was paused cannot write over its successor", async () => {
  const slow = stalling([], ["From the past."]);
  const paused = stage([slow.step]);
  const turn = paused.mira.hear(inPrivate("one"));
  await slow.reached;
  const later = manualClock();
  later.skip(15_000);
  const successor = stage([reply("Taken over.")], { store: paused.store, clock: later });
  await later.advance(0);
  slow.release();
  expect(await turn.outcome).toMatchObject({ status: "failed", error: { code: "lease_lost" } });
  expect(await successor.texts("chat")).toEqual(["one", "Taken over."]);
});

test("closing releases the lease, leaves no timer, and the next start answers what was left", async () => {
  const slow = stalling();
  const { mira, store, clock } = stage([slow.step]);
  const turn = mira.hear(inPrivate("one"));
  await slow.reached;
  await mira.close();
  expect([(await turn.outcome).status, clock.timers]).toEqual(["interrupted", 0]);
  expect((await mira.hear("more").outcome).error.code).toBe("closed");
  const next = stage([reply("Back.")], { store });
  await next.clock.advance(0);
  expect(await next.texts("chat")).toEqual(["one", "Back."]);
});

test("closing with drainMs lets a turn finish", async () => {
  const slow = stalling([], ["Done."]);
  const { mira } = stage([slow.step]);
  const turn = mira.hear(inPrivate("one"));
  await slow.reached;
  const closed = mira.close({ drainMs: 20_000 });
  slow.release();
  await closed;
  expect(await turn.outcome).toMatchObject({ status: "replied" });
});

test("in manual mode no timer outlives a call, and runDue ends a wait", async () => {
  const { mira, clock, texts } = stage(
    [decide({ action: "wait", reasons: ["unfinished_thought"] }), reply("Go on.")],
    { background: "manual", protocol: "tags" },
  );
  await mira.hear(inPrivate("so")).outcome;
  await clock.advance(60_000);
  expect([clock.timers, await texts("chat")]).toEqual([0, ["so"]]);
  await mira.runDue();
  expect([clock.timers, await texts("chat")]).toEqual([0, ["so", "Go on."]]);
});

test("a store that fails gives a coded error, loses nothing accepted, and the room recovers", async () => {
  let down = false;
  const store = withFaults(memoryStore(), () => {
    if (down) throw new GreenroomError("storage_error", { message: "Disk full.", hint: "Free some." });
  });
  const slow = stalling([], ["Lost."]);
  const { mira, model, clock, texts } = stage([slow.step, reply("Again.")], { store });
  const turn = mira.hear(inPrivate("one"));
  await slow.reached;
  down = true;
  const refused = mira.hear(inPrivate("two"));
  expect([await refused.accepted, (await refused.outcome).error.code]).toEqual([false, "storage_error"]);
  slow.release();
  expect((await turn.outcome).error.code).toBe("storage_error");
  down = false;
  await clock.advance(15_000);
  expect(await texts("chat")).toEqual(["one", "Again."]);
  expect(promptOf(model.requests[1])).not.toContain("Lost");
});

test("however three holders interleave, each message is stored once and answered by exactly one turn", async () => {
  const arrival = fc.record({ holder: fc.nat(2), id: fc.nat(11), pauseMs: fc.constantFrom(0, 0, 50, 900) });
  const property = fc.asyncProperty(fc.array(arrival, { minLength: 1, maxLength: 25 }), async (arrivals) => {
    const store = memoryStore();
    const clock = manualClock();
    const slowReply = () => new Promise((resolve) => clock.after(300, () => resolve(reply("Noted."))));
    const holders = [0, 1, 2].map(() => stage(slowReply, { store, clock, gate: { limits: false } }).mira);
    const turns = [];
    for (const { holder, id, pauseMs } of arrivals) {
      turns.push(holders[holder].hear(mention(`message ${id}`, { id: `m${id}`, from: bob })));
      if (pauseMs) await clock.advance(pauseMs);
    }
    await clock.advance(10_000);
    for (const turn of turns) expect((await turn.outcome).status).toMatch(/replied|dropped/);
    const heard = (await holders[0].history.list({ room: "lobby" })).filter(({ from }) => from.id === bob.id);
    expect(heard.map(({ id }) => id).sort()).toEqual([...new Set(arrivals.map(({ id }) => `m${id}`))].sort());
    expect((await holders[0].turns.list({ room: "lobby" })).flatMap(({ seqs }) => seqs)).toEqual(
      heard.map(({ seq }) => seq),
    );
    await Promise.all(holders.map((holder) => holder.close()));
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});
