/** Node builds a UUID as a tree of small strings. `toLowerCase` gives one flat string, in a fifth of the memory. */
export const newId = (): string => crypto.randomUUID().toLowerCase();

/** Sixteen random hex digits, for an id that others are made from or that many records repeat. */
export const newShortId = (): string => crypto.randomUUID().replaceAll("-", "").slice(-16);

/** One item for each id: the last that has it, in the place of the first. */
export const uniqueById = <Item extends { readonly id: string }>(items: readonly Item[]): Item[] => [
  ...new Map(items.map((item) => [item.id, item])).values(),
];
