import {
  type Conversation,
  checkOptions,
  type HearOptions,
  having,
  idSchema,
  type Message,
  meteredTranscriber,
  meteredVoice,
  type OnUsage,
  type Output,
  type Person,
  type RoomRef,
  roomSchema,
  type Turn,
  type UsageEntry,
} from "@greenroom/core";
import * as z from "zod";
import { invalidInput } from "../system/errors.ts";
import { errorEvent, type VoiceOutput } from "./events.ts";
import { Listener, type VoiceInput } from "./listener.ts";
import { outputShape, rateSchema } from "./options.ts";
import { rehearse } from "./rehearsal.ts";
import { Speaker } from "./speaker.ts";
import type { SpokenReply } from "./spoken-reply.ts";

/** Options of {@link createLiveVoice}: the character, who is speaking to it, and the engines to use. */
export interface LiveVoiceOptions extends VoiceInput, VoiceOutput {
  readonly character: Pick<Conversation, "hear" | "keepHeard" | "on"> & {
    explain?(message: Message): Promise<unknown>;
    readonly usage?: { record(entry: UsageEntry): void };
    attachOutput?(output: Output): () => void;
  };
  readonly room: RoomRef;
  /** Whose microphone it is, as the host has verified. */
  readonly from: Person;
  /** Passed to `hear` with everything that they say. */
  readonly hear?: Omit<HearOptions, "signal">;
}

/** One person's spoken conversation with a character. Failures arrive as `error` events, and nothing rejects. */
export interface LiveVoice {
  /** Mono 16-bit audio, as samples or little-endian bytes, cut anywhere. Resolves once it has been looked at. */
  push(audio: Int16Array | Uint8Array): Promise<void>;
  /** Ends the utterance now, as when a push-to-talk key is let go. */
  finish(): Promise<void>;
  /** Takes typed text as if it had been spoken. */
  send(text: string): Promise<void>;
  /**
   * Speaks a turn that was begun elsewhere, such as by `resume`. Resolves once it has played or was cut off. Pass `{
   * spoken: true }` to that `resume`.
   */
  follow(turn: Turn): Promise<void>;
  /** Stops the audio and the turn. Resolves once history holds only what was heard. */
  interrupt(): Promise<void>;
  /** Interrupts, and stops listening. */
  close(): Promise<void>;
}

const optionsSchema = z.strictObject({
  ...outputShape,
  character: having("hear", "a character"),
  room: roomSchema,
  from: z.object({ id: idSchema, name: z.string() }),
  hear: z.object({}).optional(),
  transcriber: having("transcribe", "a transcriber, such as whisperCpp({ … })"),
  detector: having("open", "a detector, such as energyDetector()").optional(),
  inputRate: rateSchema,
  partials: z.boolean().optional(),
  onsetMs: z.number().positive().max(5_000).optional(),
  silenceMs: z.number().positive().max(10_000).optional(),
});

class Session implements LiveVoice {
  readonly #options: LiveVoiceOptions;
  readonly #speaker: Speaker;
  readonly #listener: Listener;
  readonly #unsubscribe: () => void;
  readonly #detach: (() => void) | undefined;
  /** Replies that have not been heard to the end, each with the way to cut it short in history. */
  readonly #unheard = new Map<SpokenReply, (heard: string) => Promise<void>>();
  #interrupted: Promise<unknown> = Promise.resolve();
  #followedId: string | undefined;
  #isHearing = false;
  #isClosed = false;

