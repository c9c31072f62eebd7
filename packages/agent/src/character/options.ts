import {
  type Clock,
  check,
  durationSchema,
  type Embedder,
  type Feature,
  type GateSettings,
  GreenroomError,
  gateSettingsSchema,
  having,
  idSchema,
  type Model,
  type Persona,
  type Policy,
  type Protocol,
  personaSchema,
  type Random,
  type Store,
  spelt,
  systemClock,
  type ToolSpec,
  type WorkerSpec,
} from "@greenroom/core";
import * as z from "zod";
import type { AttachmentReader } from "../attachments/reading.ts";
import type { Hooks } from "../hooks.ts";
import { type InitiativeOptions, initiativeSchema } from "../initiative/options.ts";
import type { LearningOptions } from "../learning/options.ts";
import { DEFAULT_DEADLINES, type ModelDeadlines } from "../models/call-model.ts";
import { localTime } from "../prompt/local-time.ts";
import type { PromptOverrides } from "../prompt/templates.ts";
import { DEFAULT_WINDOW, ROLEPLAY_WINDOW, type WindowSize } from "../prompt/window.ts";
import { type SpendingLimits, spendingSchema } from "../spending/daily-limits.ts";
import { type Price, pricesSchema } from "../spending/prices.ts";
import type { TurnBudget } from "../turn/run-turn.ts";

/** Options of {@link createCharacter}. Only `persona`, `model` and `store` are required. */
export interface CharacterOptions {
  /** Who the character is. Only its `name` is required. */
  readonly persona: Persona;
  /** The model that answers. With a list, the next takes over when one fails. */
  readonly model: Model | readonly Model[];
  /** Where everything is kept. `memoryStore()` keeps nothing past the process. */
  readonly store: Store;
  /** The key of its stored data. When renaming, set it to the old name. Defaults to the persona's name. */
  readonly id?: string;
  /** Ids of the people who have an owner's rights, matched exactly. */
  readonly owners?: readonly string[];
  /**
   * With `"closed"`, a channel's new room is not spoken in or stored until an owner allows it. Defaults to
   * `"open"`.
   */
  readonly newRooms?: "open" | "closed";

  /** Agents that the character can hand work to. */
  readonly workers?: readonly WorkerSpec[];
  /** Tools that the character calls directly, with no worker. */
  readonly tools?: readonly ToolSpec[];
  /** A knowledge base from `greenroom/rag`, which the character can `consult`. */
  readonly knowledge?: Feature & { readonly read?: AttachmentReader };
  /** What reads files sent in chat. `false` reads none. Defaults to `knowledge`, else plain text only. */
  readonly attachments?: false | { readonly read: AttachmentReader };
  /** Plugins from `defineFeature`: prompt blocks, lookups, chat commands, reply tags, jobs and workers. */
  readonly features?: readonly Feature[];
  /** Enables or disables tools, or makes them need approval. Rules stored with `policy.set` override these. */
  readonly policy?: Policy;
  /** How long an approval or a question can be answered. Defaults to seven days. */
  readonly requestTtlMs?: number;
  /** Functions that check, change or block what is heard and said. */
  readonly hooks?: Hooks;
  /** Daily limits on tokens and model calls, which are off until set. */
  readonly spending?: SpendingLimits;
  /** Prices for usage reports, by model name. Well-known services' list prices are built in. */
  readonly prices?: Readonly<Record<string, Price>>;
  /** Whether it grows closer to people as they talk. Defaults to `false`. */
  readonly affinity?: boolean;
  /** What it may do unasked. Each part is off until set. */
  readonly initiative?: InitiativeOptions;

  /** How readily it speaks in a group. */
  readonly gate?: GateSettings;
  /** Whether it seems to type between the bubbles that it sends to a channel. Defaults to `true`. */
  readonly typingDelays?: boolean;
  /** How the model is asked to answer. Defaults to `"auto"`. */
  readonly protocol?: Protocol;
  /** Teaches avatar cues in every room, and not only where `hear` or a channel asks. Defaults to `false`. */
  readonly cues?: boolean;
  /** In the tools protocol, the model that writes what the planner decided to say. Defaults to `model`. */
  readonly replyer?: Model | readonly Model[];
  /** Replacements for built-in prompt blocks, by name. */
  readonly prompts?: PromptOverrides;
  /** How much history a prompt holds. Past either size, the older half is left out. */
  readonly window?: Partial<WindowSize>;
  /** How many rounds one turn may take. */
  readonly budget?: Partial<TurnBudget>;
  /** How long a model may take. */
  readonly deadlines?: Partial<ModelDeadlines>;
  /** `false` turns off every background model task. Defaults to `true`. */
  readonly learning?: boolean | LearningOptions;
  /** Lets searches of history and memory match by meaning as well as by words. */
  readonly embedder?: Embedder;

  /** With `"manual"`, for serverless hosts, no timer outlives a call and you call `runDue`. Defaults to `"auto"`. */
  readonly background?: "auto" | "manual";
  /** An IANA name, such as `"Asia/Shanghai"`. Defaults to the host's. */
  readonly timeZone?: string;
  /** The source of time and timers. Defaults to the system's. */
  readonly clock?: Clock;
  /** The source of randomness. Defaults to `Math.random`. */
  readonly random?: Random;
}

