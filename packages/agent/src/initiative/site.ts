import type { Clock, Store } from "@greenroom/core";
import type { JobRunner } from "../jobs/index.ts";
import type { LocalTime } from "../prompt/local-time.ts";
import { RESERVED_ID_PREFIX } from "../rooms/arriving/arrival.ts";

/** The notices that give the character its chances. They are stored, so they hold nobody's words. */
export const CUES = {
  "follow-up": "Your last message has had no answer.",
  topic: "It has been quiet here for a while.",
  waking: "You have woken up, and see what was said while you slept.",
  promise: "The time for a promise has come.",
} as const;

export type CueKind = keyof typeof CUES;

/** The same occasion always gets the same id, so a job that runs twice speaks once. */
export const cueId = (kind: CueKind, occasion: string | number = ""): string =>
  `${RESERVED_ID_PREFIX}${kind}:${occasion}`;

export const cueKindOf = ({ id }: { id: string }): CueKind | undefined =>
  (Object.keys(CUES) as CueKind[]).find((kind) => id.startsWith(cueId(kind)));

/** All of a character that its initiative needs. */
export interface InitiativeSite {
  readonly id: string;
  readonly store: Store;
  readonly clock: Clock;
  readonly localTime: LocalTime;
  jobs(): JobRunner;
  /** Stores a notice, which gets a turn, and resolves once it is stored. With `forced`, silence is no option. */
  cue(roomId: string, notice: { id: string; text: string; forced?: boolean }): Promise<void>;
}
