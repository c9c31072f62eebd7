import { type Bubble, CITATION_MARK, type Citation, placeLabel } from "@greenroom/core";

/** An address may be signed, or hold a login. */
function withoutSecrets(url = ""): string | undefined {
  const parsed = URL.parse(url);
  return parsed?.protocol.startsWith("http") ? parsed.origin + parsed.pathname : undefined;
}

/**
 * A reply's bubbles for a chat, where nothing can look up a citation's id: marks become numbers, a last bubble
 * says what they stand for, and a mark for a passage that was never retrieved goes.
 */
export function withSources(bubbles: readonly Bubble[], citations: readonly Citation[]): Bubble[] {
  const sources: string[] = [];
  const numberOf = (citation: Citation) => {
    const source = [placeLabel(citation), withoutSecrets(citation.url)].filter(Boolean).join(" ");
    return sources.indexOf(source) + 1 || sources.push(source);
  };
  const renumber = (mark: string, id: string) => {
    const citation = citations.find((each) => each.id === id);
    return citation ? `[${numberOf(citation)}]` : mark;
  };
  const shown = bubbles.map(({ text, delayMs }) => ({
    text: text
      .replace(/\[([^[\]]+)\]/g, renumber)
      .replace(CITATION_MARK, "")
      .trim(),
    delayMs,
  }));
  const list = sources.map((source, position) => `[${position + 1}] ${source}`).join("\n");
  return [...shown, { text: list, delayMs: 0 }].filter(({ text }) => text);
}
