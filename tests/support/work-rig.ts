import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { createJobRunner, createSupervisor, memoryStore, type SupervisorOptions } from "greenroom/agent";
import {
  defineTool,
  defineWorker,
  type GreenroomError,
  type Handoff,
  type RunEvent,
  type RunReport,
  type Store,
  type ToolOptions,
  type WorkerOptions,
} from "greenroom/core";
import { sqliteStore } from "greenroom/sqlite";
import { type ManualClock, manualClock, reply, type Step, scriptedModel } from "greenroom/testing";
import { expect, onTestFinished, vi } from "vitest";
import { z } from "zod";

function temporarySqlite(): Store {
  const folder = mkdtempSync(join(tmpdir(), "greenroom-work-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return sqliteStore(join(folder, "store.db"));
}

export const STORES: [string, () => Store][] = [
  ["memoryStore", () => memoryStore()],
  ["sqliteStore", temporarySqlite],
];

const ended = new Set<string>();

/** The store as one more process sees it. Once that process has died, none of its commits arrive. */
export function asProcess(shared: Store, dieAt?: { commit: number; applied: boolean }) {
  const name = crypto.randomUUID();
  const commits: { sync: boolean }[] = [];
  const die = () => void ended.add(name);
  const store: Store = Object.create(shared, {
    presence: { value: { process: name, hasEnded: async (other: string) => ended.has(other) } },
    commit: {
      async value(...[writes, options]: Parameters<Store["commit"]>) {
        if (!ended.has(name) && commits.push({ sync: options?.sync ?? true }) === dieAt?.commit) {
          if (dieAt.applied) await shared.commit(writes, options);
          die();
        }
        if (ended.has(name)) throw new Error("This process has died.");
        return shared.commit(writes, options);
      },
    },
  });
  return { store, commits, die, isDead: () => ended.has(name) };
}

/** A worker's model that goes by how far its transcript has got, as a real one would after a restart. */
export const following = (...steps: Step[]) =>
  scriptedModel(
    ({ messages }) => steps[messages.filter(({ role }) => role === "assistant").length] ?? reply("Done!"),
  );

/** A mutating tool that anyone may run unconfirmed, and that keeps the idempotency key of each run. */
export function countedTool(name: string, options: Partial<ToolOptions<z.ZodType, unknown>> = {}) {
  const keys: string[] = [];
  const tool = defineTool({
    name,
    description: `Does ${name}.`,
    input: z.object({ id: z.string().optional() }),
    mutatesData: true,
    requiresConfirmation: false,
    access: "anyone",
    ...options,
    run(input, context) {
      keys.push(context.idempotencyKey);
      return options.run ? options.run(input, context) : `${name} ok`;
    },
  });
  return { tool, keys };
}

export const never = () => new Promise<never>(() => {});

export const handoff = (fields: Partial<Handoff> = {}): Handoff => ({
  runId: crypto.randomUUID(),
  room: { id: "lobby", kind: "group" },
  requester: { id: "ann", name: "Ann" },
  messageId: "m1",
  ...(!fields.tool && { worker: "shop", task: "Refund A-1." }),
  ...fields,
});

type RigOptions = Partial<Omit<SupervisorOptions, "jobs">>;

/** A job runner and a supervisor in a process of their own. `ann` is an owner. */
export function rig(options: RigOptions = {}, dieAt?: Parameters<typeof asProcess>[1]) {
  const { clock = manualClock(), background = "manual", store: shared = memoryStore() } = options;
  const { store, ...process } = asProcess(shared, dieAt);
  const reports: RunReport[] = [];
  const events: RunEvent[] = [];
  const errors: GreenroomError[] = [];
  const common = { store, clock, background, onError: (error: GreenroomError) => void errors.push(error) };
  const jobs = createJobRunner({
    ...common,
    namespace: "mira",
    jobs: options.workers?.flatMap((worker) => worker.jobs) ?? [],
  });
  const supervisor = createSupervisor({
    characterId: "mira",
    owners: ["ann"],
    model: following(),
    onReport: async (report) => void reports.push(report),
    onEvent: (event) => events.push(event),
    ...options,
    ...common,
    jobs,
  });
  onTestFinished(async () => {
    await supervisor.close().catch((error) => process.isDead() || Promise.reject(error));
    await jobs.close();
  });
  return { ...supervisor, ...process, jobs, reports, events, errors };
}

/** The `workers` option: one worker, `shop`, with these tools. */
export const shopWith = (counted: ReturnType<typeof countedTool>[], options: Partial<WorkerOptions> = {}) => [
  defineWorker({ name: "shop", description: "Orders.", tools: counted.map(({ tool }) => tool), ...options }),
];

/** Resolves once the tool has begun this many times. */
export const begun = ({ keys }: ReturnType<typeof countedTool>, times = 1) =>
  vi.waitFor(() => expect(keys).toHaveLength(times), { interval: 2 });

/** Lets time pass until work that polls has settled. */
export async function ticking<Value>(clock: ManualClock, work: Promise<Value>): Promise<Value> {
  const settled = work.then(
    () => true,
    () => true,
  );
  // With no real pause, one slow write to disk would outlast a worker's whole time limit.
  while (!(await Promise.race([settled, clock.advance(10).then(() => delay(1))])));
  return work;
}
