import { join, resolve } from "node:path";
import { defineCollection, GreenroomError, type Store } from "@greenroom/core";
import type { GptSovitsWeights, VoiceLanguage } from "../speech/gpt-sovits-install.ts";
import { notFound } from "../system/errors.ts";
import { removeAll } from "../system/files.ts";

/** Who agreed to have their voice copied, in what words, and who vouches for that. */
export interface Consent {
  readonly speaker: string;
  readonly statement: string;
  /** A person id. */
  readonly recordedBy: string;
  readonly recordedAt: number;
}

export interface VoiceClip {
  /** Named after its samples, so a clip that is added twice is there once. */
  readonly id: string;
  readonly text: string;
  readonly durationMs: number;
}

/** A copy of a real person's voice. It can speak once it has a reference, and better once it is trained. */
export interface ClonedVoice {
  readonly id: string;
  readonly name: string;
  readonly language: VoiceLanguage;
  readonly consent: Consent;
  readonly clips: readonly VoiceClip[];
  readonly reference?: VoiceClip;
  /** File names in the voice's folder. */
  readonly weights?: GptSovitsWeights;
}

export interface VoiceRecord extends ClonedVoice {
  /** The ids of the clips that came from each message, by its `sourceKey`. A removed clip stays listed. */
  readonly sources?: Readonly<Record<string, readonly string[]>>;
  /** Random, so that no name reaches the disk, and a voice made anew shares nothing with the old one. */
  readonly folder: string;
}

const records = defineCollection<VoiceRecord>("voices", ({ consent }) => [
  { key: "all", order: consent.recordedAt },
]);

export const voiceIdOf = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
    ?.join("-") ?? "";

/** The records of cloned voices, and where their files lie. */
export class Shelf {
  readonly directory: string;
  readonly #store: Store;

  constructor(store: Store, directory: string) {
    this.#store = store;
    this.directory = resolve(directory);
  }

  async list(): Promise<VoiceRecord[]> {
    return (await records.find(this.#store, { keys: ["all"], limit: 500 })).map(({ value }) => value);
  }

  async find(id: string): Promise<VoiceRecord | undefined> {
    return (await records.get(this.#store, voiceIdOf(id)))?.value;
  }

  async get(id: string): Promise<VoiceRecord> {
    const voice = await this.find(id);
    if (voice) return voice;
    throw notFound(
      "cloned voice",
      id,
      (await this.list()).map((other) => other.id),
    );
  }

  pathOf({ folder }: VoiceRecord, ...names: string[]): string {
    return join(this.directory, folder, ...names);
  }

  async add(voice: ClonedVoice): Promise<ClonedVoice> {
    const write = records.put(voice.id, { ...voice, folder: crypto.randomUUID() }, 0);
    if ((await this.#store.commit([write])).ok) return voice;
    const message = `There is already a voice called "${voice.name}".`;
    throw new GreenroomError("conflict", { message, hint: "Choose another name.", reason: "name_taken" });
  }

  /** If the voice was deleted meanwhile, the files that were just written for it go too. */
  async change(
    seen: VoiceRecord,
    change: (voice: VoiceRecord) => Partial<VoiceRecord>,
  ): Promise<VoiceRecord> {
    let wasDeleted = false;
    try {
      return await records.update(this.#store, seen.id, (voice) => {
        if (voice?.folder === seen.folder) return { ...voice, ...change(voice) };
        wasDeleted = true;
        throw notFound("cloned voice", seen.id, []);
      });
    } finally {
      if (wasDeleted) await removeAll(this.pathOf(seen));
    }
  }

  /** Files first, so that a crash leaves a record to delete again rather than recordings nobody knows of. */
  async remove(voice: VoiceRecord): Promise<void> {
    await removeAll(this.pathOf(voice));
    await this.#store.commit([records.delete(voice.id)]);
    await this.#store.purge();
  }
}
