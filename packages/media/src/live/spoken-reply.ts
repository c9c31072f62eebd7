import {
  type Citation,
  type Cue,
  createSentenceSplitter,
  durationMsOf,
  type Pcm,
  type Repertoire,
  SourceNumbers,
  type Synthesizer,
  type TurnEvent,
} from "@greenroom/core";
import { loudnessOf } from "../audio/pieces.ts";
import { createResampler } from "../audio/resample.ts";
import { createScriptReader, type Script } from "../speech/script.ts";
import { type Emit, errorEvent } from "./events.ts";
import { heardOf, type Sentence } from "./heard.ts";
import type { Beat, Playout } from "./playout.ts";

const FRAME_MS = 40;
/** How many sentences the engine may be ahead of the listener. More would be wasted on a barge-in. */
const SENTENCES_AHEAD = 3;

/** What the replies of one speaker share. */
export interface Stage {
  readonly voice: Synthesizer;
  readonly outputRate: number | undefined;
  readonly playout: Playout;
  readonly emit: Emit;
  repertoire(): Repertoire | undefined;
  onSentence(cue: Partial<Cue> | undefined, isAudible: boolean): void;
}

/** Closed at -45 dBFS and wide open at -12, which spans ordinary speech. */
function mouthOf(samples: Int16Array): number {
  const open = (20 * Math.log10(loudnessOf(samples)) + 45) / 33;
  return Math.round(100 * Math.max(0, Math.min(1, open))) / 100;
}

/** One reply on its way from a turn's events, a sentence at a time, to the listener. */
export class SpokenReply {
  readonly #stage: Stage;
  readonly #stop = new AbortController();
  readonly #sentences: Sentence[] = [];
  readonly #citations: Citation[] = [];
  readonly #numbers = new SourceNumbers();
  readonly #begun: Promise<void>[] = [];
  readonly #splitter = createSentenceSplitter({ firstClause: true, onSentence: (text) => this.#add(text) });
  readonly #queued = Promise.withResolvers<void>();
  readonly #played = Promise.withResolvers<void>();
  readonly #read: (sentence: string) => Script;
  readonly #after: Promise<void>;
  #work: Promise<void>;
  #cue: Cue | undefined = { emotion: "normal" };
  #hasFailed = false;

  /** Nothing of it is queued before `after` resolves. */
  constructor(stage: Stage, after: Promise<void>) {
    this.#stage = stage;
    this.#read = createScriptReader(stage.repertoire());
    this.#after = after;
    this.#work = after;
  }

  /** Resolves once it and the replies before it are each in the playout or stopped. */
  get queued(): Promise<void> {
    return this.#queued.promise;
  }

  /** Resolves once the listener has heard its end, or it was stopped. */
  get played(): Promise<void> {
    return this.#played.promise;
  }

  get wasStopped(): boolean {
    return this.#stop.signal.aborted;
  }

  get heard(): string {
    return heardOf(this.#sentences);
  }

  push(event: TurnEvent): void {
    if (event.type === "text") {
      this.#citations.push(...(event.citations ?? []));
      this.#splitter.push(event.text);
    }
    // An action is recorded after its last word, so the last sentence need not wait for the store.
    if (["cue", "action", "worker.started"].includes(event.type)) this.#splitter.end();
    if (event.type === "cue") this.#cue = { emotion: event.emotion, gesture: event.gesture };
  }

  end(): void {
    this.#splitter.end();
    const onPlay = () => {
      const { footnotes } = this.#numbers;
      if (footnotes) this.#stage.emit({ type: "caption", text: footnotes });
      this.#played.resolve();
    };
    this.#work.then(() => {
      this.#queue([{ onPlay }]);
      this.#queued.resolve();
    });
  }

  /** Waits for no engine, so that one which ignores its signal cannot block the next reply. */
  stop(): void {
    this.#stop.abort();
    this.#after.then(this.#queued.resolve);
    this.#played.resolve();
  }

  #queue(beats: readonly Beat[]): void {
    if (!this.#stop.signal.aborted) this.#stage.playout.add(beats, this);
  }

  #add(text: string): void {
    const {
      display,
      speech,
      cue: written,
    } = this.#read(this.#numbers.replace({ text, citations: this.#citations }));
    const cue = (this.#cue || written) && { ...this.#cue, ...written };
    const sentence: Sentence = { text, speech, playedMs: 0 };
    const begun = Promise.withResolvers<void>();
    const room = this.#begun.at(-SENTENCES_AHEAD);
    const { emit, onSentence } = this.#stage;
    const onPlay = () => {
      onSentence(cue, speech !== "");
      if (display.trim()) emit({ type: "caption", text: display });
      begun.resolve();
    };
    this.#cue = undefined;
    this.#sentences.push(sentence);
    this.#begun.push(begun.promise);
    this.#work = this.#work.then(() => room).then(() => this.#say(sentence, { onPlay }));
  }

  /** A sentence that the engine fails on is still shown, and the next is still tried. */
  async #say(sentence: Sentence, opening: Beat): Promise<void> {
    const { voice, outputRate, emit } = this.#stage;
    const { signal } = this.#stop;
    const waiting = [opening];
    let resample: ReturnType<typeof createResampler> | undefined;
    let queuedMs = 0;
    try {
      for await (const chunk of sentence.speech && !signal.aborted
        ? voice.speak(sentence.speech, { signal })
        : []) {
        if (signal.aborted) return;
        const sampleRate = outputRate ?? chunk.sampleRate;
        resample ??= createResampler(chunk.sampleRate, sampleRate);
        const width = Math.round((chunk.sampleRate * FRAME_MS) / 1000);
        for (let at = 0; at < chunk.samples.length; at += width) {
          const audio = { sampleRate, samples: resample(chunk.samples.slice(at, at + width)) };
          this.#queue([...waiting.splice(0), this.#frame(audio, sentence, queuedMs)]);
          queuedMs += durationMsOf(audio);
        }
      }
    } catch (error) {
      if (!signal.aborted && !this.#hasFailed) emit(errorEvent(error));
      this.#hasFailed = true;
    }
    sentence.totalMs = queuedMs;
    const onPlay = () => {
      sentence.isOver = true;
      if (queuedMs > 0) emit({ type: "mouth", open: 0 });
    };
    this.#queue([...waiting, { onPlay }]);
  }

  #frame(audio: Pcm, sentence: Sentence, startMs: number): Beat {
    const open = mouthOf(audio.samples);
    return {
      audio,
      onPlay: () => {
        sentence.playedMs = startMs;
        this.#stage.emit({ type: "mouth", open });
      },
    };
  }
}
