/** The group of a slot that holds no entry. */
export const VACANT = 0;

/**
 * Numbers an index's entries, so that it can keep them in flat arrays. Entries with the same audience form
 * a group, so a search decides once for each audience, not once for each entry.
 */
export interface Slots {
  /** By slot. */
  readonly ids: readonly string[];
  readonly groups: readonly number[];
  count(): number;
  /** `id` must not hold a slot already. */
  add(id: string, audience: readonly string[]): number;
  /** Gives the slot that `id` held. It stays vacant until `recycle`. */
  remove(id: string): number | undefined;
  recycle(): void;
  /** By group: 1 where the reader may see it. With no reader, that is all but the vacant slots. */
  visibleTo(reader?: readonly string[]): Uint8Array;
}

export function createSlots(): Slots {
  const ids: string[] = [];
  const groups: number[] = [];
  const slotOf = new Map<string, number>();
  const groupOf = new Map<string, number>();
  const groupsByKey = new Map<string, number[]>();
  const vacated: number[] = [];
  const reusable: number[] = [];

  function groupFor(audience: readonly string[]): number {
    const name = JSON.stringify(audience);
    const known = groupOf.get(name);
    if (known) return known;
    const group = groupOf.size + 1;
    groupOf.set(name, group);
    for (const key of audience) {
      const holders = groupsByKey.get(key);
      if (holders) holders.push(group);
      else groupsByKey.set(key, [group]);
    }
    return group;
  }

  return {
    ids,
    groups,
    count: () => slotOf.size,
    add(id, audience) {
      const slot = reusable.pop() ?? ids.length;
      ids[slot] = id;
      groups[slot] = groupFor(audience);
      slotOf.set(id, slot);
      return slot;
    },
    remove(id) {
      const slot = slotOf.get(id);
      if (slot === undefined) return undefined;
      slotOf.delete(id);
      ids[slot] = "";
      groups[slot] = VACANT;
      vacated.push(slot);
      return slot;
    },
    recycle() {
      for (const slot of vacated.splice(0)) reusable.push(slot);
    },
    visibleTo(reader) {
      const visible = new Uint8Array(groupOf.size + 1);
      if (!reader) return visible.fill(1, VACANT + 1);
      for (const key of reader) for (const group of groupsByKey.get(key) ?? []) visible[group] = 1;
      return visible;
    },
  };
}