  constructor(options: LiveVoiceOptions) {
    this.#options = options;
    const { character, room, from, voice, transcriber, avatar } = options;
    const record: OnUsage = (usage) => character.usage?.record({ ...usage, room: room.id, person: from.id });
    this.#speaker = new Speaker({ ...options, voice: meteredVoice(voice, record) });
    this.#listener = new Listener(
      { ...options, transcriber: meteredTranscriber(transcriber, record) },
      {
        emit: this.#speaker.emit,
        onSpeech: () => this.#onSpeech(),
        onWords: (words) => this.#onWords(words),
      },
    );
    this.#detach = avatar && character.attachOutput?.({ room: room.id, repertoire: () => avatar.repertoire });
    this.#unsubscribe = options.character.on(
      "reply.committed",
      async ({ room, text, citations, messageId, unprompted }) => {
        const isTheirs = room.id === options.room.id && (room.person ?? options.from.id) === options.from.id;
        if (!unprompted || !isTheirs) return;
        // A notice that is being followed counts as unprompted too, and has just been given its outcome.
        await undefined;
        if (messageId === this.#followedId || this.#isClosed) return;
        const reply = this.#speaker.say(text, citations);
        this.#unheard.set(reply, (heard) => options.character.keepHeard({ room: room.id, messageId, heard }));
        await reply.played;
        this.#unheard.delete(reply);
      },
    );
  }

  async push(audio: Int16Array | Uint8Array): Promise<void> {
    if (this.#isClosed) return;
    if (audio instanceof Int16Array || audio instanceof Uint8Array) return this.#listener.push(audio);
    const hint = "Push an Int16Array or its bytes. Multiply floating-point samples by 32,767 first.";
    this.#speaker.emit(errorEvent(invalidInput("That is not 16-bit audio.", hint)));
  }

  finish(): Promise<void> {
    return this.#listener.finish();
  }

  async send(text: string): Promise<void> {
    const { character, room, from, hear } = this.#options;
    // Two messages that shared a turn would each speak its reply.
    do await this.interrupt();
    while (this.#unheard.size > 0);
    if (!this.#isClosed)
      void this.follow(character.hear({ room, from, text, voice: true }, { spoken: true, ...hear }));
  }

  async follow(turn: Turn): Promise<void> {
    if (this.#isClosed) return;
    const reply = this.#speaker.begin();
    this.#unheard.set(reply, (heard) => turn.interrupt({ heard }));
    turn.outcome.then((outcome) => {
      if (outcome.status === "replied") this.#followedId = outcome.messageId;
    });
    for await (const event of turn) reply.push(event);
    reply.end();
    this.#speaker.emit({ type: "turn.ended", outcome: await turn.outcome });
    await reply.played;
    this.#unheard.delete(reply);
  }

  async interrupt(): Promise<void> {
    this.#speaker.stop();
    const report = (error: unknown) => this.#speaker.emit(errorEvent(error));
    const stops = [...this.#unheard].map(([{ heard }, cutShort]) => cutShort(heard).catch(report));
    this.#unheard.clear();
    this.#interrupted = Promise.all([this.#interrupted, ...stops]).then(() => {});
    await this.#interrupted;
  }

  close(): Promise<void> {
    this.#isClosed = true;
    this.#unsubscribe();
    this.#detach?.();
    this.#listener.close();
    const interrupted = this.interrupt();
    this.#speaker.listen(false);
    return interrupted;
  }

  /** A reply that has not begun to sound only waits, so that a cough does not cost the answer. */
  #onSpeech(): void {
    const { isTalking } = this.#speaker;
    this.#isHearing = true;
    this.#speaker.emit({ type: "speech.started" });
    this.#speaker.listen(true);
    if (isTalking) void this.interrupt();
  }

  async #onWords(text: string): Promise<void> {
    this.#isHearing = false;
    this.#speaker.emit({ type: "transcript", text, final: true });
    if (text) await this.send(text);
    if (!this.#isHearing) this.#speaker.listen(false);
  }
}

/**
 * Joins a microphone, a character and a voice. It knows no transport: audio is pushed in, and events come out. The
 * model is told that it is heard, not read. After an interruption, the words that were heard are estimated from the
 * clock, as if each sentence were spoken at an even pace.
 */
export function createLiveVoice(options: LiveVoiceOptions): LiveVoice {
  checkOptions("createLiveVoice", optionsSchema, options);
  const { character, room, from } = options;
  rehearse();
  // This opens the room and writes nothing. What fails here is reported when they speak.
  character.explain?.({ room, from, text: "…", voice: true }).catch(() => {});
  return new Session(options);
}
