/** How often a document holds each of its terms. Their order counts for nothing. */
export type TermCounts = ReadonlyMap<string, number>;

/** Each term, followed by its count if that is more than one. */
export type PackedTerms = (string | number)[];

export const listTerms = (counts: TermCounts): string[] =>
  [...counts].flatMap(([term, count]) => Array<string>(count).fill(term));

/** As JSON. */
export function packTerms(counts: TermCounts): string {
  const packed: PackedTerms = [];
  for (const [term, count] of counts) {
    packed.push(term);
    if (count > 1) packed.push(count);
  }
  return JSON.stringify(packed);
}

export function readCounts(json: string): TermCounts {
  const counts = new Map<string, number>();
  let term = "";
  for (const item of JSON.parse(json) as PackedTerms) {
    if (typeof item === "number") counts.set(term, item);
    else {
      term = item;
      counts.set(term, (counts.get(term) ?? 0) + 1);
    }
  }
  return counts;
}

export const packedLength = (packed: PackedTerms): number =>
  packed.reduce<number>((length, item) => length + (typeof item === "number" ? item - 1 : 1), 0);

export function repeatsIn(packed: PackedTerms, term: string): number {
  const at = packed.indexOf(term);
  const next = packed[at + 1];
  if (at < 0) return 0;
  return typeof next === "number" ? next : 1;
}
