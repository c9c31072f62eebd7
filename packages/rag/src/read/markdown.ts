import type { Section } from "./document.ts";
import { createOutline } from "./outline.ts";

const FRONT_MATTER = /^---\n(?=[\w-]+:)[\s\S]{0,10000}?\n(?:---|\.\.\.)$/my;
/** Lines that may open or close a fence, be a heading or underline one. */
const MARKED_LINE = /^ {0,3}(?:(`{3,}|~{3,})(.*)|(#{1,6})[ \t](.*)|(=+|-{2,})[ \t]*)$/gm;
const NOT_A_TITLE = /^\s*(?:$|[-*+>|#`~]|\d+[.)] )/;

/** The start of the line that `underline` makes a heading, if that line stands alone. */
function underlinedLine(text: string, from: number, underline: number): number | undefined {
  const start = text.lastIndexOf("\n", underline - 2) + 1;
  const standsAlone = start <= from + 1 || text[start - 2] === "\n";
  return start >= from && standsAlone && !NOT_A_TITLE.test(text.slice(start, underline)) ? start : undefined;
}

/** Splits Markdown at its headings, and keeps it as it was written. */
export function markdownSections(text: string): Section[] {
  const outline = createOutline();
  let from = 0;
  let fence = "";
  const addUpTo = (end: number) => outline.paragraph(text.slice(from, end).replace(/^\n+/, ""));
  FRONT_MATTER.lastIndex = 0;
  const bodyStart = FRONT_MATTER.exec(text)?.[0].length ?? 0;

  for (const { 0: line, 1: marks, 2: info = "", 3: hashes, 4: title = "", 5: rule, index } of text.matchAll(
    MARKED_LINE,
  )) {
    if (index < bodyStart) continue;
    if (marks && !fence && !info.includes("`")) fence = marks;
    else if (marks?.startsWith(fence) && !info.trim()) fence = "";
    if (marks || fence) continue;
    const start = rule ? underlinedLine(text, from, index) : index;
    if (start === undefined) continue;
    addUpTo(start);
    from = index + line.length;
    const label = rule ? text.slice(start, index) : title.trimEnd().replace(/ #+$/, "");
    outline.heading(hashes?.length ?? (rule?.startsWith("=") ? 1 : 2), label, text.slice(start, from));
  }
  addUpTo(text.length);
  return outline.finish();
}
