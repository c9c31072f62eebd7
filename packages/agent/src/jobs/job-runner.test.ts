import { defineCollection, defineJob } from "@greenroom/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { asProcess, never, STORES } from "../../../../tests/support/work-rig.ts";
import { manualClock } from "../testing/index.ts";
import { createJobRunner } from "./index.ts";
import { jobRecords } from "./record.ts";

const jobOf = (run, more = {}) => defineJob({ name: "work", input: z.number(), run: vi.fn(run), ...more });

describe.each(STORES)("on %s", (_name, open) => {
  function site(job) {
    const [shared, clock, errors] = [open(), manualClock(), []];
    function runner(background = "manual") {
      const { store, die } = asProcess(shared);
      const onError = (error) => errors.push(error);
      const jobs = createJobRunner({ store, clock, namespace: "mira", jobs: [job], background, onError });
      onTestFinished(() => jobs.close());
      return { ...jobs, die };
    }
    return { shared, clock, errors, runner, jobs: runner() };
  }
  const running = (job, times = 1) =>
    vi.waitFor(() => expect(job.run).toHaveBeenCalledTimes(times), { interval: 2 });

  test("a manual runner sets no timer, and runs a job once however many runners look", async () => {
    const job = jobOf(async (n) => ({ summary: `got ${n}` }));
    const { jobs, runner, clock } = site(job);
    const { id } = await jobs.start(job, 7);
    expect(clock.timers).toBe(0);
    await Promise.all([jobs.runDue(), runner().runDue(), runner().runDue()]);
    expect(job.run).toHaveBeenCalledTimes(1);
    expect(await jobs.get(id)).toMatchObject({
      status: "completed",
      attempts: 1,
      result: { summary: "got 7" },
    });
    expect(clock.timers).toBe(0);
  });

  test("a job's input is kept until it succeeds", async () => {
    const job = jobOf(async () => undefined);
    const { jobs, shared } = site(job);
    const { id } = await jobs.start(job, 7);
    const stored = async () => (await jobRecords.get(shared, id)).value.input;
    expect([await stored(), await jobs.runDue().then(stored)]).toEqual([7, undefined]);
  });

  test("an automatic runner finds another's job when it is due, and has no timer without definitions", async () => {
    const job = jobOf(async () => {});
    const { jobs, runner, clock, shared } = site(job);
    const idle = createJobRunner({ store: shared, clock, namespace: "idle", jobs: [] });
    expect(clock.timers).toBe(0);
    await idle.close();
    runner("auto");
    await jobs.start(job, 1, { dueAt: clock.now() + 5_000 });
    await clock.advance(4_900);
    expect(job.run).not.toHaveBeenCalled();
    await clock.advance(200);
    await running(job);
  });

  test("starting a key again pushes a queued job back, and reruns a running one with its cursor", async () => {
    const job = jobOf(async (n, { checkpoint, cursor }) => {
      await checkpoint([...(cursor ?? []), n]);
      if (n === 2) await jobs.start(job, 3, { key: "k" });
      return { summary: String(cursor) };
    });
    const { jobs, clock } = site(job);
    await jobs.start(job, 1, { key: "k", dueAt: clock.now() + 10 });
    await jobs.start(job, 2, { key: "k", dueAt: clock.now() + 20 });
    clock.skip(15);
    await jobs.runDue();
    expect(job.run).not.toHaveBeenCalled();
    clock.skip(5);
    await jobs.runDue();
    expect(job.run.mock.calls.map(([n]) => n)).toEqual([2, 3]);
    expect(await jobs.list()).toMatchObject([{ status: "completed", result: { summary: "2" } }]);
  });

  test("failures back off, end in a visible list, and can be retried", async () => {
    const job = jobOf(() => Promise.reject(new Error("no disk")));
    const { jobs, clock, errors } = site(job);
    const { id } = await jobs.start(job, 1);
    for (const [waitMs, runs] of [
      [0, 1],
      [999, 1],
      [1, 2],
      [3_999, 2],
      [1, 3],
      [999_999, 3],
    ]) {
      clock.skip(waitMs);
      await jobs.runDue();
      expect(job.run).toHaveBeenCalledTimes(runs);
    }
    expect(await jobs.list({ status: "failed" })).toMatchObject([
      { id, error: { code: "job_failed", message: "no disk" } },
    ]);
    expect(errors).toHaveLength(1);
    await expect(jobs.cancel(id)).rejects.toMatchObject({ code: "conflict" });
    expect(await jobs.retry(id)).toMatchObject({ status: "queued", attempts: 0 });
  });

  test("a crash counts as an attempt, and the next goes on from the cursor", async () => {
    const job = jobOf((_n, { checkpoint, attempt }) => checkpoint(attempt).then(() => seen(attempt)), {
      attempts: 2,
    });
    const seen = vi.fn(never);
    const { jobs, runner } = site(job);
    const { id } = await jobs.start(job, 1);
    for (const attempt of [1, 2]) {
      const doomed = runner();
      void doomed.runDue();
      await vi.waitFor(() => expect(seen).toHaveBeenCalledWith(attempt), { interval: 2 });
      await jobs.runDue();
      expect(job.run).toHaveBeenCalledTimes(attempt);
      doomed.die();
    }
    await jobs.runDue();
    expect(await jobs.get(id)).toMatchObject({ status: "failed", attempts: 2 });
    expect(job.run.mock.calls[1][1].cursor).toBe(2);
  });

  test("a holder that stalled past its lease can write nothing", async () => {
    const notes = defineCollection("notes");
    const job = jobOf(async (_n, { attempt }) => (attempt === 1 ? never() : { summary: "second" }));
    const { jobs, runner, clock, shared } = site(job);
    const { id } = await jobs.start(job, 1);
    void jobs.runDue();
    await running(job);
    clock.skip(13_000);
    await runner().runDue();
    const stale = job.run.mock.calls[0][1];
    await expect(stale.checkpoint(1, [notes.put("n", 1)])).rejects.toMatchObject({ code: "lease_lost" });
    expect(stale.signal.aborted).toBe(true);
    expect(await notes.get(shared, "n")).toBeUndefined();
    expect(await jobs.get(id)).toMatchObject({ result: { summary: "second" } });
  });

  test("a checkpoint whose condition fails stores nothing", async () => {
    const job = jobOf(async (_n, context) => {
      const stored = await context.checkpoint(1, [defineCollection("notes").check("n", 5)]);
      return { summary: `${stored} ${context.cursor}` };
    });
    const { jobs } = site(job);
    await jobs.start(job, 1);
    await jobs.runDue();
    expect(await jobs.list()).toMatchObject([{ result: { summary: "false undefined" } }]);
  });

  test("progress is throttled and allow-listed, and another process can cancel", async () => {
    const job = jobOf((_n, { progress }) => {
      for (let done = 1; done <= 1_000; done++) progress({ done, path: "/secret" });
      return never();
    });
    const { jobs, runner, clock } = site(job);
    const watcher = vi.fn();
    jobs.watch(watcher);
    const { id } = await jobs.start(job, 1);
    const due = jobs.runDue();
    await running(job);
    await clock.advance(1);
    await vi.waitFor(() => expect(watcher).toHaveBeenCalledTimes(1));
    expect((await jobs.get(id)).progress).toEqual({ done: 1_000 });
    await runner().cancel(id);
    await clock.advance(4_000);
    await due;
    expect(job.run.mock.calls[0][1].signal.aborted).toBe(true);
    expect(await jobs.cancel(id)).toMatchObject({ status: "cancelled" });
  });

  test("a job that hangs times out", async () => {
    const job = jobOf(never, { timeoutMs: 50, attempts: 1 });
    const { jobs, clock } = site(job);
    const { id } = await jobs.start(job, 1);
    const due = jobs.runDue();
    await running(job);
    await Promise.all([clock.advance(50), due]);
    expect(await jobs.get(id)).toMatchObject({ status: "failed", error: { code: "timeout" } });
  });

  test.each(["close", "deadline"])("%s hands jobs back uncounted, and concurrency holds", async (how) => {
    const job = jobOf(never, { concurrency: 2 });
    const { jobs, runner, clock } = site(job);
    for (let n = 0; n < 20; n++) await jobs.start(job, n);
    const leaving = runner();
    const due = leaving.runDue({ deadlineMs: 100 });
    await running(job, 2);
    await Promise.all([how === "close" ? leaving.close() : clock.advance(100), due]);
    expect(job.run).toHaveBeenCalledTimes(2);
    expect((await jobs.list()).map(({ status, attempts }) => `${status} ${attempts}`)).toEqual(
      Array(20).fill("queued 0"),
    );
  });

  test("againAt repeats a job", async () => {
    const job = jobOf(async () => ({ againAt: clock.now() + 60_000 }));
    const { jobs, clock } = site(job);
    await jobs.start(job, 1);
    for (const runs of [1, 2, 3, 4]) {
      await jobs.runDue();
      expect(job.run).toHaveBeenCalledTimes(runs);
      clock.skip(60_000);
    }
  });

  test("mistakes are refused when the job is started", async () => {
    const job = jobOf(async () => {});
    const { jobs } = site(job);
    await expect(jobs.start(job, "1")).rejects.toMatchObject({ code: "invalid_input" });
    await expect(jobs.start({ ...job, name: "other" }, 1)).rejects.toMatchObject({ code: "invalid_options" });
    await expect(jobs.cancel("nope")).rejects.toMatchObject({ code: "not_found" });
  });
});
