import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import {
  begun,
  countedTool,
  following,
  handoff,
  never,
  rig,
  STORES,
  shopWith,
  ticking,
} from "../../../../tests/support/work-rig.ts";
import { callTool, callTools, manualClock } from "../testing/index.ts";

const YES = { by: "ann", approve: true };

describe.each(STORES)("on %s", (storeName, open) => {
  /** `refund` hangs the first time that it runs. */
  function site(options = {}, steps = [callTool("refund")]) {
    const [store, clock] = [open(), manualClock()];
    const refund = countedTool("refund", {
      run: () => (refund.keys.length === 1 ? never() : "ok"),
      ...options,
    });
    return {
      clock,
      refund,
      start: () => rig({ store, clock, workers: shopWith([refund]), model: following(...steps) }),
    };
  }

  async function dieInTool({ start, refund }) {
    const dying = start();
    dying.delegate(handoff({ runId: "r1" })).catch(() => {});
    await begun(refund);
    dying.die();
    return start();
  }

  test("C26 a crash inside a tool is an unknown outcome, and only a fresh approval repeats it", async () => {
    const crashed = site();
    const app = await dieInTool(crashed);
    const unknown = [{ tool: "refund", status: "outcome_unknown" }];
    expect((await app.runs.get("r1")).effects).toEqual(unknown);
    await app.runDue();
    expect(app.reports).toEqual([]);
    const report = await app.recover("r1");
    expect(report).toMatchObject({ status: "outcome_unknown", effects: unknown });
    expect(report.text).not.toMatch(/Done!|Nothing was changed/);
    const { request } = await app.delegate(handoff());
    expect([request.repeat, crashed.refund.keys.length]).toEqual([true, 1]);
    expect((await app.resume(request.id, YES)).status).toBe("completed");
    expect(crashed.refund.keys).toEqual(Array(2).fill(crashed.refund.keys[0]));
  });

  test("declining a repeat leaves the outcome unknown", async () => {
    const app = await dieInTool(site({}, [callTool("refund"), callTool("refund")]));
    const { request } = await app.recover("r1");
    expect((await app.resume(request.id, { by: "ann", approve: false })).status).toBe("outcome_unknown");
    expect((await app.delegate(handoff())).status).toBe("outcome_unknown");
  });

  test("C26 an idempotent tool runs again with its key", async () => {
    const crashed = site({ idempotent: true });
    const app = await dieInTool(crashed);
    expect(await app.recover("r1")).toMatchObject({
      status: "completed",
      effects: [{ status: "completed" }],
    });
    expect(crashed.refund.keys).toEqual(Array(2).fill(crashed.refund.keys[0]));
  });

  test("a crash inside an approved tool reaches the room through the sweep", async () => {
    const { start, refund } = site({ requiresConfirmation: true });
    const dying = start();
    const { request } = await dying.delegate(handoff());
    dying.resume(request.id, YES).catch(() => {});
    await begun(refund);
    dying.die();
    const [app, other] = [start(), start()];
    await expect(app.resume(request.id, YES)).rejects.toMatchObject({ code: "conflict" });
    await Promise.all([app.runDue(), other.runDue()]);
    expect([...app.reports, ...other.reports]).toMatchObject([{ status: "outcome_unknown", revision: 2 }]);
    expect(refund.keys).toHaveLength(1);
  });

  test("a second process leaves a running tool alone, and waits for its report", async () => {
    const result = Promise.withResolvers();
    const { start, refund, clock } = site({ run: () => result.promise });
    const first = start().delegate(handoff({ runId: "r1" }));
    await begun(refund);
    const other = start();
    const recovered = other.recover("r1");
    await clock.advance(25_000);
    await other.runDue();
    expect((await other.runs.get("r1")).effects).toEqual([{ tool: "refund", status: "running" }]);
    result.resolve("ok");
    const second = await ticking(clock, recovered);
    expect(second).toEqual(await first);
    expect([second.status, refund.keys.length, other.commits.length]).toEqual(["completed", 1, 0]);
  });

  test("a holder that stalled past its lease cannot write over its successor", async () => {
    const result = Promise.withResolvers();
    const { start, refund, clock } = site({ run: () => result.promise }, [
      callTool("refund"),
      callTool("refund", { id: "B" }),
    ]);
    const stalled = start().delegate(handoff({ runId: "r1" }));
    await begun(refund);
    clock.skip(13_000);
    const recovered = start().recover("r1");
    await begun(refund, 2);
    result.resolve("ok");
    expect(await ticking(clock, stalled)).toEqual(await recovered);
    expect(refund.keys).toHaveLength(2);
  });

  test.each(["timeout", "abort", "cancel", "remote cancel"])(
    "%s inside a tool is an unknown outcome",
    async (how) => {
      const run = vi.fn(never);
      const { start, refund, clock } = site({ run, timeoutMs: 10_000 });
      const [app, controller] = [start(), new AbortController()];
      const pending = app.delegate(handoff({ runId: "r1" }), { signal: controller.signal });
      await begun(refund);
      if (how === "abort") controller.abort();
      if (how.endsWith("cancel")) await (how === "cancel" ? app : start()).runs.cancel("r1");
      await clock.advance(how === "timeout" ? 10_000 : 4_000);
      expect((await pending).status).toBe("outcome_unknown");
      expect(run.mock.calls[0][1].signal.aborted).toBe(true);
      expect((await app.delegate(handoff())).request.repeat).toBe(true);
    },
  );

  test("close hands a run back at once", async () => {
    const { start, refund } = site({ idempotent: true });
    const leaving = start();
    const pending = leaving.delegate(handoff({ runId: "r1" }));
    await begun(refund);
    await leaving.close();
    expect(await pending).toMatchObject({
      status: "outcome_unknown",
      revision: 0,
      error: { code: "closed" },
    });
    await expect(leaving.delegate(handoff())).rejects.toMatchObject({ code: "closed" });
    expect(await start().recover("r1")).toMatchObject({ status: "completed", revision: 1 });
  });

  test("the nth identical call is one effect, whatever the order of its arguments", async () => {
    const store = open();
    const roll = countedTool("roll", { input: z.record(z.string(), z.number()) });
    const calling = (...inputs) =>
      rig({
        store,
        workers: shopWith([roll]),
        model: following(...inputs.map((input) => callTool("roll", input))),
      });
    await calling({ a: 1, b: 2 }, { a: 1, b: 2 }).delegate(handoff());
    expect(new Set(roll.keys).size).toBe(2);
    await calling(...Array(3).fill({ b: 2, a: 1 })).delegate(handoff());
    expect(roll.keys).toHaveLength(3);
  });

  /** Plays the room: delegates, approves what is asked, and acknowledges. Resolves to the last report. */
  async function seeThrough(app, told) {
    await app.runDue();
    let report = await app.delegate(handoff({ runId: "r1" }));
    while (report.request) {
      report = await app.resume(report.request.id, YES);
      told.push(report);
      await app.acknowledge(report);
    }
    return report;
  }

  async function crashAt(calls, dieAt) {
    const [store, clock, told] = [open(), manualClock(), []];
    const tools = calls.map((options, index) => countedTool(`t${index}`, options));
    const steps = tools.map(({ tool }) => [tool.name, {}]);
    const model = following(
      callTools(...steps.slice(0, 2)),
      ...steps.slice(2).map(([name]) => callTool(name)),
    );
    const options = {
      store,
      clock,
      model,
      workers: shopWith(tools),
      onReport: async (report) => void told.push(report),
    };
    const first = rig(options, dieAt);
    await seeThrough(first, told).catch((error) => first.isDead() || Promise.reject(error));
    if (!first.isDead()) return false;
    const report = await seeThrough(rig(options), told);

    const effects = new Map(report.effects.map(({ tool, status }) => [tool, status]));
    for (const { tool, keys } of tools.filter(({ tool }) => tool.mutatesData)) {
      if (tool.idempotent) expect([new Set(keys).size, effects.get(tool.name)]).toEqual([1, "completed"]);
      else if (effects.get(tool.name) === "completed") expect(keys).toHaveLength(1);
      else expect([effects.get(tool.name), keys.length <= 1]).toEqual(["outcome_unknown", true]);
    }
    expect(report.status).toBe(
      [...effects.values()].includes("outcome_unknown") ? "outcome_unknown" : "completed",
    );
    if (report.revision > 1) expect(told.at(-1)).toEqual(report);
    return true;
  }

  test("whichever store write a crash hits, no effect runs twice and none is forgotten", async () => {
    const call = fc.record({
      mutatesData: fc.constantFrom(true, true, false),
      requiresConfirmation: fc.boolean(),
      idempotent: fc.boolean(),
    });
    const property = fc.asyncProperty(
      fc.array(call, { minLength: 2, maxLength: 4 }),
      fc.boolean(),
      async (calls, applied) => {
        let commit = 1;
        while (await crashAt(calls, { commit, applied })) commit++;
        expect(commit).toBeGreaterThan(1);
      },
    );
    await fc.assert(property, { seed: 26, numRuns: storeName === "memoryStore" ? 60 : 6 });
  });
});
