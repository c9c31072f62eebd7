import {
  ACTION_NAMES,
  type ActionName,
  availableActions,
  type Capabilities,
  declareActions,
  describeActions,
  EMOTIONS,
  GESTURES,
  type LookupName,
  type ModelMessage,
  type Persona,
  type RoomKind,
  type ToolDeclaration,
} from "@greenroom/core";
import { stableBlocks } from "../persona/blocks.ts";
import { fingerprint } from "./fingerprint.ts";
import type { Fill } from "./templates.ts";

/** How the model is asked to answer. `say` is speech alone: the plain protocol, and the replyer of the tools protocol. */
export type Form = "tags" | "tools" | "say";

export interface NamedText {
  readonly name: string;
  readonly text: string;
}

/** What stays the same from one request of a room to the next. */
export interface SystemPrompt {
  readonly blocks: readonly NamedText[];
  readonly message: ModelMessage;
  readonly tools?: readonly ToolDeclaration[];
  readonly hash: string;
}

export interface SystemSources {
  readonly persona: Persona;
  readonly fill: Fill;
  readonly lookups: readonly LookupName[];
  readonly featureBlocks: readonly NamedText[];
  /** Empty for a character without workers. */
  describeWorkers(): string;
}

/** A persona that names the user has a variant for each person. */
const MOST_VARIANTS = 200;

const CUES = { emotions: EMOTIONS.join(", "), gestures: GESTURES.join(", ") };

/** Everything that some turn in such a room could be offered. */
function actionsOf(
  roomKind: RoomKind,
  capabilities: Capabilities,
  { lookups, persona }: SystemSources,
  handoffsLeft: number,
) {
  const facts = {
    roomKind,
    disposition: "deliberate",
    capabilities,
    lookups,
    lookupsLeft: 1,
    handoffsLeft,
    waited: persona.roleplay,
  } as const;
  const offered = new Set<ActionName>([
    ...availableActions(facts),
    ...availableActions({ ...facts, unprompted: true }),
  ]);
  return ACTION_NAMES.filter((action) => offered.has(action));
}

function build(
  sources: SystemSources,
  form: Form,
  roomKind: RoomKind,
  capabilities: Capabilities,
  user: string,
): SystemPrompt {
  const { persona, fill } = sources;
  const workers = sources.describeWorkers();
  const actions = actionsOf(roomKind, capabilities, sources, workers ? 1 : 0);
  const { who, voice } = stableBlocks(persona, fill, user);
  const block = (...[name, values]: Parameters<Fill>): NamedText => ({ name, text: fill(name, values) });

  const blocks = [
    ...who,
    ...sources.featureBlocks,
    block(roomKind === "group" ? "group" : "direct"),
    block("reading"),
    ...(form === "tools" ? [] : [voice]),
    block(persona.roleplay ? "fiction" : "conduct"),
    ...(workers ? [block("workers", { workers: form === "say" ? "" : workers })] : []),
    block(form, form === "tags" ? { ...CUES, actions: describeActions(actions, capabilities) } : CUES),
    ...(capabilities.stickers && form === "tags" ? [block("stickers")] : []),
  ].filter(({ text }) => text);

  const content = blocks
    .map(({ text }) => text)
    .join("\n\n")
    .toWellFormed();
  const tools = form === "tools" ? declareActions(actions) : undefined;
  return {
    blocks,
    message: { role: "system", content },
    tools,
    hash: fingerprint(content + (tools ? JSON.stringify(tools) : "")),
  };
}

/** Builds each variant once, and again only if the workers change. */
export function createSystemPrompts(sources: SystemSources) {
  const built = new Map<string, SystemPrompt>();
  let workers = "";
  return (form: Form, roomKind: RoomKind, capabilities: Capabilities, user: string): SystemPrompt => {
    const current = sources.describeWorkers();
    if (current !== workers || built.size > MOST_VARIANTS) built.clear();
    workers = current;

    const key = `${form} ${roomKind} ${JSON.stringify(capabilities)} ${user}`;
    const prompt = built.get(key) ?? build(sources, form, roomKind, capabilities, user);
    built.set(key, prompt);
    return prompt;
  };
}
