import {
  type Character,
  type CharacterOptions,
  createCharacter,
  type Model,
  mood,
  type Persona,
  type Store,
  schedules,
  stickers,
} from "greenroom";
import type { ToolSpec } from "greenroom/core";
import { type OtherModels, openKnowledge, settleModels } from "./config.ts";
import { openMedia } from "./media/open-media.ts";
import { OPERATOR } from "./mira.ts";
import type { Config } from "./project/define-config.ts";
import { rehearsalModel } from "./rehearsal/model.ts";
import { rollDie, saveNote } from "./tools.ts";
import { openVault } from "./vault.ts";
import { builtInWorkers } from "./workers.ts";

/** What all the characters share. It lasts as long as the command. */
export function openWorkspace(store: Store, data: string, config: Config = {}, others: OtherModels = {}) {
  const models = { others };
  // A knowledge base tells embedders apart by identity, so the environment's is made once.
  const { documentEmbedder } = settleModels(config, {});
  return {
    store,
    data,
    config,
    vault: openVault(data),
    models,
    knowledge: openKnowledge(store, { embedder: () => models.others.embedder ?? documentEmbedder }),
    media: openMedia(store, data),
  };
}

export type Workspace = ReturnType<typeof openWorkspace>;

/** The options that are set in the console. */
export type Behaviour = Pick<CharacterOptions, "gate" | "spending" | "initiative" | "timeZone">;

export interface Role extends Pick<CharacterOptions, "workers" | "features"> {
  readonly id: string;
  readonly persona: Persona;
  /** Without one it rehearses. */
  readonly model: Model | undefined;
  readonly behaviour?: Behaviour | undefined;
}

/** One of the project's replaces a built-in one of the same name. */
const withOwn = <Part extends { name: string }>(builtIn: readonly Part[], own: readonly Part[] = []) => [
  ...builtIn.filter(({ name }) => !own.some((part) => part.name === name)),
  ...own,
];

/** Called for each character, and again whenever its settings change. */
export function wireCharacter(workspace: Workspace, role: Role): Character {
  const { id, persona, model, workers = [], features = [] } = role;
  const { channels: _, ...project } = workspace.config;
  const { fallbacks, learning, embedder } = settleModels(project, workspace.models.others);
  const ownLearning = project.learning === true ? {} : project.learning;
  const character: Character = createCharacter({
    newRooms: "closed",
    ...project,
    // What is set for one character in the console wins over what the project says of all.
    ...role.behaviour,
    id,
    persona,
    model: model ? [model, ...fallbacks] : rehearsalModel(),
    learning: model !== undefined && ownLearning !== false && { ...ownLearning, model: learning },
    embedder,
    store: workspace.store,
    knowledge: workspace.knowledge,
    owners: [OPERATOR.id, ...(project.owners ?? [])],
    tools: withOwn<ToolSpec>([saveNote, rollDie], project.tools),
    workers: withOwn([...builtInWorkers(workspace, () => character), ...workers], project.workers),
    features: withOwn([schedules(), mood(), stickers(), ...features], project.features),
  });
  return character;
}
