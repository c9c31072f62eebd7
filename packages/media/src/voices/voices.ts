import {
  type Clock,
  check,
  checkOptions,
  defineCollection,
  GreenroomError,
  having,
  type JobContext,
  type Source,
  type Store,
  type Synthesizer,
  sourceKey,
  systemClock,
} from "@greenroom/core";
import * as z from "zod";
import type { GptSovits } from "../speech/gpt-sovits.ts";
import { VOICE_LANGUAGES, type VoiceLanguage } from "../speech/gpt-sovits-install.ts";
import { engineMissing, hidingPaths, invalidInput, notFound } from "../system/errors.ts";
import {
  addClips,
  assertTrainable,
  buildReference,
  eraseClips,
  type NewClip,
  removeClips,
  train,
} from "./cloning.ts";
import { type ClonedVoice, type Consent, Shelf, voiceIdOf } from "./shelf.ts";
import type { Trainer } from "./trainer.ts";

export interface VoicesOptions {
  readonly store: Store;
  /** Holds the recordings and weights of cloned voices. GPT-SoVITS must see it under the same path. */
  readonly directory: string;
  /** Ready-made voices by id. The first is used by a character that has not been given one. */
  readonly presets?: Readonly<Record<string, Synthesizer>>;
  /** Speaks in cloned voices. */
  readonly gptSovits?: GptSovits;
  readonly trainer?: Trainer;
  readonly ffmpeg?: string;
  readonly clock?: Clock;
}

export interface NewVoice {
  readonly name: string;
  readonly language: VoiceLanguage;
  readonly consent: Omit<Consent, "recordedAt">;
}

const optionsSchema = z.strictObject({
  store: having("commit", "a store"),
  directory: z.string().min(1),
  presets: z.record(z.string(), having("speak", "a voice, such as flite()")).optional(),
  gptSovits: having("voice", "gptSovits({ … })").optional(),
  trainer: having("train", "gptSovitsTrainer({ … })").optional(),
  ffmpeg: z.string().optional(),
  clock: having("now", "a clock").optional(),
});

const filled = z.string().trim().min(1).max(2_000);
const newVoiceSchema = z.object({
  name: filled.max(64).refine(voiceIdOf, "must hold a letter or a digit"),
  language: z.enum(VOICE_LANGUAGES),
  consent: z.object({ speaker: filled, statement: filled, recordedBy: filled }),
});

const noGptSovits = () =>
  new GreenroomError("engine_missing", {
    message: "Cloned voices need GPT-SoVITS, which is not set up or not running.",
    hint: "Whoever runs this character has to install github.com/RVC-Boss/GPT-SoVITS, start its api_v2.py and connect it.",
    reason: "no_gpt_sovits",
  });

const bindings = defineCollection<{ voiceId: string }>("voice-bindings", ({ voiceId }) => [
  { key: voiceId, order: 0 },
]);

/** A workspace's voices: the host's presets, cloned ones, and which of them each character speaks in. */
export class Voices {
  readonly store: Store;
  readonly #options: VoicesOptions;
  readonly #presets: ReadonlyMap<string, Synthesizer>;
  readonly #shelf: Shelf;

  constructor(options: VoicesOptions) {
    this.store = options.store;
    this.#options = options;
    this.#presets = new Map(Object.entries(options.presets ?? {}));
    this.#shelf = new Shelf(options.store, options.directory);
  }

  get directory(): string {
    return this.#shelf.directory;
  }

  get ffmpeg(): string | undefined {
    return this.#options.ffmpeg;
  }

  /** Whether it was given the engine that cloned voices speak through. */
  get canClone(): boolean {
    return this.#options.gptSovits !== undefined;
  }

  get canTrain(): boolean {
    return this.#options.trainer !== undefined;
  }

