import {
  type BlockText,
  type Erasable,
  type ExportedPerson,
  type Feature,
  type FeatureHost,
  type FeatureParts,
  type GateFacts,
  GreenroomError,
  type JobDefinition,
  type Line,
  type Lookup,
  type PersonExport,
  type PromptBlock,
  type Reply,
  type ReplyTag,
  type Room,
  type StickerSource,
  type ToolSpec,
  type TurnView,
  type WorkerSpec,
  type Write,
} from "@greenroom/core";
import { checkNames, checkParts, clash, type Loaded } from "./check.ts";
import { type CommandReader, createCommandReader, listCommands } from "./commands.ts";
import { guardErasure } from "./erasure.ts";
import { featureError, Guard } from "./guard.ts";
import { mergeLookups } from "./lookups.ts";
import { erasableRecords, exportRecords, recordCollection } from "./records.ts";

/**
 * For the parts that a message or a reply waits for.
 * @limit A feature's block or hook, which is then skipped
 */
const HOOK_DEADLINE_MS = 10_000;
/** @limit A feature's `exportPerson` */
const EXPORT_DEADLINE_MS = 5 * 60_000;

/** A host before it is given to one feature. */
export type SharedHost = Omit<FeatureHost, "records">;

/** All of a character's features as one. Only a lookup, a command or an export fails if a feature does. */
export interface Features {
  readonly blocks: readonly PromptBlock[];
  readonly lookups: Readonly<Record<string, Lookup>>;
  readonly tags: Readonly<Record<string, ReplyTag>>;
  readonly commandIn: CommandReader;
  readonly listCommands: FeatureHost["commands"]["list"];
  readonly workers: readonly WorkerSpec[];
  /** Those of the features and of all workers. */
  readonly jobs: readonly JobDefinition[];
  readonly erasable: readonly Erasable[];
  readonly stickers: StickerSource | undefined;
  /** Throws `not_found` unless the feature of this name has an `api`. */
  apiOf(name: string): object;
  beforeMessage(roomId: string): Promise<undefined> | undefined;
  /** `talkativeness` is the room's own, which each feature may scale. */
  gateFacts(
    line: Line,
    recent: readonly Line[],
    room: Room,
    talkativeness?: number,
  ): Pick<GateFacts, "sleep" | "talkativeness">;
  onCrowded(turn: TurnView): void;
  /** Whether any has `replyWrites` or `onReply`. */
  readonly followsReplies: boolean;
  replyWrites(reply: Reply): Promise<Write[]>;
  onReply(reply: Reply): Promise<unknown>;
  exportPerson(person: ExportedPerson): Promise<PersonExport>;
}

interface FeatureSettings {
  readonly id: string;
  isOwner(personId: string): Promise<boolean>;
  readonly workers: readonly WorkerSpec[];
  readonly tools: readonly ToolSpec[];
}

/** Undefined if its `setup` failed, which leaves the character without it. */
function setUp(feature: Feature, shared: SharedHost, guard: Guard): Loaded | undefined {
  const { name } = feature;
  const listening: (() => void)[] = [];
  const host: FeatureHost = {
    ...shared,
    records: (collection) => recordCollection(shared, name, collection),
    generate: (request: Parameters<FeatureHost["generate"]>[0]) =>
      shared.generate({ purpose: name, ...request }),
    recordUsage: (entry) => shared.recordUsage({ purpose: name, ...entry }),
    on(event, listener) {
      const call = { feature: name, what: `its listener for "${event}"`, ms: Number.POSITIVE_INFINITY };
      // Reporting the failure of a listener for failures would call it again.
      const off = shared.on(
        event,
        event === "background.failed" ? listener : (value) => guard.attempt(call, () => listener(value)),
      );
      listening.push(off);
      return off;
    },
  };
  let parts: FeatureParts;
  try {
    parts = feature.setup(host);
    if (parts instanceof Promise) {
      parts.catch(() => {});
      throw new Error("It returned a promise. Do what takes time before `createCharacter`, or in a job.");
    }
  } catch (error) {
    for (const off of listening) off();
    // Nobody can listen before `createCharacter` has returned.
    queueMicrotask(() => guard.report(featureError(name, "its setup", error)));
    return undefined;
  }
  checkParts(feature, parts);
  const taught = Object.entries(parts.tags ?? {}).flatMap(([tag, { instructions }]) =>
    instructions ? { name: tag, text: instructions } : [],
  );
  return { name, parts: { ...parts, blocks: [...taught, ...(parts.blocks ?? [])] } };
}

