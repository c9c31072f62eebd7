import { openAsBlob } from "node:fs";
import { realpath, rename } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { checkOptions, defineCollection, having, type Repertoire, type Store } from "@greenroom/core";
import * as z from "zod";
import { hidingPaths, invalidInput, notFound } from "../system/errors.ts";
import { removeAll, statOf, writeWhole } from "../system/files.ts";
import { type CueMapping, changeMapping, type MappingChange, mappingOf, repertoireOf } from "./mapping.ts";
import { findModels, PICTURE, readSprites } from "./model-files.ts";
import type { AvatarModel, DrawnModel } from "./models.ts";
import { folderNameOf, typeOf, UPLOAD_HINT, unpack } from "./unpack.ts";
import type { VtubeStudio } from "./vtube-studio.ts";

export interface AvatarsOptions {
  readonly store: Store;
  /** Holds Live2D models, VRM files and folders of sprites, up to five folders deep. It is read on every call. */
  readonly directory?: string;
  /** A character's own pictures by file name, such as `readSprites` in `greenroom/cards` finds in its card. */
  pictures?(characterId: string): Promise<Readonly<Record<string, Uint8Array>>>;
  /** Its loaded model is listed too. Give it the same store. */
  readonly vtubeStudio?: VtubeStudio;
}

/** A character's model, with all that a renderer and a prompt need of it. */
export interface WornAvatar {
  readonly model: DrawnModel;
  readonly mapping: CueMapping;
  readonly repertoire: Repertoire | undefined;
}

/** The catalogue of avatar models, their mappings, and which one each character wears. */
export interface Avatars {
  readonly directory: string | undefined;
  readonly vtubeStudio: VtubeStudio | undefined;
  list(): Promise<(DrawnModel | AvatarModel)[]>;
  get(modelId: string): Promise<{ model: DrawnModel | AvatarModel; mapping: CueMapping }>;
  /**
   * Changes only the cues that it names. A new word adds a cue. A Live2D motion is named `group:index`, or by its
   * file if the model's settings leave it out, and a hotkey by its name.
   */
  map(modelId: string, change: MappingChange): Promise<CueMapping>;
  /** Puts a `.vrm`, a picture, or a `.zip` of a model in `directory`. Keeps nothing of one that would not load. */
  add(file: { name: string; bytes: Uint8Array }): Promise<DrawnModel>;
  /** Deletes an upload: the model, and all that came in the same file. Whoever wore it goes back to their own pictures. */
  remove(modelId: string): Promise<void>;
  /** Chooses a model from `directory`, or with `null` none. VTube Studio shows whichever model is loaded in it. */
  bind(characterId: string, modelId: string | null): Promise<void>;
  /** A character's bound model, or else its own pictures, or else the first Live2D model that was not uploaded. */
  of(characterId: string): Promise<WornAvatar | undefined>;
  /** A file of that model, by its path from the model's folder. */
  file(characterId: string, path: string): Promise<Blob | undefined>;
  /** Calls back after each `bind`, `map` and `remove`, and returns the function that stops it. */
  watch(listener: () => void): () => void;
}

const optionsSchema = z.strictObject({
  store: having("commit", "a store"),
  directory: z.string().min(1).optional(),
  pictures: having("call", "a function").optional(),
  vtubeStudio: having("show", "vtubeStudio({ … })").optional(),
});

/** An id changes when a second model takes the same name, and the file does not. 0.1.0 stored only the id. */
const bindings = defineCollection<{ modelId: string; file?: string }>("avatar-bindings");
const UPLOADS = "uploads";
/** No model on disk has a slash in its id. */
const ownId = (characterId: string) => `own/${characterId}`;

function pick<Model extends AvatarModel>(models: readonly Model[], id: string): Model {
  const model = models.find((candidate) => candidate.id === id);
  if (!model)
    throw notFound(
      "model",
      id,
      models.map((other) => other.id),
    );
  return model;
}

function refuseBroken({ name, problems: [problem] }: DrawnModel): void {
  if (problem) throw invalidInput(`"${name}" would not load. ${problem}`, "Copy the whole model again.");
}

/** Links are followed first, so that none leads out of the folder. */
async function fileWithin(folder: string, path: string): Promise<Blob | undefined> {
  const [root, file] = await Promise.all([realpath(folder), realpath(join(folder, path))]);
  const type = typeOf(file);
  return type && file.startsWith(root + sep) && (await statOf(file))?.isFile()
    ? openAsBlob(file, { type })
    : undefined;
}