const model = having("stream", "a model, such as openaiModel({ … })");
const models = z.union(
  [model, z.array(model).min(1)],
  "expected a model, such as openaiModel({ … }), or a list of them",
);
const callback = z.custom((value) => typeof value === "function", "expected a function");
const named = z.looseObject({ name: z.string() });
const feature = z.looseObject({
  name: idSchema,
  setup: z.custom(
    (value) => typeof value === "function",
    "expected a function, as in defineFeature({ name, setup })",
  ),
});

const learningSchema = z
  .strictObject({
    model: models,
    batchLines: z.int().min(2).max(200),
    idleMs: durationSchema,
    overheardMs: durationSchema,
    expressions: z.literal([true, false, "approved"]),
    jargon: z.boolean(),
    profiles: z.boolean(),
  })
  .partial();

function isTimeZone(name: string): boolean {
  try {
    return Boolean(localTime(name));
  } catch {
    return false;
  }
}

const optionsSchema = z.strictObject({
  persona: spelt(personaSchema, Object.keys(personaSchema.shape)),
  model: models,
  store: having(
    ["commit", "retain", "purge"],
    'a store, such as sqliteStore("character.db") or memoryStore()',
  ),
  id: idSchema.optional(),
  owners: z.array(idSchema).optional(),
  newRooms: z.enum(["open", "closed"]).optional(),
  workers: z.array(named).optional(),
  tools: z.array(named).optional(),
  policy: z.looseObject({}).optional(),
  requestTtlMs: z.int().positive().optional(),
  knowledge: feature.optional(),
  attachments: z.union([z.literal(false), z.strictObject({ read: callback })]).optional(),
  features: z.array(feature).optional(),
  hooks: z.strictObject({ beforeHear: callback.optional(), beforeSend: callback.optional() }).optional(),
  spending: spendingSchema.optional(),
  prices: pricesSchema.optional(),
  affinity: z.boolean().optional(),
  initiative: initiativeSchema.optional(),
  gate: gateSettingsSchema.optional(),
  typingDelays: z.boolean().optional(),
  protocol: z.enum(["auto", "tags", "tools", "plain"]).optional(),
  cues: z.boolean().optional(),
  replyer: models.optional(),
  prompts: z.record(z.string(), z.string().optional()).optional(),
  window: z
    .strictObject({ messages: z.int().min(2).max(2_000), length: z.int().min(100) })
    .partial()
    .optional(),
  budget: z
    .strictObject({ lookups: z.int().min(0).max(4), handoffs: z.int().min(0).max(16) })
    .partial()
    .optional(),
  deadlines: z.strictObject({ firstPartMs: durationSchema, totalMs: durationSchema }).partial().optional(),
  learning: z.preprocess((given) => (typeof given === "boolean" ? {} : given), learningSchema).optional(),
  embedder: having("embed", "an embedder, such as openaiEmbedder({ … })").optional(),
  background: z.enum(["auto", "manual"]).optional(),
  timeZone: z.string().refine(isTimeZone, 'expected an IANA time zone, such as "Asia/Shanghai"').optional(),
  clock: having(["now", "after"], "a clock").optional(),
  random: callback.optional(),
});

const LONGEST_WINDOW = 400_000;

const listOf = (choice: Model | readonly Model[]): readonly Model[] =>
  "stream" in choice ? [choice] : choice;

export function refuseWorkIfPlain(protocol: Protocol, workersAndTools: readonly unknown[]): void {
  if (protocol !== "plain" || workersAndTools.length === 0) return;
  throw new GreenroomError("invalid_options", {
    message: "The plain protocol has no decisions, so it cannot use workers or tools.",
    hint: "Leave `protocol` out.",
  });
}

/** Checks the options and fills in their defaults. */
export function resolveOptions(options: CharacterOptions) {
  const { persona } = check(optionsSchema, options, {
    what: "options for createCharacter",
    code: "invalid_options",
    hint: "See CharacterOptions. A persona, a model and a store are required.",
  });
  const { workers = [], tools = [], protocol = "auto", window, budget, deadlines } = options;
  const usual = persona.roleplay ? ROLEPLAY_WINDOW : DEFAULT_WINDOW;
  const models = listOf(options.model);
  // About a quarter of a large context, in characters.
  const roomy = Math.min(models[0]?.contextTokens ?? 0, LONGEST_WINDOW);
  return {
    ...options,
    persona: persona as Persona,
    id: options.id ?? persona.name,
    models,
    replyers: listOf(options.replyer ?? options.model),
    owners: options.owners ?? [],
    workers,
    tools,
    features: [...(options.knowledge ? [options.knowledge] : []), ...(options.features ?? [])],
    hooks: options.hooks ?? {},
    gate: options.gate ?? {},
    typingDelays: options.typingDelays ?? true,
    protocol,
    window: {
      messages: window?.messages ?? usual.messages,
      length: window?.length ?? Math.max(usual.length, roomy),
    },
    budget: { lookups: budget?.lookups ?? 2, handoffs: budget?.handoffs ?? 4 },
    deadlines: {
      firstPartMs: deadlines?.firstPartMs ?? DEFAULT_DEADLINES.firstPartMs,
      totalMs: deadlines?.totalMs ?? DEFAULT_DEADLINES.totalMs,
    },
    background: options.background ?? "auto",
    clock: options.clock ?? systemClock,
    random: options.random ?? Math.random,
  };
}

export type Settings = ReturnType<typeof resolveOptions>;
