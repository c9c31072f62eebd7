import { type Clock, durationMsOf, type Pcm } from "@greenroom/core";

/** Enough to ride out a network's jitter, and all that a listener has to drop on a barge-in. */
const LEAD_MS = 200;

/** A frame of audio or, with none, a point between two frames. */
export interface Beat {
  readonly audio?: Pcm;
  /** Called when the listener gets here. */
  onPlay(): void;
}

interface Entry {
  readonly beat: Beat;
  /** The reply that it is part of. */
  readonly source: object;
}

/** The listener's clock, kept on our side: sends audio a little early, and knows when each part is heard. */
export class Playout {
  readonly #clock: Clock;
  readonly #send: (audio: Pcm) => void;
  #queued: Entry[] = [];
  #sent: (Entry & { readonly at: number })[] = [];
  #endsAt = 0;
  #isHeld = false;
  #cancelTimer: (() => void) | undefined;

  constructor(clock: Clock, send: (audio: Pcm) => void) {
    this.#clock = clock;
    this.#send = send;
  }

  /** Whether the listener has audio that has not ended. */
  get isSounding(): boolean {
    return this.#endsAt > this.#clock.now();
  }

  add(beats: readonly Beat[], source: object): void {
    for (const beat of beats) this.#queued.push({ beat, source });
    this.#advance();
  }

  /** Takes out one source's beats. With `onClear` the listener drops its audio, and is sent the others' again. */
  remove(source: object, onClear?: () => void): void {
    const isKept = (entry: Entry) => entry.source !== source;
    this.#queued = this.#queued.filter(isKept);
    this.#sent = this.#sent.filter(isKept);
    if (onClear) {
      this.#queued = [...this.#sent.splice(0), ...this.#queued];
      this.#endsAt = 0;
      onClear();
    }
    this.#advance();
  }

  /** While held, nothing more is sent. */
  hold(isHeld: boolean): void {
    this.#isHeld = isHeld;
    this.#advance();
  }

  clear(): void {
    this.#queued = [];
    this.#sent = [];
    this.#endsAt = 0;
    this.#cancelTimer?.();
  }

  // Listeners may add or clear from inside, so each step reads the queues afresh.
  #advance(): void {
    const now = this.#clock.now();
    while (!this.#isHeld && this.#endsAt - now <= LEAD_MS) {
      const entry = this.#queued.shift();
      if (!entry) break;
      const { beat } = entry;
      const at = Math.max(now, this.#endsAt);
      this.#sent.push({ ...entry, at });
      if (!beat.audio) continue;
      this.#endsAt = at + durationMsOf(beat.audio);
      this.#send(beat.audio);
    }
    while (this.#sent[0] && this.#sent[0].at <= now) this.#sent.shift()?.beat.onPlay();

    const never = Number.POSITIVE_INFINITY;
    const sendAt = this.#queued.length > 0 && !this.#isHeld ? this.#endsAt - LEAD_MS : never;
    const dueAt = Math.min(sendAt, this.#sent[0]?.at ?? never);
    this.#cancelTimer?.();
    if (dueAt < never) this.#cancelTimer = this.#clock.after(Math.ceil(dueAt - now), () => this.#advance());
  }
}
