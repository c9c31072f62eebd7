import {
  type Clock,
  CONFLICT,
  defineCollection,
  type ErasedPerson,
  newId,
  retryOnConflict,
  type ServiceUsage,
  type Store,
  storeKey,
  type Versioned,
  type Write,
} from "@greenroom/core";
import { DAY_MS } from "../heuristics/period.ts";
import { hashedId } from "./accounts.ts";

export const QUANTITIES = [
  "calls",
  "inputTokens",
  "cachedTokens",
  "cacheWriteTokens",
  "outputTokens",
  "characters",
  "seconds",
  "estimatedCalls",
] as const;

/** Those that are zero may be left out. */
export type Quantities = { [Name in (typeof QUANTITIES)[number]]?: number };

/** What calls are told apart by. */
export interface Labels {
  readonly characterId: string;
  /** The local date, as `2027-01-02`. */
  readonly day: string;
  readonly room?: string;
  readonly person?: string;
  readonly kind: ServiceUsage["kind"];
  readonly provider?: string;
  readonly model?: string;
  readonly purpose: string;
  /** The size of each prompt, rounded up, if it is long enough to be sold at a higher price. */
  readonly longPrompt?: number;
}

/** One call, or the sum of calls with the same labels. */
export interface Row {
  readonly labels: Labels;
  readonly used: Quantities;
}

/** Whose rows are meant. With neither, all of the character's. */
export interface Owner {
  readonly room?: string;
  readonly person?: string;
}

export function addUp(total: Quantities, more: Quantities): Quantities {
  const sum = { ...total };
  for (const name of QUANTITIES) if (more[name]) sum[name] = (sum[name] ?? 0) + more[name];
  return sum;
}

const dayNumber = (day: string) => Date.parse(day) / DAY_MS;

function keyOf(characterId: string, { room, person }: Owner): string {
  if (person) return storeKey(characterId, "person", person);
  return room ? storeKey(characterId, "room", room) : storeKey(characterId);
}

const rows = defineCollection<Row>("usage", ({ labels: { characterId, day, room, person } }) => {
  const order = dayNumber(day);
  const entries = [{ key: keyOf(characterId, {}), order }];
  if (room) entries.push({ key: keyOf(characterId, { room }), order });
  if (person) entries.push({ key: keyOf(characterId, { person }), order });
  return entries;
});

/** How many of its own rows a process remembers. Past that it starts new ones. */
const REMEMBERED_ROWS = 2_000;

/** The ids that were forgotten lately, hashed, each with its time. The key `*` stands for all. */
const erasures = defineCollection<Record<string, number>>("usage-erasures");

/** Longer than a call takes, so none that was under way in any process outlasts it. */
const UNNAMED_MS = 15 * 60_000;

/** Calls on their way into one commit. */
export interface Booking {
  readonly writes: readonly Write[];
  committed(): void;
  /** The commit may or may not have been applied. */
  inDoubt(): void;
}

/** Some calls, and the rows as they stand once those are added. */
interface Addition {
  readonly calls: readonly Row[];
  readonly next: readonly Versioned<Row>[];
}

const withLabels = (row: Row, change: (labels: Labels) => Labels): Row => ({
  ...row,
  labels: change(row.labels),
});

const without = (labels: Labels, isForgotten: (id: string) => boolean): Labels => ({
  ...labels,
  ...(labels.person && isForgotten(labels.person) && { person: undefined }),
  ...(labels.room && isForgotten(labels.room) && { room: undefined }),
});

/**
 * The stored record of what a character has used. A process adds only to rows that it began, so a turn needs no read
 * and never contends with another. If such a row has changed after all, as by an erasure, it begins a new one.
 */
export class Ledger {
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #characterId: string;
  /** By their labels. A row is taken out while a commit carries it. */
  readonly #ownRows = new Map<string, Versioned<Row>>();
  readonly #inDoubt = new Set<Addition>();

  constructor({ id, store, clock }: { id: string; store: Store; clock: Clock }) {
    this.#store = store;
    this.#clock = clock;
    this.#characterId = id;
  }

  get hasDoubts(): boolean {
    return this.#inDoubt.size > 0;
  }

