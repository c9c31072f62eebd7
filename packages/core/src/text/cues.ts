export const EMOTIONS = [
  "normal",
  "happy",
  "smile",
  "shy",
  "sad",
  "cry",
  "angry",
  "pout",
  "surprised",
  "sleepy",
  "speechless",
  "dizzy",
  "starry_eyes",
  "heart_eyes",
  "smug",
] as const;
export const GESTURES = ["heart", "hold_star", "clutch_chest", "pray", "tongue_out", "head_fly"] as const;

export type Emotion = (typeof EMOTIONS)[number];
export type Gesture = (typeof GESTURES)[number];

export interface Cue {
  readonly emotion: Emotion;
  readonly gesture?: Gesture;
}
