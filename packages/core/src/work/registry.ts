import * as z from "zod";
import { check } from "../base/check.ts";
import { GreenroomError } from "../base/errors.ts";
import type { Callables } from "../models/calls.ts";
import { definedTool } from "./definition.ts";
import { type Policy, permissionOf } from "./policy.ts";
import type { ToolSpec } from "./tool.ts";
import { defineWorker, type WorkerSpec } from "./worker.ts";

/** A tool, and the worker that it belongs to. */
export interface RegisteredTool {
  readonly tool: ToolSpec;
  /** For a loose tool, a worker of the same name that holds it alone. */
  readonly worker: WorkerSpec;
}

/** Who can do what. A tool's name is unique across all workers. */
export interface Registry {
  /** Those that take a task, without the stand-ins of loose tools. */
  readonly workers: readonly WorkerSpec[];
  tool(name: string): RegisteredTool | undefined;
  list(): RegisteredTool[];
  toolsOf(worker: WorkerSpec): ToolSpec[];
  /** The workers and direct tools that `policy` leaves. */
  offered(policy?: Policy): { workers: WorkerSpec[]; direct: ToolSpec[] };
  /** `offered` in words for a system message, and `""` if there is nothing. */
  describe(policy?: Policy): string;
  /** `offered` as a turn may call it. */
  callables(policy?: Policy): Callables;
}

const NO_POLICY: Policy = {};

const optionsSchema = z.object({
  workers: z.array(z.custom((value) => "maxSteps" in Object(value), "must come from defineWorker")),
  tools: z.array(definedTool),
});

const duplicate = (message: string) =>
  new GreenroomError("invalid_options", { message, hint: "Rename one, or remove it." });

const standIn = (tool: ToolSpec): WorkerSpec =>
  defineWorker({ name: tool.name, description: tool.description, tools: [{ ...tool, direct: true }] });

function refuseDuplicates(owners: readonly WorkerSpec[]): void {
  const ownerOf = new Map<string, string>();
  const names = new Set<string>();
  for (const { name, tools } of owners) {
    if (names.has(name)) throw duplicate(`Two workers or loose tools are named "${name}".`);
    names.add(name);
    for (const tool of tools) {
      const first = ownerOf.get(tool.name);
      if (first === name) throw duplicate(`"${name}" has two tools named "${tool.name}".`);
      if (first) throw duplicate(`The tool "${tool.name}" belongs to both "${first}" and "${name}".`);
      ownerOf.set(tool.name, name);
    }
  }
}

/** Follows lists that change. A name stays with the worker that has it, so a newcomer cannot take it over. */
function trackTools(owners: readonly WorkerSpec[]): () => ReadonlyMap<string, RegisteredTool> {
  const seen = new Map<WorkerSpec, readonly ToolSpec[]>();
  let index = new Map<string, RegisteredTool>();
  const isUnchanged = (worker: WorkerSpec) => {
    const before = seen.get(worker);
    const now = worker.tools;
    return before?.length === now.length && before.every((tool, position) => tool === now[position]);
  };
  return () => {
    if (owners.every(isUnchanged)) return index;
    for (const worker of owners) seen.set(worker, [...worker.tools]);
    const entries = [...seen].flatMap(([worker, tools]) => tools.map((tool) => ({ tool, worker })));
    const incumbents = entries.filter(({ tool, worker }) => index.get(tool.name)?.worker === worker);
    index = new Map();
    for (const entry of [...incumbents, ...entries]) {
      if (!index.has(entry.tool.name)) index.set(entry.tool.name, entry);
    }
    return index;
  };
}

const section = (title: string, lines: readonly string[]) => (lines.length ? [title, ...lines] : []);

function inWords({ workers, tools }: Callables): string {
  return [
    ...section(
      "Workers (give `worker` and `task`):",
      workers.map(({ name, description }) => `- ${name}: ${description}`),
    ),
    ...section(
      "Direct tools (give `tool` and `input`):",
      tools.map((tool) => `- ${tool.name}: ${tool.description} Input: ${JSON.stringify(tool.parameters)}`),
    ),
  ].join("\n");
}

/**
 * Indexes workers and tools by name. Throws `invalid_options` if two workers, or two tools, share one. Tools
 * given without a worker are all direct.
 */
export function createRegistry(options: {
  readonly workers?: readonly WorkerSpec[];
  readonly tools?: readonly ToolSpec[];
}): Registry {
  const { workers = [], tools = [] } = options;
  const hint = "Pass lists of what defineWorker and defineTool return.";
  check(optionsSchema, { workers, tools }, { what: "workers or tools", hint, code: "invalid_options" });
  const owners = [...workers, ...tools.map(standIn)];
  refuseDuplicates(owners);
  const index = trackTools(owners);
  let described: { index: unknown; policy: Policy; callables: Callables; text: string } | undefined;

  function toolsOf(worker: WorkerSpec): ToolSpec[] {
    const current = index();
    return worker.tools.filter((tool) => {
      const entry = current.get(tool.name);
      return entry?.tool === tool && entry.worker === worker;
    });
  }

  function offered(policy = NO_POLICY) {
    const allows = (worker: WorkerSpec, tool?: ToolSpec) =>
      permissionOf(policy, worker.name, tool?.name) !== "disabled";
    return {
      workers: workers.filter(
        (worker) => allows(worker) || worker.tools.some((tool) => allows(worker, tool)),
      ),
      direct: owners.flatMap((worker) =>
        toolsOf(worker).filter((tool) => tool.direct && allows(worker, tool)),
      ),
    };
  }

  function offerFor(policy = NO_POLICY) {
    if (described?.index === index() && described.policy === policy) return described;
    const { workers: taking, direct } = offered(policy);
    const isReadOnly = ({ name, mutatesData, requiresConfirmation, access }: ToolSpec) =>
      !mutatesData &&
      !requiresConfirmation &&
      access !== "owner" &&
      permissionOf(policy, index().get(name)?.worker.name ?? name, name) !== "confirm";
    const callables = {
      workers: taking,
      tools: direct.map((tool) => ({ ...tool, readOnly: isReadOnly(tool) })),
    };
    described = { index: index(), policy, callables, text: inWords(callables) };
    return described;
  }

  return {
    workers,
    tool: (name) => index().get(name),
    list: () => [...index().values()],
    toolsOf,
    offered,
    describe: (policy) => offerFor(policy).text,
    callables: (policy) => offerFor(policy).callables,
  };
}
