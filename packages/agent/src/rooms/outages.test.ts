import { defineTool, GreenroomError, sleep } from "@greenroom/core";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { memoryStore } from "../memory-store/index.ts";
import { ann, bob, inPrivate, mention, promptOf, stage } from "../stage.test-support.ts";
import { manualClock } from "../testing/manual-clock.ts";
import { callTool, fail, reply } from "../testing/scripted-model.ts";
import { testChannel } from "../testing/test-channel.ts";
import { recordFailure } from "./stored/failures.ts";

const MINUTE = 60_000;
const failure = (fault) => new GreenroomError("provider_error", { message: "No.", hint: "Wait.", fault });
const outage = (retryAfterMs) => failure({ kind: "transient", retryAfterMs });
const wrongKey = failure(undefined);

/** Mira behind a channel. Her service throws `service.error` while there is one, and otherwise follows `script`. */
async function serving(error, { channel: platform, ...options } = {}, script = () => reply("Here.")) {
  const service = { error };
  const clock = options.clock ?? manualClock();
  const store = options.store ?? memoryStore();
  const staged = stage((request) => (service.error ? fail(service.error) : script(request)), {
    ...options,
    clock,
    store,
  });
  const failed = [];
  staged.mira.on("turn.failed", (event) => failed.push(event));
  staged.mira.on("delivery.failed", () => {});
  const channel = testChannel(platform);
  await staged.mira.connect(channel);
  /** Resolves to the outcome, once the message has settled. */
  async function hear(message) {
    const turn = channel.host.hear(message);
    await clock.advance(1_000);
    return turn.outcome;
  }
  return {
    ...staged,
    clock,
    store,
    service,
    channel,
    failed,
    hear,
    calls: () => staged.model.requests.length,
  };
}

const inRoom = (number, text = "Hello?") => inPrivate(text, { room: { id: `dm${number}`, kind: "direct" } });

