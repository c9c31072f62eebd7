/** One sentence of a reply, and how far the listener got with it. */
export interface Sentence {
  /** As the model wrote it. */
  readonly text: string;
  readonly speech: string;
  playedMs: number;
  /** Known once the engine has finished it. */
  totalMs?: number;
  isOver?: true;
}

let words: Intl.Segmenter | undefined;

/** Engines give no word timings, so a cut sentence is taken to be spoken at an even pace. */
function heardPart({ text, speech, playedMs, totalMs, isOver }: Sentence): string {
  if (isOver) return text;
  if (!totalMs || playedMs === 0) return "";
  const reached = (speech.length * playedMs) / totalMs;
  words ??= new Intl.Segmenter(undefined, { granularity: "word" });
  for (const { segment, index, isWordLike } of words.segment(speech)) {
    if (isWordLike && index + segment.length > reached) return speech.slice(0, index);
  }
  return text;
}

/** What history should keep of a reply that was cut off, and `""` if not one word of it got out. */
export function heardOf(sentences: readonly Sentence[]): string {
  const parts = sentences.map(heardPart);
  const hasWords = parts.some((part, at) => sentences[at]?.speech && /[\p{L}\p{N}]/u.test(part));
  return hasWords ? parts.join("").trim() : "";
}