  async list(): Promise<{ presets: string[]; cloned: ClonedVoice[] }> {
    return { presets: [...this.#presets.keys()], cloned: await this.#shelf.list() };
  }

  get(id: string): Promise<ClonedVoice> {
    return this.#shelf.get(id);
  }

  async engines(): Promise<{ cloning: "ready" | "not_running" | "not_set_up"; training: boolean }> {
    const { gptSovits, trainer } = this.#options;
    const cloning = gptSovits ? ((await gptSovits.isUp()) ? "ready" : "not_running") : "not_set_up";
    return { cloning, training: trainer !== undefined };
  }

  /** No cloned voice exists without its speaker's consent. */
  async create(given: NewVoice): Promise<ClonedVoice> {
    const hint = "Give a name, a language, and who consented in what words.";
    const { name, language, consent } = check(newVoiceSchema, given, { what: "voice", hint });
    const id = voiceIdOf(name);
    if ([...this.#presets.keys()].some((preset) => voiceIdOf(preset) === id)) {
      throw new GreenroomError("conflict", {
        message: `"${name}" is a preset.`,
        reason: "name_taken",
        hint: "Choose another name.",
      });
    }
    const recordedAt = (this.#options.clock ?? systemClock).now();
    return this.#shelf.add({ id, name, language, consent: { ...consent, recordedAt }, clips: [] });
  }

  /** Throws what to install or start, unless a voice that is cloned now could speak. */
  async checkCloning(): Promise<void> {
    const { gptSovits } = this.#options;
    if (!gptSovits || !(gptSovits.launches || (await gptSovits.isUp()))) throw noGptSovits();
  }

  /**
   * Creates a voice from clips, ready to speak. If they make no reference, nothing is kept. Given the name and
   * consent of a voice that exists, it adds to that one.
   */
  async clone(given: NewVoice, clips: readonly NewClip[], options?: { signal?: AbortSignal }) {
    const found = await this.#shelf.find(given.name);
    const { speaker, statement } = given.consent;
    const isKnown = found?.consent.speaker === speaker && found.consent.statement === statement;
    const { id } = isKnown ? found : await this.create(given);
    try {
      const { voice, rejected } = await this.addClips(id, clips, options);
      return { voice: voice.reference ? voice : await this.buildReference(id), rejected };
    } catch (error) {
      if (!isKnown) await this.remove(id);
      throw error;
    }
  }

  /** Leaves out clips that would spoil the voice, and says why. */
  addClips(id: string, clips: readonly NewClip[], options?: { signal?: AbortSignal }) {
    return hidingPaths(() => addClips(this.#shelf, id, clips, { ...options, ffmpeg: this.ffmpeg }));
  }

  removeClips(id: string, clipIds: readonly string[]): Promise<ClonedVoice> {
    return hidingPaths(() => removeClips(this.#shelf, id, clipIds));
  }

  /** Joins clips, by default the longest, into the 3 to 10 seconds that the voice is prompted with. */
  buildReference(id: string, clipIds?: readonly string[]): Promise<ClonedVoice> {
    return hidingPaths(() => buildReference(this.#shelf, id, clipIds));
  }

  /** Throws what `train` would throw at its start. */
  async checkTrainable(id: string): Promise<ClonedVoice> {
    const voice = await this.get(id);
    this.#trainer();
    assertTrainable(voice);
    return voice;
  }

  /** For a job with `JOB_ATTEMPTS` attempts. It goes on from its last finished stage or epoch. */
  async train(id: string, job: JobContext): Promise<ClonedVoice> {
    return train(this.#shelf, this.#trainer(), id, job);
  }

  /** Erases a cloned voice's recordings, weights and consent. Its characters fall back to the first preset. */
  remove(id: string): Promise<void> {
    return hidingPaths(async () => {
      const voice = await this.#shelf.get(id);
      const { store } = this;
      for await (const bound of bindings.scan(store, { keys: [voice.id] })) {
        await store.commit([bindings.delete(bound.id, bound.version)]);
      }
      await this.#shelf.remove(voice);
    });
  }

  /**
   * Erases what voices were given by these messages. A voice that is left with no clips is removed. Any other gets a
   * new reference if it can, and has to be trained again.
   */
  async erase(sources: readonly Source[], characterId: string): Promise<void> {
    const erased = sources.map((source) => sourceKey(characterId, source));
    for (const voice of await this.#shelf.list()) {
      const ids = erased.flatMap((source) => voice.sources?.[source] ?? []);
      if (ids.length === 0) continue;
      if (voice.clips.every(({ id }) => ids.includes(id))) await this.remove(voice.id);
      else {
        await eraseClips(this.#shelf, voice, erased);
        await this.buildReference(voice.id).catch((error) => {
          if (error?.reason !== "too_little_speech") throw error;
        });
      }
    }
  }

  async bind(characterId: string, id: string): Promise<void> {
    await this.voice(id);
    const voiceId = this.#presets.has(id) ? id : voiceIdOf(id);
    await this.store.commit([bindings.put(characterId, { voiceId })]);
  }

  async boundTo(characterId: string): Promise<string | undefined> {
    return (await bindings.get(this.store, characterId))?.value.voiceId ?? [...this.#presets.keys()][0];
  }

  /** Throws if the voice cannot speak yet. */
  async voice(id: string): Promise<Synthesizer> {
    const preset = this.#presets.get(id);
    if (preset) return preset;
    const { gptSovits } = this.#options;
    const voice = await this.#shelf.find(id);
    if (!voice) {
      const { presets, cloned } = await this.list();
      throw notFound("voice", id, [...presets, ...cloned.map((other) => other.id)]);
    }
    const { reference, weights, language, name } = voice;
    if (!reference)
      throw invalidInput(`"${name}" has no reference yet.`, "Add clips, and build its reference.");
    if (!gptSovits) throw noGptSovits();
    const at = (file: string) => this.#shelf.pathOf(voice, file);
    return gptSovits.voice({
      reference: { path: at(`${reference.id}.wav`), text: reference.text, language },
      weights: weights ? { gpt: at(weights.gpt), sovits: at(weights.sovits) } : gptSovits.baseWeights,
    });
  }

  /** A character's voice, whichever that is when each sentence is spoken. */
  of(characterId: string): Synthesizer {
    const current = async () => {
      const id = await this.boundTo(characterId);
      if (id !== undefined) return this.voice(id);
      const hint = "Bind a voice to it, or pass `presets` to createVoices.";
      throw new GreenroomError("not_found", {
        message: "The character has no voice.",
        hint,
        reason: "no_voice_chosen",
      });
    };
    return {
      async *speak(text, options) {
        yield* (await current()).speak(text, options);
      },
    };
  }

  #trainer(): Trainer {
    const { trainer } = this.#options;
    if (trainer) return trainer;
    throw engineMissing(
      "Training is not set up.",
      "Whoever runs this character has to install GPT-SoVITS on its machine, and set it up as the trainer.",
    );
  }
}

/** Makes the catalogue of preset and cloned voices, which also records the one that each character uses. */
export function createVoices(options: VoicesOptions): Voices {
  checkOptions("createVoices", optionsSchema, options);
  return new Voices(options);
}
