import { RESERVED_ID_PREFIX } from "@greenroom/core";

/** The notices that give the character its chances. They are stored, so they hold nobody's words. */
export const CUES = {
  "follow-up": "Your last message has had no answer.",
  topic: "It has been quiet here for a while.",
  waking: "You have woken up, and see what was said while you slept.",
  promise: "The time for a promise has come.",
} as const;

export type CueKind = keyof typeof CUES;

/** The notice for a chance. The same occasion always gets the same id, so a job that runs twice speaks once. */
export const cue = (room: string, kind: CueKind, occasion: string | number) => ({
  room,
  id: `${kind}:${occasion}`,
  text: CUES[kind],
  origin: null,
});

/** What the ids of such notices' lines begin with. */
export const cuePrefix = (kind: CueKind): string => `${RESERVED_ID_PREFIX}${kind}:`;

export const cueKindOf = ({ id }: { id: string }): CueKind | undefined =>
  (Object.keys(CUES) as CueKind[]).find((kind) => id.startsWith(cuePrefix(kind)));