describe("what a channel brought", () => {
  test("waits for Retry-After, with later messages, and gets one answer", async () => {
    const { mira, hear, clock, service, channel, model, failed, calls } = await serving(outage(30_000));
    expect(await hear(inPrivate("Where is my order?"))).toEqual({ status: "deferred", reasons: [] });
    expect(failed).toMatchObject([{ retryAt: clock.now() - 200 + 30_000 }]);
    service.error = undefined;
    expect((await hear(inPrivate("It is A-1."))).status).toBe("deferred");
    await clock.advance(28_000);
    expect(calls()).toBe(1);
    await clock.advance(2_000);
    expect([channel.sent.map(({ room }) => room.id), calls()]).toEqual([["chat"], 2]);
    expect(model.requests.map(({ turn }) => turn.frame.selectable)).toContainEqual([1, 2]);
    expect(await mira.failures.list()).toEqual([]);
  });

  test("in a new room is not even tried while a repeated Retry-After runs", async () => {
    const { hear, clock, service, channel, calls } = await serving(outage(30_000));
    await hear(inRoom(1));
    await clock.advance(35_000);
    service.error = undefined;
    expect([(await hear(inRoom(2))).status, calls()]).toEqual(["deferred", 2]);
    await clock.advance(30_000);
    expect(channel.texts).toEqual(["Here.", "Here."]);
  });

  test("in many rooms costs a probe at a time, and comes back by degrees", async () => {
    const clock = manualClock();
    const atOnce = [];
    let running = 0;
    async function* slowly() {
      atOnce.push(++running);
      await sleep(clock, 1_000);
      running--;
      yield "Here.";
    }
    const { channel, service, calls } = await serving(outage(), { clock }, () => reply(slowly()));
    // One sender in them all would meet a stranger's limit.
    for (let room = 0; room < 150; room++)
      channel.host.hear({ ...inRoom(room), from: { id: `person${room}`, name: "Ann" } });
    await clock.advance(5 * MINUTE);
    expect(calls() - 150).toBeLessThanOrEqual(8);
    service.error = undefined;
    await clock.advance(2 * MINUTE);
    expect(new Set(channel.sent.map(({ room }) => room.id)).size).toBe(150);
    expect([channel.sent.length, atOnce.slice(0, 2), Math.max(...atOnce)]).toEqual([150, [1, 1], 32]);
  });

  test("is not starved by rooms whose own prompts always fail", async () => {
    const script = (request) => (promptOf(request).includes("poison") ? fail(outage()) : reply("Here."));
    const { channel, service, clock } = await serving(outage(), {}, script);
    for (const [room, text] of ["poison", "poison", "fine", "fine"].entries())
      channel.host.hear(inRoom(room, text));
    await clock.advance(1_000);
    service.error = undefined;
    await clock.advance(5 * MINUTE);
    expect(channel.sent.map(({ room }) => room.id)).toEqual(["dm2", "dm3"]);
  });

  test("is answered by another process, which keeps the wait", async () => {
    const first = await serving(outage(10 * MINUTE));
    await first.hear(inPrivate("Hello?"));
    await first.mira.close();
    const { hear, clock, channel, calls } = await serving(undefined, {
      store: memoryStore(first.store.snapshot()),
    });
    await hear(inPrivate("Anyone?"));
    await clock.advance(9 * MINUTE);
    expect(calls()).toBe(0);
    await clock.advance(2 * MINUTE);
    expect(channel.texts).toEqual(["Here."]);
  });

  test("sets no timer when the background is manual, and is answered by runDue", async () => {
    const { mira, hear, clock, service, channel } = await serving(outage(), { background: "manual" });
    await hear(inPrivate("Hello?"));
    service.error = undefined;
    await clock.advance(MINUTE);
    expect([clock.timers, channel.texts]).toEqual([0, []]);
    await mira.runDue();
    expect(channel.texts).toEqual(["Here."]);
  });

  test.each([
    ["interrupted", ({ turn }) => turn.interrupt()],
    ["erased", ({ mira }) => mira.history.remove({ room: "chat", id: "m1" })],
  ])("is not tried again once %s, and holds nothing up", async (_, callOff) => {
    const { mira, hear, clock, service, channel, model } = await serving(outage());
    const turn = channel.host.hear(inPrivate("Hello?", { id: "m1" }));
    await clock.advance(30_000);
    await callOff({ mira, turn });
    service.error = undefined;
    expect((await hear(inPrivate("Something else."))).status).toBe("replied");
    await clock.advance(5 * MINUTE);
    expect([channel.texts, model.requests.at(-1).turn.frame.selectable]).toEqual([["Here."], [2]]);
  });

  test.each([
    ["a lasting error", wrongKey, inPrivate, 0],
    ["ten minutes of outage in a group", outage(), mention, 10 * MINUTE],
    ["a day of outage in a private chat", outage(), inPrivate, 24 * 60 * MINUTE],
  ])("is listed after %s, and answered by a retry", async (_, error, message, waitMs) => {
    const { mira, hear, clock, service, channel } = await serving(error);
    await hear(message("Hello?", { id: "m1" }));
    clock.skip(waitMs);
    await clock.advance(MINUTE);
    service.error = undefined;
    await clock.advance(2 * MINUTE);
    const listed = await mira.failures.list();
    expect(listed).toMatchObject([{ status: "unanswered", messageIds: ["m1"], code: "provider_error" }]);
    expect(channel.texts).toEqual([]);

    const retries = await Promise.allSettled([1, 2].map(() => mira.failures.retry(listed[0].id)));
    await clock.advance(1_000);
    expect(retries.map(({ reason }) => reason?.code)).toEqual([undefined, "not_found"]);
    expect([channel.texts, await mira.failures.list()]).toEqual([["Here."], []]);
  });
});

