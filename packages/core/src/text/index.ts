export type { Bubble } from "./bubbles.ts";
export { type Cue, EMOTIONS, type Emotion, GESTURES, type Gesture } from "./cues.ts";
