/** Named parts as a snapshot holds them: pairs, because any string can be a name, `__proto__` included. */
export type SavedShelf<Saved> = readonly (readonly [name: string, saved: Saved])[];

/** The parts of one kind, such as a scope's logs. Each is restored from the snapshot when first used. */
export interface Shelf<Part, Saved> {
  find(name: string): Part | undefined;
  /** Makes the part if there is none. */
  open(name: string): Part;
  delete(name: string): void;
  save(): SavedShelf<Saved>;
}

export function createShelf<Part, Saved>(
  snapshot: SavedShelf<Saved> | undefined,
  restore: (saved?: Saved) => Part,
  save: (part: Part) => Saved,
): Shelf<Part, Saved> {
  const unopened = snapshot?.length ? new Map(snapshot) : undefined;
  const parts = new Map<string, Part>();
  function add(name: string): Part {
    const part = restore(unopened?.get(name));
    unopened?.delete(name);
    parts.set(name, part);
    return part;
  }
  return {
    find: (name) => parts.get(name) ?? (unopened?.has(name) ? add(name) : undefined),
    open: (name) => parts.get(name) ?? add(name),
    delete(name) {
      parts.delete(name);
      unopened?.delete(name);
    },
    save: () => [...(unopened ?? []), ...Array.from(parts, ([name, part]) => [name, save(part)] as const)],
  };
}
