import { roomFiles } from "@greenroom/core";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import {
  countedTool,
  following,
  handoff,
  rig,
  STORES,
  shopWith,
  ticking,
} from "../../../../tests/support/work-rig.ts";
import { callTool, callTools, manualClock } from "../testing/index.ts";

const YES = { by: "ann", approve: true };
const bob = { id: "bob", name: "Bob" };
const refusal = (code) => ({ code });

describe.each(STORES)("on %s", (_name, open) => {
  function site(options = {}, more = {}) {
    const [store, clock] = [open(), manualClock()];
    const [increment, publish] = [
      countedTool("increment"),
      countedTool("publish", { requiresConfirmation: true, ...options }),
    ];
    const model = following(callTools(["increment", {}], ["publish", { id: "A", approved: true }]));
    const start = (own) =>
      rig({ store, clock, model, workers: shopWith([increment, publish]), ...more, ...own });
    return { store, clock, increment, publish, start };
  }

  test("C26 after a restart and three racing approvals, each call of the batch ran once", async () => {
    const { start, increment, publish } = site();
    const asking = start();
    const waiting = await asking.delegate(handoff());
    asking.die();
    const [first, second] = [start(), start()];
    expect(await first.recover(waiting.runId)).toEqual(waiting);
    expect(await first.requests.list({ room: "lobby" })).toEqual([waiting.request]);
    const answers = await Promise.allSettled(
      [first, first, second].map((app) => app.resume(waiting.request.id, YES)),
    );
    expect(answers.map(({ value, reason }) => value?.status ?? reason.code).sort()).toEqual([
      "completed",
      "conflict",
      "conflict",
    ]);
    expect([increment.keys.length, publish.keys.length]).toEqual([1, 1]);
    expect([...first.events, ...second.events].map(({ type }) => type)).toEqual([
      "worker.started",
      "tool.started",
      "tool.ended",
      "worker.ended",
    ]);
    expect((await first.runs.get(waiting.runId)).steps[1]).toMatchObject({
      name: "publish",
      answeredBy: "ann",
    });
    await expect(first.resume(waiting.request.id, YES)).rejects.toMatchObject(refusal("conflict"));
    expect(await first.requests.list()).toEqual([]);
  });

  test("C27 neither the model, a bystander nor the requester approves, and a decline stays", async () => {
    const { start, publish } = site();
    const app = start();
    const { request } = await app.delegate(handoff({ requester: bob }));
    expect(request.input).toEqual({ id: "A" });
    for (const answer of [
      { by: "bob", approve: true },
      { by: "eve", approve: false },
      { by: "mira", approve: true },
    ]) {
      await expect(app.resume(request.id, answer)).rejects.toMatchObject(refusal("not_allowed"));
    }
    for (const answer of [{ by: "ann" }, { by: "ann", approve: "false" }]) {
      await expect(app.resume(request.id, answer)).rejects.toMatchObject(refusal("invalid_input"));
    }
    await expect(app.resume("nope", YES)).rejects.toMatchObject(refusal("not_found"));
    expect(await app.requests.get(request.id)).toEqual(request);
    const declined = await start().resume(request.id, { by: "ann", approve: false });
    expect(declined.status).toBe("denied");
    expect(declined.text).not.toContain("Done!");
    expect((await app.delegate(handoff({ requester: bob }))).status).toBe("denied");
    expect(publish.keys).toEqual([]);
  });

  test("C27 an owner's tool is denied to others, and confirmed in a group whatever it says", async () => {
    const { start, publish } = site({ access: "owner", requiresConfirmation: false });
    const app = start();
    expect((await app.delegate(handoff({ requester: bob }))).status).toBe("denied");
    expect((await app.delegate(handoff({ messageId: "m2" }))).status).toBe("waiting");
    expect(publish.keys).toEqual([]);
    expect((await app.delegate(handoff({ room: { id: "dm", kind: "direct" } }))).status).toBe("completed");
  });

  test("C27 a request expires, and the room is told", async () => {
    const { start, clock, publish } = site();
    const app = start();
    const { request } = await app.delegate(handoff());
    clock.skip(7 * 24 * 3_600_000);
    await expect(app.resume(request.id, YES)).rejects.toMatchObject(refusal("request_expired"));
    expect(await app.requests.list()).toEqual([]);
    await app.runDue();
    expect(app.reports).toMatchObject([
      { status: "cancelled", revision: 2, error: refusal("request_expired") },
    ]);
    await expect(app.resume(request.id, YES)).rejects.toMatchObject(refusal("request_expired"));
    expect((await app.delegate(handoff())).request.id).not.toBe(request.id);
    expect(publish.keys).toEqual([]);
  });

  test("with no owner it says why nothing can be approved, except on a desktop", async () => {
    const app = site({}, { owners: [] }).start();
    expect((await app.delegate(handoff())).text).toContain("No owner is configured");
    const { request } = await app.delegate(handoff({ room: { id: "desk", kind: "desktop" } }));
    await expect(app.resume(request.id, { by: "bob", approve: true })).rejects.toMatchObject(
      refusal("not_allowed"),
    );
    expect((await app.resume(request.id, YES)).status).toBe("completed");
  });

  test("predicates see the arguments, and access is checked again at the approval", async () => {
    let isMember = true;
    const { start, publish } = site({
      access: async () => isMember,
      approvers: async ({ id }, { input }) => id === `mod${input.id}`,
    });
    const app = start();
    const { request } = await app.delegate(handoff());
    await expect(app.resume(request.id, YES)).rejects.toMatchObject(refusal("not_allowed"));
    isMember = false;
    expect((await app.resume(request.id, { by: "modA", approve: true })).status).toBe("denied");
    expect(publish.keys).toEqual([]);
  });

  test("a resumed run reads with the room's audience as it is now", async () => {
    const run = vi.fn();
    const app = site({ run }, { currentRoom: async (id) => ({ id, kind: "direct" }) }).start();
    const { request } = await app.delegate(handoff({ room: { id: "dm", kind: "direct", person: "ann" } }));
    await app.resume(request.id, YES);
    expect(run.mock.calls[0][1].audience).toEqual(["room/mira/dm", "character/mira", "workspace"]);
  });

  test("the tool gets exactly the arguments that were shown", async () => {
    const run = vi.fn();
    const app = site({
      input: z.object({ id: z.string().default(""), ref: z.string().default(() => crypto.randomUUID()) }),
      run,
    }).start();
    const { request } = await app.delegate(handoff());
    await app.resume(request.id, YES);
    expect(run.mock.calls[0][0]).toEqual(request.input);
  });

  test("other runs for one message join its request and reuse its results", async () => {
    const { start, clock, increment, publish } = site();
    // The clock runs while commits wait for the disk, so the usual time limit could pass.
    const workers = shopWith([increment, publish], { timeoutMs: 86_400_000 });
    const [app, other] = [start({ workers }), start({ workers })];
    const reports = await ticking(
      clock,
      Promise.all([app, app, other].map((each) => each.delegate(handoff()))),
    );
    expect(new Set(reports.map(({ request }) => request.id)).size).toBe(1);
    expect(await app.requests.list()).toHaveLength(1);
    await app.resume(reports[0].request.id, YES);
    expect((await app.delegate(handoff())).status).toBe("completed");
    expect([increment.keys.length, publish.keys.length]).toEqual([1, 1]);
    expect((await app.delegate(handoff({ messageId: "m2" }))).status).toBe("waiting");
    expect(increment.keys).toHaveLength(2);
  });

  test("C1 reasoning is sent back after a pause and a restart, and dropped when the run ends", async () => {
    const opaque = { provider: "deepseek", data: { reasoning_content: "need the clock" } };
    const model = {
      async *stream({ messages }) {
        if (messages.length > 2)
          return yield {
            type: "text",
            text: JSON.stringify(messages[2].opaque) === JSON.stringify(opaque) ? "kept" : "lost",
          };
        yield { type: "opaque", ...opaque };
        yield { type: "tool-call", name: "publish", input: {} };
        yield { type: "usage", inputTokens: 7 };
      },
    };
    const { start, store } = site({}, { model });
    const waiting = await start().delegate(handoff({ runId: "r1" }));
    const report = await start().resume(waiting.request.id, YES);
    expect(report.text).toContain("Result: kept");
    expect([waiting.usage.inputTokens, report.usage.inputTokens]).toEqual([7, 0]);
    const [record] = await store.records.get("runs", ["mira/r1"]);
    expect(JSON.stringify([waiting, report, record.value])).not.toContain("need the clock");
  });

  test("a worker's model asks the requester for missing input", async () => {
    const model = following(callTool("ask_requester", { question: "Which?", options: ["Red", "Blue"] }));
    const { start } = site({}, { model });
    const { request } = await start().delegate(handoff({ requester: bob }));
    expect(request).toMatchObject({
      kind: "input",
      question: "Which?",
      fields: [{ name: "answer", kind: "choice" }],
    });
    const app = start();
    await expect(app.resume(request.id, { by: "ann", input: { answer: "Red" } })).rejects.toMatchObject(
      refusal("not_allowed"),
    );
    await expect(app.resume(request.id, { by: "bob", input: { answer: "Tan" } })).rejects.toMatchObject(
      refusal("invalid_input"),
    );
    expect((await app.resume(request.id, { by: "bob", input: { answer: "blue " } })).status).toBe(
      "completed",
    );
    expect(model.requests.at(-1).messages.at(-1).content).toContain('{"answer":"Blue"}');
  });

  test("an attachment must be the room's own, and of an accepted type", async () => {
    const store = open();
    const fields = [{ name: "clip", label: "Clip", kind: "attachment", accept: ["audio/"] }];
    const app = rig({
      store,
      workers: shopWith([], { run: (_task, { ask }) => ask("Which clip?", fields) }),
    });
    const { request } = await app.delegate(handoff());
    async function answer(roomId, mediaType) {
      const files = roomFiles(store, { characterId: "mira", roomId, now: Date.now });
      const { id } = await files.save({ name: "a", mediaType, bytes: new Uint8Array(1) });
      return app.resume(request.id, { by: "ann", input: { clip: id } });
    }
    await expect(answer("other", "audio/wav")).rejects.toMatchObject(refusal("not_found"));
    await expect(answer("lobby", "image/png")).rejects.toMatchObject(refusal("invalid_input"));
    expect((await answer("lobby", "audio/wav")).status).toBe("completed");
  });

  test.each(["is silent for 10 s", "closes"])(
    "a report goes to `onReport` when its caller %s",
    async (how) => {
      const { start, clock } = site();
      const [caller, other] = [start(), start()];
      const report = await caller.resume((await caller.delegate(handoff())).request.id, YES);
      clock.skip(9_999);
      await other.runDue();
      expect(other.reports).toEqual([]);
      if (how !== "closes") clock.skip(1);
      else await caller.close();
      await other.runDue();
      expect(other.reports).toEqual([report]);
      clock.skip(60_000);
      await other.runDue();
      expect([other.reports.length, await other.jobs.list()]).toEqual([1, []]);
    },
  );

  test("a resumed report is offered until it is acknowledged", async () => {
    const { start, clock } = site();
    const dying = start();
    const report = await dying.resume((await dying.delegate(handoff())).request.id, YES);
    const onReport = vi.fn().mockRejectedValueOnce(new Error("busy"));
    const app = start({ onReport });
    await app.runDue();
    expect(onReport).not.toHaveBeenCalled();
    dying.die();
    for (const offers of [1, 2, 2]) {
      await app.runDue();
      expect(onReport.mock.calls).toEqual(Array(offers).fill([report]));
      clock.skip(60_000);
    }
  });
});
