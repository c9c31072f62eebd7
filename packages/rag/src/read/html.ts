import { type Handler, Parser } from "htmlparser2";
import type { Content } from "./document.ts";
import { createHiddenCheck, HIDDEN_TEXT } from "./html-hidden.ts";
import { TableGrid } from "./html-table.ts";
import { createOutline, type Outline } from "./outline.ts";

const tags = (list: string) => new Set(list.split(/\s+/));

/** Not part of what the page says. Footers stay, since addresses and opening hours live there. */
const SKIPPED = tags("script style template noscript svg nav iframe select rt rp");
const BLOCKS = tags(`p div section article main header footer aside blockquote pre ul ol dl table caption
  figure figcaption details summary address form fieldset hr body center`);
const LINES = tags("br li dt dd");
/** Marked as in Markdown, or an old price would read as the current one. */
const STRUCK = tags("del s strike");
/** The parser slows with the square of the depth. */
const MOST_DEPTH = 10_000;
const levelOf = (tag: string) => (/^h[1-6]$/.test(tag) ? Number(tag[1]) : 0);

class PageWalk implements Partial<Handler> {
  title = "";
  hasHiddenText = false;
  readonly #isHidden = createHiddenCheck();
  readonly #outline: Outline;
  #text = "";
  #depth = 0;
  /** The depth of the element being left out. */
  #skipping = 0;
  #isSkippingHidden = false;
  #open = { title: 0, pre: 0, cell: 0, heading: 0 };
  readonly #tables: TableGrid[] = [];
  /** For each open list, the number of its next item. NaN where items have bullets. */
  readonly #lists: number[] = [];
  #marker = "";
  #lastCharacter = "";

  constructor(outline: Outline) {
    this.#outline = outline;
  }

  onopentag(tag: string, attributes: Record<string, string>): void {
    const { role, alt, start, rowspan, colspan } = attributes;
    if (++this.#depth > MOST_DEPTH) throw new Error(`its elements are nested over ${MOST_DEPTH} deep`);
    const isHidden = this.#isHidden(tag, attributes);
    const isSkipped = SKIPPED.has(tag) || role === "navigation";
    if (!this.#skipping && (isSkipped || isHidden)) {
      this.#skipping = this.#depth;
      this.#isSkippingHidden = !isSkipped;
    }
    if (this.#skipping) return;
    if (tag === "table") this.#tables.push(new TableGrid());
    if (tag === "td" || tag === "th") this.#text += this.#tables.at(-1)?.startCell(rowspan, colspan) ?? " ";
    if (STRUCK.has(tag)) this.ontext("~~");
    if (tag === "ol" || tag === "ul") this.#lists.push(tag === "ol" ? Number(start ?? 1) : Number.NaN);
    if (tag === "li") this.#startItem();
    if (tag === "img" && alt) this.#text += ` ${alt} `;
    // Without the mark, 10² would read as 102.
    if (tag === "sup" && /\d/.test(this.#lastCharacter)) this.#text += "^";
    if (levelOf(tag)) this.onend();
    else if (tag !== "br") this.#break(tag);
    this.#count(tag, 1);
  }

  ontext(text: string): void {
    if (this.#skipping) {
      this.hasHiddenText ||= this.#isSkippingHidden && text.trim() !== "";
      return;
    }
    this.#lastCharacter = text.slice(-1);
    this.#tables.at(-1)?.addText(text);
    if (this.#open.title) this.title += text;
    else if (this.#marker && !text.trim()) return;
    else this.#text += this.#marker + (this.#open.pre ? text : text.replace(/\s+/g, " "));
    this.#marker = "";
  }

  onclosetag(tag: string): void {
    const wasSkipping = this.#skipping;
    if (this.#depth-- === wasSkipping) this.#skipping = 0;
    if (wasSkipping) return;
    if (tag === "table") this.#tables.pop();
    if (tag === "tr") this.#text += this.#tables.at(-1)?.endRow() ?? "";
    if (STRUCK.has(tag)) this.ontext("~~");
    if (tag === "ol" || tag === "ul") this.#lists.pop();
    if (tag === "li") this.#marker = "";
    if (levelOf(tag)) this.#outline.heading(levelOf(tag), this.#take());
    else this.#break(tag);
    this.#count(tag, -1);
  }

  onend(): void {
    this.#outline.paragraph(this.#take());
  }

  #startItem(): void {
    const number = this.#lists.pop();
    if (number !== undefined) this.#lists.push(number + 1);
    this.#marker = number ? `${number}. ` : "- ";
  }

  #count(tag: string, change: number): void {
    if (tag === "title" || tag === "pre") this.#open[tag] += change;
    else if (tag === "td" || tag === "th") this.#open.cell += change;
    else if (levelOf(tag)) this.#open.heading += change;
  }

  #break(tag: string): void {
    const { cell, heading, pre } = this.#open;
    if (tag === "tr") this.#text += "\n";
    else if (!BLOCKS.has(tag) && !LINES.has(tag)) return;
    else if (cell || heading) this.#text += " ";
    else if (LINES.has(tag) || (pre && tag !== "pre")) this.#text += "\n";
    else this.onend();
  }

  #take(): string {
    const text = this.#text;
    this.#text = "";
    return this.#open.pre ? text : text.replace(/\s+/g, (gap) => (gap.includes("\n") ? "\n" : " ")).trim();
  }
}

/** Adds a page's headings, paragraphs, lists and tables to `outline`. */
export function walkHtml(html: string, outline: Outline): { title: string; warnings: string[] } {
  const walk = new PageWalk(outline);
  new Parser(walk, { recognizeSelfClosing: true }).end(
    html.replace(/<(title|script|style)\b[^<>]*\/>/gi, ""),
  );
  return { title: walk.title.replace(/\s+/g, " ").trim(), warnings: walk.hasHiddenText ? [HIDDEN_TEXT] : [] };
}

export function readHtml(html: string): Content {
  const outline = createOutline();
  return { ...walkHtml(html, outline), sections: outline.finish() };
}
