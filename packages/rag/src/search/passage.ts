import { createHash } from "node:crypto";
import type { Citation } from "@greenroom/core";

/**
 * A piece of a document that a search found, with its score and its place in the document. It never crosses a heading
 * or a page, and ends at a paragraph or sentence where it can.
 */
export interface Passage {
  /** Changes when its document is replaced. */
  readonly id: string;
  readonly documentId: string;
  readonly title: string;
  readonly text: string;
  /** Higher is better. Comparable only within one search. */
  readonly score: number;
  /** From the outermost heading to the nearest. */
  readonly headings: readonly string[];
  readonly page?: number | undefined;
  readonly url?: string | undefined;
}

/** `k`, a digit and four more: short enough for a model to copy, and the same in every search that finds the thing. */
export const citationId = (source: string): string =>
  `k${(createHash("sha256").update(source).digest().readUInt32BE() % (10 * 36 ** 4)).toString(36).padStart(5, "0")}`;

export const citationOf = ({ id, documentId, title, text, headings, page, url }: Passage): Citation => ({
  id: citationId(id),
  title,
  text,
  documentId,
  ...(url && { url }),
  ...(page && { page }),
  ...(headings.length > 0 && { section: headings.join(" › ") }),
});
