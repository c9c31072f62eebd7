import { clip } from "@greenroom/core";

/** Where to end a piece: at a line break if there is one, else at a late space, else between graphemes. */
function cutOf(text: string, length: number): number {
  const line = text.lastIndexOf("\n", length);
  if (line > 0) return line;
  const space = text.lastIndexOf(" ", length);
  return space > length / 2 ? space : clip(text, length).length - 1 || length;
}

/** Pieces that each fit `maxLength` once escaped. Only the white space at the cuts is lost. */
export function splitText(text: string, maxLength: number, escaped = (piece: string) => piece): string[] {
  const pieces: string[] = [];
  for (let rest = text.trim(); rest; ) {
    let cut = rest.length > maxLength ? cutOf(rest, maxLength) : rest.length;
    while (escaped(rest.slice(0, cut)).length > maxLength) cut = cutOf(rest, Math.floor(cut * 0.9));
    pieces.push(escaped(rest.slice(0, cut)));
    rest = rest.slice(cut).trimStart();
  }
  return pieces;
}
