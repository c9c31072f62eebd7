export interface Bubble {
  readonly text: string;
  /** How long to seem to type before sending it. */
  readonly delayMs: number;
}
