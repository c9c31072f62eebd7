import {
  type Clock,
  CONFLICT,
  type CurrentPersona,
  check,
  defineCollection,
  GreenroomError,
  idSchema,
  type Persona,
  type PersonaField,
  type Personas,
  retryOnConflict,
  type SaveOptions,
  type Store,
  storeKey,
  type Write,
} from "@greenroom/core";
import * as z from "zod";
import { pageSize } from "../queries.ts";
import { applyEdits, differences, type Edits, editsFor, outrankedIn, readEdit, withEdit } from "./edits.ts";
import { otherNames } from "./names.ts";

const rangeSchema = z.object({ from: z.int(), to: z.int().optional() });

interface VersionRecord extends SaveOptions {
  readonly characterId: string;
  readonly version: number;
  readonly at: number;
  readonly changed: readonly PersonaField[];
  readonly restores?: number;
  readonly edits: Edits;
}

const versions = defineCollection<VersionRecord>("personas", ({ characterId, version, idempotencyKey }) => [
  { key: storeKey(characterId), order: version },
  ...(idempotencyKey ? [{ key: storeKey(characterId, idempotencyKey), order: version }] : []),
]);

/** How long a process goes on with the persona that it has, before it looks for another's edits. */
const FRESH_MS = 1_000;

const saveSchema = z.strictObject({ by: idSchema.optional(), idempotencyKey: z.string().optional() });
const listSchema = z.strictObject({ limit: pageSize(20) });

/** The persona in code, under the edits that were stored. The character's id is no part of it. */
export class StoredPersona {
  /** As of the last look at the store, and the same object until it changes. */
  known: CurrentPersona;
  readonly #code: Persona;
  readonly #id: string;
  readonly #store: Store;
  readonly #clock: Clock;
  #readAt = Number.NEGATIVE_INFINITY;

  constructor({ id, persona, store, clock }: { id: string; persona: Persona; store: Store; clock: Clock }) {
    this.known = { version: 0, persona, outranked: [] };
    this.#code = persona;
    this.#id = id;
    this.#store = store;
    this.#clock = clock;
  }

  /** Reads other processes' edits, unless it did so within the last second. */
  async refresh(): Promise<void> {
    if (Math.abs(this.#clock.now() - this.#readAt) >= FRESH_MS) await this.#read();
  }

  readonly personas: Personas = {
    current: () => this.#read(),
    update: async (given, options) => {
      const edit = readEdit(given);
      return this.#save((persona) => withEdit(persona, edit), options);
    },
    rollback: async (version, options) => {
      const restored = await this.#at(version);
      return this.#save(() => restored, options, version);
    },
    reset: () => this.#reset(),
    list: async (query = {}) => {
      const { limit } = check(listSchema, query, { what: "query", hint: "Pass { limit? }." });
      const found = await versions.find(this.#store, { keys: [storeKey(this.#id)], descending: true, limit });
      const stored = found.map(({ value: { version, at, by, changed, restores } }) => ({
        version,
        at: new Date(at),
        by,
        changed,
        restores,
      }));
      return [...stored, { version: 0, changed: [] }].slice(0, limit);
    },
    diff: async (range) => {
      const { from, to } = check(rangeSchema, range, {
        what: "range",
        hint: "Pass version numbers as { from, to? }.",
      });
      return differences(
        await this.#at(from),
        to === undefined ? (await this.#read()).persona : await this.#at(to),
      );
    },
  };

  async #read(): Promise<CurrentPersona> {
    const now = this.#clock.now();
    const query = { keys: [storeKey(this.#id)], min: this.known.version + 1, descending: true, limit: 1 };
    const [newest] = await versions.find(this.#store, query);
    this.#readAt = now;
    if (newest && newest.value.version > this.known.version) {
      const { version, edits } = newest.value;
      const outranked = outrankedIn(this.#code, edits);
      this.known = { version, outranked, persona: applyEdits(this.#code, edits, outranked) };
    }
    return this.known;
  }

  async #at(version: number): Promise<Persona> {
    if (version === 0) return this.#code;
    const found = Number.isInteger(version) && (await versions.get(this.#store, storeKey(this.#id, version)));
    if (found) return applyEdits(this.#code, found.value.edits);
    throw new GreenroomError("not_found", {
      message: `The persona has no version ${version}.`,
      hint: "Take a version from `personas.list`.",
    });
  }

  /** Numbers are never used again, since other processes look only for versions after the one that they know. */
  async #reset(): Promise<CurrentPersona> {
    const [store, characterId] = [this.#store, this.#id];
    const last = await retryOnConflict("the persona", async () => {
      const current = await this.#read();
      if (current.version === 0) return 0;
      const version = current.version + 1;
      const changed = differences(current.persona, this.#code).map(({ field }) => field);
      const edits = editsFor(this.#code, this.#code);
      const record = { characterId, version, changed, restores: 0, edits, at: this.#clock.now() };
      const { ok } = await store.commit([versions.put(storeKey(characterId, version), record, 0)]);
      return ok ? current.version : CONFLICT;
    });
    const writes: Write[] = [];
    for await (const { id } of versions.scan(store, { keys: [storeKey(characterId)], max: last }))
      writes.push(versions.delete(id));
    await store.commit(writes);
    await store.purge();
    return this.#read();
  }

  async #save(change: (persona: Persona) => Persona, given: SaveOptions = {}, restores?: number) {
    const options = check(saveSchema, given, { what: "options", hint: "Pass { by?, idempotencyKey? }." });
    const keys = options.idempotencyKey && [storeKey(this.#id, options.idempotencyKey)];
    return retryOnConflict("the persona", async () => {
      const current = await this.#read();
      const wanted = change(current.persona);
      const changed = differences(current.persona, wanted).map(({ field }) => field);
      if (changed.length === 0) return current;
      if (keys && (await versions.find(this.#store, { keys, limit: 1 })).length > 0) return this.#read();

      const version = current.version + 1;
      const edits = editsFor(this.#code, wanted);
      const record = { ...options, characterId: this.#id, version, changed, restores, edits };
      const write = versions.put(storeKey(this.#id, version), { ...record, at: this.#clock.now() }, 0);
      return (await this.#store.commit([write])).ok ? this.#read() : CONFLICT;
    });
  }
}

/** Something made from the persona, and made again only when that changes. */
export function derive<Value>(stored: StoredPersona, make: (persona: Persona) => Value): () => Value {
  let from = stored.known.persona;
  let value = make(from);
  return () => {
    if (from !== stored.known.persona) {
      from = stored.known.persona;
      value = make(from);
    }
    return value;
  };
}

/** The character's id, with its names as they now stand. */
export function selfOf(id: string, stored: StoredPersona) {
  const names = derive(stored, (persona) => [persona.name, ...otherNames(persona)]);
  return {
    id,
    get name() {
      return stored.known.persona.name;
    },
    get names(): readonly string[] {
      return names();
    },
  };
}
