/** A passage that was really retrieved. The character cites it by writing `[id]`. */
export interface Citation {
  readonly id: string;
  readonly title: string;
  readonly text: string;
  readonly documentId?: string;
  readonly url?: string;
  readonly page?: number;
  readonly section?: string;
}

/** A document passage's id in a text, with the space before it. The digit tells it from a word in brackets. */
export const CITATION_MARK = / ?\[k\d[0-9a-z]{4}\]/g;

/** Where a passage is from, in a few words. */
export const placeLabel = ({ title, section, page }: Citation): string =>
  `${title}${section ? ` › ${section}` : ""}${page ? `, p. ${page}` : ""}`;