  /** The writes that add these calls. If their commit meets a conflict, book the same calls again. */
  book(calls: readonly Row[]): Booking {
    const next = new Map<string, Versioned<Row>>();
    for (const { labels, used } of calls) {
      const key = JSON.stringify(labels);
      const row = next.get(key) ?? this.#ownRows.get(key);
      // With the day in its id, a row is stored beside those that a report reads with it.
      const { id = storeKey(this.#characterId, labels.day, newId()), version = 0, value } = row ?? {};
      this.#ownRows.delete(key);
      next.set(key, { id, version, value: { labels, used: addUp(value?.used ?? {}, used) } });
    }
    return {
      writes: [...next.values()].map(({ id, value, version }) => rows.put(id, value, version)),
      committed: () => {
        if (this.#ownRows.size >= REMEMBERED_ROWS) this.#ownRows.clear();
        for (const [key, row] of next) this.#ownRows.set(key, { ...row, version: row.version + 1 });
      },
      inDoubt: () => void (calls.length > 0 && this.#inDoubt.add({ calls, next: [...next.values()] })),
    };
  }

  /** Adds calls in a commit of their own, with those in doubt that did not get in. It names nobody just forgotten. */
  async write(given: readonly Row[]): Promise<void> {
    let calls = given;
    let booking: Booking | undefined;
    try {
      for (const doubt of this.#inDoubt) {
        if (!(await this.#wasAdded(doubt))) calls = [...calls, ...doubt.calls];
        this.#inDoubt.delete(doubt);
      }
      if (calls.length === 0) return;
      await retryOnConflict("the usage ledger", async () => {
        const { value = {}, version = 0 } = (await erasures.get(this.#store, this.#characterId)) ?? {};
        const recent = this.#recent(value);
        const isForgotten = (id: string) => "*" in recent || hashedId(id) in recent;
        booking = this.book(calls.map((row) => withLabels(row, (labels) => without(labels, isForgotten))));
        const writes = [erasures.check(this.#characterId, version), ...booking.writes];
        const { ok } = await this.#store.commit(writes, { sync: false });
        return ok ? booking.committed() : CONFLICT;
      });
    } catch (error) {
      (booking ?? this.book(calls)).inDoubt();
      throw error;
    }
  }

  /** First moves a row past the version that the commit needs, so that one which is still on its way cannot land later. */
  async #wasAdded({ next }: Addition): Promise<boolean> {
    const { id, value } = next[0] as Versioned<Row>;
    const empty = { labels: without(value.labels, () => true), used: {} };
    await rows.update(this.#store, id, (row) => ({ ...(row ?? empty) }), { sync: false });
    return (await rows.get(this.#store, id))?.value.used.calls === value.used.calls;
  }

  #recent(forgotten: Record<string, number>): Record<string, number> {
    const since = this.#clock.now() - UNNAMED_MS;
    return Object.fromEntries(Object.entries(forgotten).filter(([, at]) => at > since));
  }

  /** The rows of these days, both included, oldest first. */
  read({ from, to, ...owner }: Owner & { from?: string; to?: string }): AsyncIterable<Versioned<Row>> {
    const [min, max] = [from, to].map((day) => (day === undefined ? undefined : dayNumber(day)));
    return rows.scan(this.#store, { keys: [keyOf(this.#characterId, owner)], min, max });
  }

  /** Takes a person's id off every row, and the ids of their private rooms, which often hold it. With no person, every id. */
  async forget(person?: ErasedPerson): Promise<void> {
    const rooms = person?.rooms.flatMap(({ id, isPrivate }) => (isPrivate ? id : [])) ?? [];
    const ids = person && [person.id, ...rooms];
    const added = Object.fromEntries((ids?.map(hashedId) ?? ["*"]).map((key) => [key, this.#clock.now()]));
    await erasures.update(this.#store, this.#characterId, (known = {}) => ({
      ...this.#recent(known),
      ...added,
    }));
    this.#ownRows.clear();
    const unname = (row?: Row) =>
      row && withLabels(row, (labels) => without(labels, (id) => ids?.includes(id) ?? true));
    for (const owner of person ? [{ person: person.id }, ...rooms.map((room) => ({ room }))] : [{}])
      for await (const { id, value } of this.read(owner))
        if (value.labels.room || value.labels.person)
          await rows.update(this.#store, id, unname, { sync: false });
  }
}