describe("a host that awaits its message", () => {
  test("gets the failure, and nothing is tried behind its back", async () => {
    const { mira, clock, calls } = await serving(outage(5_000));
    expect(await mira.hear("Hello?").outcome).toMatchObject({ error: { fault: { retryAfterMs: 5_000 } } });
    await clock.advance(5 * MINUTE);
    expect([calls(), await mira.failures.list()]).toEqual([1, []]);
  });

  test.each([1, 60])("gets it at once behind %i waiting messages, which go on waiting", async (count) => {
    const { mira, clock, service, channel, model } = await serving(outage(MINUTE));
    for (let each = 0; each < count; each++) channel.host.hear(inPrivate(`Message ${each}`));
    await clock.advance(1_000);
    expect((await mira.hear(inPrivate("Mine.")).outcome).status).toBe("failed");
    service.error = undefined;
    await clock.advance(2 * MINUTE);
    expect(model.requests.slice(2).flatMap(({ turn }) => turn.frame.selectable)).toHaveLength(count);
  });

  test("gets it when another process took the turn", async () => {
    const here = await serving(outage());
    const there = await serving(outage(), { store: here.store, clock: here.clock });
    there.channel.host.hear(inPrivate("Theirs."));
    await here.clock.advance(100);
    const turn = here.mira.hear(inPrivate("Mine."));
    await here.clock.advance(3_000);
    expect((await turn.outcome).status).toBe("failed");
  });
});

describe("a report of work", () => {
  /** The service fails just after the tool has run. Once back, its model asks for the same call again. */
  async function refunding(error, { requiresConfirmation = false, ...options } = {}) {
    const refunds = [];
    const refund = defineTool({
      name: "refund",
      description: "Refund an order.",
      input: z.object({}),
      mutatesData: true,
      requiresConfirmation,
      async run(_, { files, attach }) {
        refunds.push(1);
        rig.service.error = error;
        attach(await files.save({ name: "receipt.txt", mediaType: "text/plain", bytes: Uint8Array.of(1) }));
      },
    });
    const steps = [callTool("refund"), ...(requiresConfirmation ? [] : [callTool("refund")])];
    const script = () => steps.shift() ?? reply("Refunded.");
    const rig = await serving(undefined, { tools: [refund], owners: [ann.id], ...options }, script);
    const delivered = () => rig.channel.sent.map(({ type }) => type).filter((type) => type !== "request");
    return { ...rig, refunds, delivered };
  }

  test.each([outage(), new Error("429")])(
    "is told with its file after %s, and the effect is not repeated",
    async (error) => {
      const { hear, clock, service, refunds, delivered } = await refunding(error);
      await hear(inPrivate("Refund it."));
      await clock.advance(20 * MINUTE);
      service.error = undefined;
      await clock.advance(6 * MINUTE);
      expect([refunds.length, delivered()]).toEqual([1, ["text", "file"]]);
    },
  );

  test("is told in a group that has moved on, though whoever approved it got the failure", async () => {
    const { mira, hear, clock, service, refunds, delivered } = await refunding(outage(), {
      requiresConfirmation: true,
    });
    const { request } = await hear(mention("Refund it."));
    expect((await mira.resume(request.id, { by: ann.id, approve: true }).outcome).status).toBe("failed");
    await clock.advance(15 * MINUTE);
    service.error = undefined;
    await clock.advance(2 * MINUTE);
    expect([refunds.length, delivered()]).toEqual([1, ["text", "file"]]);
  });

  test("that fails for a lasting reason holds up no new message, and no `regenerate`", async () => {
    const { mira, hear, service } = await refunding(wrongKey);
    await hear(inPrivate("Refund it."));
    expect((await hear(inPrivate("Well?"))).status).toBe("failed");
    service.error = undefined;
    expect((await mira.regenerate({ room: "chat" }).outcome).artifacts).toHaveLength(1);
  });

  test("is listed after an hour of lasting errors, and a retry tells it", async () => {
    const { mira, hear, clock, service, refunds, delivered } = await refunding(wrongKey);
    await hear(inPrivate("Refund it."));
    clock.skip(60 * MINUTE);
    await clock.advance(MINUTE);
    service.error = undefined;
    await clock.advance(6 * MINUTE);
    expect(delivered()).toEqual([]);
    await mira.failures.retry((await mira.failures.list())[0].id);
    await clock.advance(5_000);
    expect([refunds.length, delivered()]).toEqual([1, ["text", "file"]]);
  });

  test("goes with its message when that is erased", async () => {
    const { mira, hear, clock, service, delivered } = await refunding(outage());
    await hear(inPrivate("Refund it.", { id: "m1" }));
    await mira.history.remove({ room: "chat", id: "m1" });
    service.error = undefined;
    await clock.advance(2 * MINUTE);
    expect(delivered()).toEqual([]);
  });

  test("whose file is refused does not claim it in history, and a retry hands it over", async () => {
    const errors = [
      new GreenroomError("delivery_failed", { message: "No.", hint: "", fault: { kind: "permanent" } }),
    ];
    const send = async ({ type }) => (type === "file" && errors.length ? Promise.reject(errors.pop()) : {});
    const { mira, hear, clock, delivered } = await refunding(undefined, { channel: { send } });
    await hear(inPrivate("Refund it."));
    const last = (await mira.history.list({ room: "chat" })).at(-1);
    expect([last.text, last.attachments]).toEqual(["Refunded.", undefined]);
    await mira.failures.retry((await mira.failures.list())[0].id);
    await clock.advance(5_000);
    expect(delivered()).toEqual(["text", "file", "text", "file"]);
  });

  test("whose request for approval was refused shows it again on a retry", async () => {
    const errors = [
      new GreenroomError("delivery_failed", { message: "No.", hint: "", fault: { kind: "permanent" } }),
    ];
    const send = async () => (errors.length ? Promise.reject(errors.pop()) : {});
    const { mira, hear, clock, channel } = await refunding(undefined, {
      requiresConfirmation: true,
      channel: { send },
    });
    const { request } = await hear(inPrivate("Refund it."));
    await mira.failures.retry((await mira.failures.list())[0].id);
    await clock.advance(0);
    expect(channel.sent.map((delivery) => delivery.request.id)).toEqual([request.id, request.id]);
  });
});