const isPlaced = ({ text, depth, beforeHistory }: Record<string, unknown>) =>
  typeof text === "string" && (beforeHistory === true || (Number.isInteger(depth) && Number(depth) >= 0));

function guardBlock(feature: string, block: PromptBlock, guard: Guard): PromptBlock {
  if ("text" in block) return block;
  const what = `its prompt block "${block.name}"`;
  function checked(text: BlockText | undefined) {
    if (!text || typeof text === "string" || (Array.isArray(text) && text.map(Object).every(isPlaced)))
      return text;
    return void guard.report(featureError(feature, what, `It returned a ${typeof text}, and not text.`));
  }
  return {
    ...block,
    render(turn) {
      const call = { feature, what, ms: HOOK_DEADLINE_MS, signal: turn.signal };
      const text = guard.attempt(call, () => block.render(turn));
      return text instanceof Promise ? text.then(checked) : checked(text);
    },
  };
}

function guardTags({ name: feature, parts }: Loaded, guard: Guard): [string, ReplyTag][] {
  return Object.entries(parts.tags ?? {}).map(([name, tag]) => [
    name,
    {
      accepts: (attributes) =>
        guard.attemptNow({ feature, what: `its tag <${name}>` }, () => tag.accepts?.(attributes) ?? true) ??
        false,
    },
  ]);
}

function guardStickers({ name: feature, parts: { stickers } }: Loaded, guard: Guard): StickerSource | [] {
  const call = { feature, what: "its stickers", ms: HOOK_DEADLINE_MS };
  if (!stickers) return [];
  return {
    emotions: async () => (await guard.attempt(call, () => stickers.emotions())) ?? [],
    choose: async (emotion, room) => guard.attempt(call, () => stickers.choose(emotion, room)),
  };
}

function apiOf(loaded: readonly Loaded[], name: string): object {
  const api = loaded.find((feature) => feature.name === name)?.parts.api;
  if (api) return api;
  throw new GreenroomError("not_found", {
    message: `The character has no feature "${name}" with an api.`,
    hint: "Add it to the character's `features`.",
  });
}

/** The job runner has its own deadlines and retries. A Greenroom error already says what failed, and is shown as it is. */
const nameFailures = (feature: string, job: JobDefinition): JobDefinition => ({
  ...job,
  async run(input, context) {
    try {
      return await job.run(input, context);
    } catch (error) {
      if (error instanceof GreenroomError || context.signal.aborted) throw error;
      throw featureError(feature, `its job "${job.name}"`, error);
    }
  },
});

function joinHooks(loaded: readonly Loaded[], guard: Guard) {
  /** The features that have this hook, each with what to call it by. */
  const having = (hook: keyof FeatureParts) =>
    loaded
      .filter(({ parts }) => parts[hook])
      .map(({ name, parts }) => ({ parts, call: { feature: name, what: hook, ms: HOOK_DEADLINE_MS } }));
  const [expecting, judging, crowded] = [having("beforeMessage"), having("gateFacts"), having("onCrowded")];
  const [writing, following] = [having("replyWrites"), having("onReply")];
  const withOwnTags = (reply: Reply, { tags = {} }: FeatureParts): Reply => ({
    ...reply,
    tags: reply.tags.filter(({ name }) => Object.hasOwn(tags, name)),
  });
  return {
    beforeMessage(roomId) {
      const waits = expecting.map(({ parts, call }) =>
        guard.attempt(call, () => parts.beforeMessage?.(roomId)),
      );
      return waits.some(Boolean) ? Promise.all(waits).then(() => undefined) : undefined;
    },
    gateFacts(line, recent, room, talkativeness = 1) {
      let sleep: GateFacts["sleep"];
      for (const { parts, call } of judging) {
        const facts = guard.attemptNow(call, () => parts.gateFacts?.(line, recent, room));
        sleep ??= facts?.sleep;
        if (Number.isFinite(facts?.talkativeness)) talkativeness *= Math.max(0, facts?.talkativeness ?? 1);
      }
      return { sleep, talkativeness };
    },
    onCrowded(turn) {
      for (const { parts, call } of crowded) void guard.attempt(call, () => parts.onCrowded?.(turn));
    },
    followsReplies: writing.length + following.length > 0,
    async replyWrites(reply) {
      const writes = writing.map(({ parts, call }) =>
        guard
          .run(call, () => parts.replyWrites?.(withOwnTags(reply, parts)) ?? [])
          .catch((error: GreenroomError) => {
            // The reply's own commit is then tried again, so that it never stands without its writes.
            if (error.code === "storage_error") throw error;
            guard.report(error);
            return [];
          }),
      );
      return (await Promise.all(writes)).flat();
    },
    onReply: (reply) =>
      Promise.all(
        following.map(({ parts, call }) =>
          guard.attempt(call, () => parts.onReply?.(withOwnTags(reply, parts))),
        ),
      ),
  } satisfies Partial<Features>;
}

