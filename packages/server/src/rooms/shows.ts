import type { Character } from "@greenroom/agent";
import type { Clock, Pcm, Repertoire, Synthesizer } from "@greenroom/core";
import { type Avatars, perform, type VoiceEvent, type WornAvatar } from "@greenroom/media";
import type { EndReason } from "./connections.ts";

const STAGE_RATE = 24_000;
/** A comfortable pace for reading a caption that has no sound. */
const READING_MS_PER_BYTE = 60;
/** The rest, such as errors, may say more than an audience should know. */
const SHOWN = ["audio", "clear", "caption", "state", "expression", "mouth"] as const;

/** `avatar` says to fetch the avatar, on connecting and whenever it may have changed. */
export type StageEvent =
  | Extract<VoiceEvent, { type: (typeof SHOWN)[number] }>
  | { readonly type: "avatar"; readonly character: { readonly id: string; readonly name: string } };

/** What a stage's socket sends as JSON. Audio comes as binary frames, mono and 16-bit at 24 kHz. */
export type StageFrame = Exclude<StageEvent, { type: "audio" }>;

export interface Viewer {
  send(event: StageEvent): void;
  end(reason: EndReason): void;
}

interface Settings {
  readonly avatars?: Avatars | undefined;
  readonly voice?: ((characterId: string) => Synthesizer | undefined) | undefined;
  readonly clock: Clock;
  onError(error: unknown): void;
}

interface Show {
  readonly viewers: Set<Viewer>;
  stop(): void;
}

/** One served character. */
interface Served {
  character: Character;
  /** That of the avatar which a renderer was last given. */
  repertoire?: Repertoire | undefined;
  detach?(): void;
  /** By room. */
  readonly shows: Map<string, Show>;
}

const isShown = (event: VoiceEvent): event is VoiceEvent & StageEvent =>
  SHOWN.some((type) => type === event.type);

const avatarEvent = ({ id, name }: Character): StageEvent => ({ type: "avatar", character: { id, name } });

function silenceFor(text: string): Pcm {
  const seconds = (Buffer.byteLength(text) * READING_MS_PER_BYTE) / 1_000;
  return { sampleRate: STAGE_RATE, samples: new Int16Array(Math.ceil(seconds * STAGE_RATE)) };
}

/** The rooms that are on stage. Each is voiced once however many watch it, and not at all while nobody does. */
export class Shows {
  readonly #settings: Settings;
  readonly #served = new Map<string, Served>();
  readonly #unwatch: (() => void) | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#unwatch = settings.avatars?.watch(() => {
      for (const { shows, character } of this.#served.values())
        for (const { viewers } of shows.values())
          for (const viewer of viewers) viewer.send(avatarEvent(character));
    });
  }

  /** The shows of a character that this one replaces go on with it. */
  follow(character: Character): void {
    const served: Served = this.#served.get(character.id) ?? { character, shows: new Map() };
    served.character = character;
    this.#served.set(character.id, served);
    this.#teach(served);
    for (const [room, show] of served.shows) {
      show.stop();
      show.stop = this.#perform(served, room, show.viewers);
    }
  }

  forget(characterId: string): void {
    const served = this.#served.get(characterId);
    this.#served.delete(characterId);
    served?.detach?.();
    for (const { viewers } of served?.shows.values() ?? [])
      for (const viewer of viewers) viewer.end("removed");
  }

  /** The character's avatar, for a renderer. From now on its turns are taught that avatar's cues. */
  async dress(characterId: string): Promise<WornAvatar | undefined> {
    const worn = await this.#settings.avatars?.of(characterId);
    const served = this.#served.get(characterId);
    if (!served) return worn;
    served.repertoire = worn?.repertoire;
    this.#teach(served);
    return worn;
  }

  /** Returns its undo. */
  watch(characterId: string, room: string, viewer: Viewer): () => void {
    const served = this.#served.get(characterId);
    if (!served) {
      queueMicrotask(() => viewer.end("removed"));
      return () => {};
    }
    const viewers = served.shows.get(room)?.viewers ?? new Set();
    if (viewers.size === 0) served.shows.set(room, { viewers, stop: this.#perform(served, room, viewers) });
    viewers.add(viewer);
    viewer.send(avatarEvent(served.character));
    return () => {
      if (!viewers.delete(viewer) || viewers.size > 0) return;
      served.shows.get(room)?.stop();
      served.shows.delete(room);
    };
  }

  close(): void {
    this.#unwatch?.();
    for (const id of this.#served.keys()) this.forget(id);
  }

  #teach(served: Served): void {
    const { character, repertoire } = served;
    served.detach?.();
    served.detach = repertoire && character.attachOutput({ repertoire: () => repertoire });
  }

  #perform(served: Served, room: string, viewers: Set<Viewer>): () => void {
    return perform(served.character, {
      room,
      voice: this.#voiceOf(served.character.id),
      outputRate: STAGE_RATE,
      clock: this.#settings.clock,
      avatar: {
        get repertoire() {
          return served.repertoire;
        },
        // Viewers get the cues among the events.
        show() {},
      },
      onEvent(event) {
        if (isShown(event)) for (const viewer of viewers) viewer.send(event);
      },
    });
  }

  /** With no engine, or one that fails, each caption stays for as long as it takes to read. */
  #voiceOf(characterId: string): Synthesizer {
    const { voice, onError } = this.#settings;
    return {
      async *speak(text, options) {
        try {
          const engine = voice?.(characterId);
          if (engine) return yield* engine.speak(text, options);
        } catch (error) {
          if (options?.signal?.aborted) throw error;
          onError(error);
        }
        yield silenceFor(text);
      },
    };
  }
}
