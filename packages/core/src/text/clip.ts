let graphemes: Intl.Segmenter | undefined;

/** Latin letters and common ideographs never join a neighbour of their own kind. */
const standsAlone = (code: number) => (code >= 0x20 && code < 0x300) || (code >= 0x4e00 && code <= 0x9fff);

/** Where the grapheme that holds this index starts. */
export function graphemeStart(text: string, index: number): number {
  if (standsAlone(text.charCodeAt(index - 1)) && standsAlone(text.charCodeAt(index))) return index;
  graphemes ??= new Intl.Segmenter();
  return graphemes.segment(text.slice(0, index + 2)).containing(index)?.index ?? index;
}

/** At most `maxLength` code units of well-formed text. A cut falls between graphemes and is marked "…". */
export function clip(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text.toWellFormed();
  if (maxLength < 1) return "";
  return `${text.slice(0, graphemeStart(text, Math.floor(maxLength) - 1)).toWellFormed()}…`;
}