test.each(["parked", "failed"])(
  "a %s failure as 0.1.0 stored it is listed, and can be retried",
  async (status) => {
    const { mira, store, hear, clock, channel } = await serving(undefined);
    const { messageId } = await hear(mention("Hello?", { id: "m1", from: bob }));
    const messageIds = [status === "parked" ? "m1" : messageId];
    const stored = { status, roomId: "lobby", messageIds, code: "batch_parked", at: 1 };
    await store.commit([recordFailure(mira.id, stored)]);
    const [{ id, ...listed }] = await mira.failures.list();
    await mira.failures.retry(id);
    await clock.advance(0);
    expect([listed, channel.texts]).toEqual([stored, ["Here.", "Here."]]);
  },
);

describe("the `data` of a message that was given up", () => {
  async function givenUp() {
    const seen = [];
    const run = (_, { data }) => seen.push(data);
    const tools = [
      defineTool({ name: "look", description: "Looks.", input: z.object({}), mutatesData: false, run }),
    ];
    const rig = await serving(wrongKey, { tools }, () =>
      seen.length > 0 ? reply("Here.") : callTool("look", {}),
    );
    rig.channel.host.hear(inPrivate("Hello?", { id: "m1" }), { data: { account: "acct-77" } });
    await rig.clock.advance(MINUTE);
    rig.service.error = undefined;
    return { ...rig, seen, failure: (await rig.mira.failures.list())[0] };
  }

  test.each(["failures", "turns"])("reaches the tools after %s.retry", async (by) => {
    const { mira, clock, seen, failure } = await givenUp();
    await mira[by].retry(by === "turns" ? { room: failure.roomId, id: "m1" } : failure.id);
    await clock.advance(1_000);
    expect(seen).toEqual([{ account: "acct-77" }]);
  });

  test("is erased with it", async () => {
    const { mira, store, failure } = await givenUp();
    await mira.history.remove({ room: failure.roomId, id: "m1" });
    expect(JSON.stringify(store.snapshot())).not.toContain("acct-77");
  });
});