/** An export that lacked a feature's part would pass for whole, so a failure rejects it. */
async function exportPerson(
  loaded: readonly Loaded[],
  { store, self }: SharedHost,
  guard: Guard,
  person: ExportedPerson,
): Promise<PersonExport> {
  const all: Partial<PersonExport>[] = [{ records: await exportRecords(store, self.id, person.id) }];
  for (const { name: feature, parts } of loaded) {
    const call = { feature, what: "exportPerson", ms: EXPORT_DEADLINE_MS };
    all.push((await guard.run(call, () => parts.exportPerson?.(person))) ?? {});
  }
  const records = all.flatMap((part) => part.records ?? []);
  return {
    person: person.id,
    messages: person.messages,
    memories: all.flatMap((part) => part.memories ?? []),
    impressions: all.flatMap((part) => part.impressions ?? []),
    promises: all.flatMap((part) => part.promises ?? []),
    affinity: all.flatMap((part) => part.affinity ?? []),
    ...(records.length > 0 && { records }),
  };
}

/** Sets up each feature, refuses names that clash, and joins what they add. Their order is that of their blocks. */
export function loadFeatures(
  given: readonly Feature[],
  host: SharedHost,
  settings: FeatureSettings,
): Features {
  const repeated = given.find(({ name }, at) => given.findIndex((other) => other.name === name) < at);
  if (repeated) throw clash(`Two features are named "${repeated.name}". The built-in ones count too.`);
  const guard = new Guard(host.clock, host.report);
  const loaded = given.flatMap((feature) => setUp(feature, host, guard) ?? []);
  checkNames(loaded, settings);

  const erasure = guardErasure(loaded, guard, settings.id, host.jobs);
  const workers = loaded.flatMap(({ parts }) => parts.workers ?? []);
  const ownJobs = loaded.flatMap(({ name, parts }) => (parts.jobs ?? []).map((job) => ({ name, job })));
  // A worker may list a feature's job as well.
  const workerJobs = [...settings.workers, ...workers]
    .flatMap(({ jobs }) => jobs ?? [])
    .filter((job) => !ownJobs.some((own) => own.job === job));
  return {
    blocks: loaded.flatMap(({ name, parts }) =>
      (parts.blocks ?? []).map((block) => guardBlock(name, block, guard)),
    ),
    lookups: mergeLookups(loaded, guard),
    tags: Object.fromEntries(loaded.flatMap((feature) => guardTags(feature, guard))),
    commandIn: createCommandReader(loaded, guard, host.self, settings.isOwner),
    listCommands: (call) => listCommands(loaded, call),
    workers,
    jobs: [erasure.job, ...workerJobs, ...ownJobs.map(({ name, job }) => nameFailures(name, job))],
    erasable: [erasableRecords(host.store, settings.id), ...erasure.erasable],
    stickers: loaded.flatMap((feature) => guardStickers(feature, guard))[0],
    apiOf: (name) => apiOf(loaded, name),
    ...joinHooks(loaded, guard),
    exportPerson: (person) => exportPerson(loaded, host, guard, person),
  };
}