/** It is checked in a hidden folder, so a half-written or broken model is never listed. Returns its main file. */
async function install(directory: string, name: string, bytes: Uint8Array): Promise<string> {
  const files = await unpack(name, bytes);
  const [uploads, stem] = [join(directory, UPLOADS), folderNameOf(name)];
  const pending = join(uploads, `.${crypto.randomUUID()}`);
  try {
    for (const [path, content] of files) await writeWhole(join(pending, stem, path), content);
    // Once in place it lies a folder deeper, and must still be found.
    const [model] = await findModels(pending, 5);
    if (!model) throw invalidInput(`"${name}" holds no avatar.`, UPLOAD_HINT);
    refuseBroken(model);
    let folder = stem;
    for (let count = 2; await statOf(join(uploads, folder)); count++) folder = `${stem}-${count}`;
    await rename(join(pending, stem), join(uploads, folder));
    return `${UPLOADS}/${folder}${model.file.slice(stem.length)}`;
  } finally {
    await removeAll(pending);
  }
}

/**
 * Makes the catalogue of avatar models, which also records the one that each character uses. A model that would not
 * load is listed with its `problems`.
 */
export function createAvatars(options: AvatarsOptions): Avatars {
  checkOptions("createAvatars", optionsSchema, options);
  const { store, directory, pictures, vtubeStudio } = options;
  const listeners = new Set<() => void>();
  const onDisk = () => hidingPaths(async () => (directory ? findModels(directory) : []));
  const list = async () => [...(await onDisk()), ...[vtubeStudio?.status().model ?? []].flat()];
  const announce = () => {
    for (const listener of listeners) listener();
  };

  async function ownModel(characterId: string): Promise<DrawnModel | undefined> {
    const files = Object.keys((await pictures?.(characterId)) ?? {}).filter((file) => PICTURE.test(file));
    return files.length > 0
      ? { id: ownId(characterId), name: characterId, ...readSprites(files) }
      : undefined;
  }

  async function modelOf(characterId: string): Promise<DrawnModel | undefined> {
    const sound = (await onDisk()).filter(({ problems }) => problems.length === 0);
    const bound = (await bindings.get(store, characterId))?.value;
    return (
      sound.find(({ file }) => file === bound?.file) ??
      // The id of a deleted upload may have passed to another character's.
      sound.find(({ id, file }) => id === bound?.modelId && !file.startsWith(`${UPLOADS}/`)) ??
      (await ownModel(characterId)) ??
      sound.find(({ kind, file }) => kind === "live2d" && !file.startsWith(`${UPLOADS}/`))
    );
  }

  return {
    directory,
    vtubeStudio,
    list,
    async get(modelId) {
      const model = pick(await list(), modelId);
      return { model, mapping: await mappingOf(store, model) };
    },
    async map(modelId, change) {
      const mapping = await changeMapping(store, pick(await list(), modelId), change);
      announce();
      return mapping;
    },
    async add({ name, bytes }) {
      if (!directory) throw invalidInput("There is nowhere to keep it.", "Give createAvatars a `directory`.");
      const added = await hidingPaths(() => install(directory, name, bytes));
      const model = (await onDisk()).find(({ file }) => file === added);
      if (model) return model;
      throw invalidInput(
        `"${name}" lies among another model's files.`,
        "Give each model in the directory a folder.",
      );
    },
    async remove(modelId) {
      const [top, folder, ...within] = pick(await onDisk(), modelId).file.split("/");
      if (!directory || top !== UPLOADS || !folder || within.length === 0)
        throw invalidInput(`"${modelId}" was not uploaded.`, "Delete its files from the directory yourself.");
      await hidingPaths(() => removeAll(join(directory, UPLOADS, folder)));
      announce();
    },
    async bind(characterId, modelId) {
      const model = modelId === null ? undefined : pick(await onDisk(), modelId);
      if (model) refuseBroken(model);
      await store.commit([
        model
          ? bindings.put(characterId, { modelId: model.id, file: model.file })
          : bindings.delete(characterId),
      ]);
      announce();
    },
    async of(characterId) {
      const model = await modelOf(characterId);
      if (!model) return undefined;
      const mapping = await mappingOf(store, model);
      return { model, mapping, repertoire: repertoireOf(mapping) };
    },
    async file(characterId, path) {
      const model = await modelOf(characterId);
      if (model?.id === ownId(characterId)) {
        const bytes = new Map(Object.entries((await pictures?.(characterId)) ?? {})).get(path);
        return bytes && new Blob([bytes as Uint8Array<ArrayBuffer>], { type: typeOf(path) });
      }
      if (!model || !directory) return undefined;
      // A VRM is whole in itself, and may lie beside other characters' models.
      const main = join(directory, model.file);
      if (model.kind === "vrm" && join(dirname(main), path) !== main) return undefined;
      return fileWithin(dirname(main), path).catch(() => undefined);
    },
    watch(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
