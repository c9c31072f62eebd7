/** A document's terms as JSON. Their order counts for nothing, so a repeated one is written once, with its count after it. */
export function packTerms(terms: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const packed: (string | number)[] = [];
  for (const [term, count] of counts) {
    packed.push(term);
    if (count > 1) packed.push(count);
  }
  return JSON.stringify(packed);
}

export function unpackTerms(json: string): string[] {
  const terms: string[] = [];
  let term = "";
  for (const item of JSON.parse(json) as (string | number)[]) {
    if (typeof item === "string") term = item;
    for (let copies = typeof item === "string" ? 1 : item - 1; copies > 0; copies--) terms.push(term);
  }
  return terms;
}
