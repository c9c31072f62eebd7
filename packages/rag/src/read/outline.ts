import { clip } from "@greenroom/core";
import type { Section } from "./document.ts";

const HEADING_LENGTH = 200;

/** Collects headings and paragraphs into sections. A heading's own line opens its section. */
export interface Outline {
  /** A lower level is further out. `line` is the heading as it was written. */
  heading(level: number, text: string, line?: string): void;
  paragraph(text: string): void;
  page(page: number): void;
  finish(): Section[];
}

export function createOutline(): Outline {
  const sections: Section[] = [];
  let path: { level: number; text: string }[] = [];
  let paragraphs: string[] = [];
  let hasBody = false;
  let page: number | undefined;

  function close(): void {
    if (paragraphs.length === 0) return;
    sections.push({ text: paragraphs.join("\n\n"), headings: path.map(({ text }) => text), page });
    paragraphs = [];
    hasBody = false;
  }

  return {
    heading(level, text, line = text) {
      if (!text.trim()) return;
      // A heading with nothing under it but a subheading is no passage of its own.
      if (hasBody || level <= (path.at(-1)?.level ?? 0)) close();
      const label = clip(text.replace(/\s+/g, " ").trim(), HEADING_LENGTH);
      path = [...path.filter((outer) => outer.level < level), { level, text: label }];
      paragraphs.push(line.trim());
    },
    paragraph(text) {
      if (!text.trim()) return;
      paragraphs.push(text.trimEnd());
      hasBody = true;
    },
    page(next) {
      close();
      page = next;
    },
    finish() {
      close();
      return sections;
    },
  };
}
