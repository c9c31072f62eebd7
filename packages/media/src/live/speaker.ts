import { type Citation, type Cue, type Emotion, systemClock } from "@greenroom/core";
import type { AvatarState } from "../avatar/cues.ts";
import { type Emit, emitterOf, type VoiceOutput } from "./events.ts";
import { Playout } from "./playout.ts";
import { SpokenReply, type Stage } from "./spoken-reply.ts";

/** A character's one mouth: says replies in order, and keeps the avatar in step with them. */
export class Speaker {
  readonly emit: Emit;
  readonly #stage: Stage;
  #replies: SpokenReply[] = [];
  #isListening = false;
  #isTalking = false;
  #state: AvatarState = "idle";
  #emotion: Emotion = "normal";
  #isGesturing = false;

  constructor(output: VoiceOutput) {
    const { voice, outputRate, clock = systemClock } = output;
    const emit = emitterOf(output);
    this.emit = emit;
    this.#stage = {
      voice,
      outputRate,
      emit,
      repertoire: () => output.avatar?.repertoire,
      playout: new Playout(clock, (audio) => emit({ type: "audio", ...audio })),
      onSentence: (cue, isAudible) => {
        this.#isTalking ||= isAudible;
        this.#showState();
        if (cue) this.#showFace(cue);
      },
    };
  }

  /** True from a reply's first sound to its last, pauses between sentences included. */
  get isTalking(): boolean {
    return this.#isTalking;
  }

  begin(): SpokenReply {
    const reply = new SpokenReply(this.#stage, this.#replies.at(-1)?.queued ?? Promise.resolve());
    this.#replies.push(reply);
    this.#showState();
    reply.played.then(() => {
      if (!this.#replies.includes(reply)) return;
      this.#replies = this.#replies.filter((other) => other !== reply);
      this.#rest();
    });
    return reply;
  }

  /** Says a text that is already whole. */
  say(text: string, citations?: readonly Citation[]): SpokenReply {
    const reply = this.begin();
    reply.push({ type: "text", text, citations });
    reply.end();
    return reply;
  }

  /** While it listens, replies are prepared but not played. */
  listen(isListening: boolean): void {
    this.#isListening = isListening;
    this.#stage.playout.hold(isListening);
    this.#showState();
  }

  /** No audio follows this call, from any reply begun before it. */
  stop(): void {
    const { playout } = this.#stage;
    const wasAudible = this.#isTalking || playout.isSounding;
    playout.clear();
    if (wasAudible) this.#hush();
    for (const reply of this.#replies.splice(0)) reply.stop();
    this.#rest();
  }

  /** Stops one reply. Those before and after it are said as usual. */
  skip(reply: SpokenReply): void {
    const { playout } = this.#stage;
    const isAudible = reply === this.#replies[0] && (this.#isTalking || playout.isSounding);
    this.#replies = this.#replies.filter((other) => other !== reply);
    reply.stop();
    const clear = () => {
      this.#hush();
      this.#rest();
    };
    playout.remove(reply, isAudible ? clear : undefined);
    this.#showState();
  }

  #hush(): void {
    this.emit({ type: "clear" });
    this.emit({ type: "mouth", open: 0 });
  }

  #rest(): void {
    // The next reply has begun already, and has its own face.
    if (this.#stage.playout.isSounding) return;
    this.#isTalking = false;
    this.#showFace({ emotion: "normal" });
    this.#showState();
  }

  #showFace({ emotion = this.#emotion, gesture }: Partial<Cue>): void {
    if (emotion === this.#emotion && !gesture && !this.#isGesturing) return;
    this.#isGesturing = gesture !== undefined;
    this.#emotion = emotion;
    this.emit({ type: "expression", emotion, ...(gesture && { gesture }) });
  }

  #showState(): void {
    const atRest = this.#replies.length > 0 ? "thinking" : "idle";
    const state = this.#isListening ? "listening" : this.#isTalking ? "talking" : atRest;
    if (state === this.#state) return;
    this.#state = state;
    this.emit({ type: "state", state });
  }
}
