import { createTermIndex, type TermIndex, type TextIndex } from "@greenroom/core";
import type { Shelf } from "./shelf.ts";

export interface SavedText {
  readonly id: string;
  readonly terms: readonly string[];
  readonly audience: readonly string[];
}

export interface Texts {
  readonly byId: Map<string, SavedText>;
  /** Built by the first search. */
  index: TermIndex | undefined;
}

export const restoreTexts = (saved: readonly SavedText[] = []): Texts => ({
  byId: new Map(saved.map((text) => [text.id, text])),
  index: undefined,
});

/** Replaces the document, or with no `next` deletes it. */
export function setText({ byId, index }: Texts, id: string, next: SavedText | undefined): void {
  if (next) {
    byId.set(id, next);
    index?.set(id, next.terms, next.audience);
  } else {
    byId.delete(id);
    index?.delete(id);
  }
}

export const textIndex = (shelf: Shelf<Texts, unknown>): TextIndex => ({
  async search(name, query) {
    const texts = shelf.find(name);
    if (!texts) return [];
    if (!texts.index) {
      texts.index = createTermIndex();
      for (const { id, terms, audience } of texts.byId.values()) texts.index.set(id, terms, audience);
    }
    return texts.index.search(query);
  },
});
