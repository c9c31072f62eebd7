import type { Versioned, Write } from "@greenroom/core";
import type { Kept, KeptOf } from "../memory/records.ts";
import { findAlike } from "../memory/remember.ts";
import { drop, keep, kept } from "../memory/shelf.ts";
import type { MemorySite } from "../memory/site.ts";

/** What one answer changes. Records are read after the model's call, so that a slow call meets few conflicts. */
export class Changes {
  readonly #site: MemorySite;
  /** Version 0 marks a new record. */
  readonly #changed = new Map<string, Versioned<Kept>>();
  readonly #versions = new Map<string, number>();
  readonly #dropped: Write[] = [];

  constructor(site: MemorySite) {
    this.#site = site;
  }

  /** The record as it is now, with the changes made so far. */
  async fresh<Record extends Kept>({ id }: Record): Promise<Record | undefined> {
    const found = this.#changed.get(id) ?? (await kept.get(this.#site.store, id));
    return found && (this.#read(found) as Record);
  }

  /** Those with this gist, or `"refused"` if such a one was once deleted. */
  async alike<Type extends Kept["type"]>(gist: string): Promise<KeptOf<Type>[] | "refused"> {
    const stored = (await findAlike(this.#site, gist)).filter(({ id }) => !this.#changed.has(id));
    const changed = [...this.#changed.values()].filter(({ value }) => "gist" in value && value.gist === gist);
    const all = [...changed, ...stored].map((found) => this.#read(found));
    return all.some(({ type }) => type === "refusal") ? "refused" : (all as KeptOf<Type>[]);
  }

  /** A new record, or a change to one that `fresh` or `alike` gave. What nobody could read is not kept. */
  put(value: Kept): void {
    if (value.audience.length === 0) return;
    this.#changed.set(value.id, { id: value.id, version: this.#versions.get(value.id) ?? 0, value });
  }

  drop(found: Versioned<Kept>): void {
    if (!this.#changed.has(found.id)) this.#dropped.push(...drop(found));
  }

  writes(): Write[] {
    const puts = [...this.#changed.values()].flatMap(({ id, version, value }) =>
      version === 0 ? keep(value, 0) : kept.put(id, value, version),
    );
    return [...puts, ...this.#dropped];
  }

  #read({ id, version, value }: Versioned<Kept>): Kept {
    this.#versions.set(id, version);
    return value;
  }
}
