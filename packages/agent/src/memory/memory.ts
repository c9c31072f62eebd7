import { ACTIONS, defineJob, type FeatureParts, idSchema, type Memory, type TurnView } from "@greenroom/core";
import { read } from "./arguments.ts";
import { knowsAnything, renderMemories } from "./block.ts";
import type { MemoryDeps } from "./deps.ts";
import { erasePerson, eraseSources, findStatements } from "./erase.ts";
import { exportMemories } from "./export.ts";
import { listFailures } from "./failures.ts";
import { createLanguage } from "./language.ts";
import { inspect, recall } from "./lookups.ts";
import { createReading } from "./reading.ts";
import { describe } from "./recall.ts";
import { remember } from "./remember.ts";
import { correct, remove, share } from "./revise.ts";
import { createProbe, defineEmbedJob, HOST_PAGES } from "./vectors.ts";

/** What memory adds to a character, and the methods that the host calls. */
export function setUpMemory(deps: MemoryDeps) {
  const forgetting = defineJob({
    name: "forget",
    afterRestore: "continue",
    input: idSchema,
    attempts: 10,
    run: (person) => deps.people.forget(person).then(() => undefined),
  });
  /** A turn sees what was remembered before it, whether or not the host waited for that. */
  const underWay = new Set<Promise<unknown>>();
  const knowsNothing = new WeakSet<TurnView>();
  async function remind(turn: TurnView) {
    if (underWay.size > 0) await Promise.allSettled(underWay);
    if (!(await knowsAnything(deps, turn))) return void knowsNothing.add(turn);
    const { past = "", present = "" } = await renderMemories(deps, turn);
    return [
      { text: past, beforeHistory: true },
      { text: present, depth: 0 },
    ] as const;
  }

  const parts: FeatureParts = {
    blocks: [{ name: "memory", render: remind }],
    lookups: {
      inspect: {
        description: ACTIONS.inspect.purpose,
        run: (query, turn) => inspect(deps, query, turn),
        isUseful: ({ history }) => (history[0]?.seq ?? 1) > 1,
      },
      recall: {
        description: ACTIONS.recall.purpose,
        run: (query, turn) => recall(deps, query, turn),
        isUseful: (turn) => !knowsNothing.has(turn),
      },
    },
    jobs: [forgetting, ...(deps.embedder ? [defineEmbedJob(deps, deps.embedder)] : [])],
    statements: (scope) => findStatements(deps, scope),
    erasePerson: (person) => erasePerson(deps, person),
    erase: (sources) => eraseSources(deps, sources),
    exportPerson: (person) => exportMemories(deps, person),
  };

  const memory: Omit<Memory, "learn" | "backlog"> = {
    ...createReading(deps),
    ...createLanguage(deps),
    async remember(given) {
      const stored = remember(deps, read.remember(given));
      underWay.add(stored);
      return describe(deps, await stored.finally(() => underWay.delete(stored)));
    },
    async correct(change) {
      const corrected = await correct(deps, read.correct(change));
      await deps.purgeSoon();
      return describe(deps, corrected);
    },
    async share(target) {
      const { id, to } = read.share(target);
      return describe(deps, await share(deps, id, to));
    },
    async remove(target) {
      await remove(deps, read.id(target).id);
      await deps.purgeSoon();
    },
    export: async (target) => deps.people.export(read.person(target).person),
    async forget(target) {
      const { person, delayMs } = read.forget(target);
      if (delayMs === undefined) await deps.people.forget(person);
      else
        await deps.jobs.start(forgetting, person, {
          key: person,
          dueAt: deps.clock.now() + delayMs,
          origin: null,
        });
    },
    failures: async (query = {}) => listFailures(deps, read.page(query).limit),
  };
  /** A room's messages, by their words and, with an embedder, by their meaning. */
  const searchLines = (room: string, query: string, limit: number) =>
    deps.lines.search({
      room,
      audience: room,
      query,
      limit,
      similar: createProbe(deps, room, query, { pages: HOST_PAGES }).lines,
    });
  return { parts, api: { memory, searchLines } };
}
