import {
  type Clock,
  check,
  defineCollection,
  type FeatureParts,
  GreenroomError,
  idSchema,
  type Person,
  type Store,
} from "@greenroom/core";
import { fingerprint } from "../fingerprint.ts";

const CODE_PREFIX = "greenroom-owner-";
/** Loose, so that a mistyped code stays out of history too. */
const CODE = new RegExp(`${CODE_PREFIX}([a-z0-9]+)`, "i");
/** 32 signs that are not mistaken for each other, so ten of them hold 50 bits. */
const ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
const CODE_LENGTH = 10;
/** @limit Life of an owner code */
const CODE_MS = 10 * 60_000;
/** @limit One person's wrong guesses at an owner code */
const MOST_MISSES_EACH = 5;
/** @limit Everyone's wrong guesses at an owner code */
const MOST_MISSES = 100;

/** One of a character's owners. */
export interface Owner {
  readonly id: string;
  /** These are known of one who sent a code, and not of one from the `owners` option. */
  readonly name?: string;
  readonly channel?: string;
  readonly since?: Date;
}

/** A character's owners, at `character.owners`: those of its options, and those who have sent it a code. */
export interface Owners {
  list(): Promise<Owner[]>;
  /**
   * Whoever first sends this to the character, within ten minutes, becomes an owner. It replaces any earlier code.
   * A message that holds a code is never stored or shown to the model. Five wrong guesses shut a person out, and a
   * hundred end the code.
   */
  createCode(): Promise<{ code: string; expiresAt: Date }>;
  /** Removes one who sent a code. */
  remove(personId: string): Promise<void>;
}

interface OwnersRecord {
  readonly people: readonly (Omit<Owner, "since"> & { readonly since: number })[];
  /** `misses` has a fingerprint of the sender of each wrong guess. */
  readonly code?: { readonly digest: string; readonly expiresAt: number; readonly misses: readonly string[] };
}

const records = defineCollection<OwnersRecord>("owners");

async function digestOf(secret: string): Promise<string> {
  const bytes = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(secret.toUpperCase()));
  return Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The secret part of an owner's code, if the text has something like one. */
export const codeIn = (text: string): string | undefined => CODE.exec(text)?.[1];

interface OwnersOptions {
  readonly id: string;
  readonly store: Store;
  readonly clock: Clock;
  readonly owners: readonly string[];
}

export class StoredOwners implements Owners {
  /** All owners as last read, updated in place. What grants an owner's rights calls `refresh` first. */
  readonly ids: string[];
  readonly #options: OwnersOptions;

  constructor(options: OwnersOptions) {
    this.#options = options;
    this.ids = [...options.owners];
  }

  readonly refresh = async (): Promise<OwnersRecord["people"]> => {
    const { id, store, owners } = this.#options;
    const people = (await records.get(store, id))?.value.people ?? [];
    this.ids.splice(0, this.ids.length, ...new Set([...owners, ...people.map((person) => person.id)]));
    return people;
  };

  readonly has = async (personId: string): Promise<boolean> =>
    this.#options.owners.includes(personId) || (await this.refresh()).some(({ id }) => id === personId);

  async list(): Promise<Owner[]> {
    const stored = (await this.refresh()).map((person) => ({ ...person, since: new Date(person.since) }));
    return [...this.#options.owners.map((id) => ({ id })), ...stored];
  }

  async createCode(): Promise<{ code: string; expiresAt: Date }> {
    const random = crypto.getRandomValues(new Uint8Array(CODE_LENGTH));
    const secret = Array.from(random, (byte) => ALPHABET[byte % ALPHABET.length]).join("");
    const code = {
      digest: await digestOf(secret),
      expiresAt: this.#options.clock.now() + CODE_MS,
      misses: [],
    };
    await this.#change((record) => ({ ...record, code }));
    return { code: CODE_PREFIX + secret, expiresAt: new Date(code.expiresAt) };
  }

  async remove(given: string): Promise<void> {
    const personId = check(idSchema, given, { what: "owner", hint: "Pass an `id` from `owners.list`." });
    if (await this.#drop(personId)) return;
    throw new GreenroomError("not_found", {
      message: `"${personId}" did not become an owner by a code.`,
      hint: "One who is in the `owners` option can only be removed there.",
    });
  }

  /** Whether the secret was right, which uses it up and makes its sender an owner. */
  async claim(secret: string, { id, name }: Person, channel: string | undefined): Promise<boolean> {
    const [digest, sender, since] = [await digestOf(secret), fingerprint(id), this.#options.clock.now()];
    const changed = await this.#change(({ people, code }) => {
      if (!code || since >= code.expiresAt || code.misses.length >= MOST_MISSES) return undefined;
      if (code.misses.filter((each) => each === sender).length >= MOST_MISSES_EACH) return undefined;
      if (digest !== code.digest) return { people, code: { ...code, misses: [...code.misses, sender] } };
      const isKnown = this.#options.owners.includes(id) || people.some((person) => person.id === id);
      return { people: isKnown ? people : [...people, { id, name, channel, since }] };
    });
    return changed !== undefined && !changed.code;
  }

  /** Someone who is forgotten is no longer an owner. */
  readonly parts: FeatureParts = {
    erasePerson: async ({ id }) => void (await this.#drop(id)),
    exportPerson: async ({ id }) => ({
      records: (await this.refresh())
        .filter((owner) => owner.id === id)
        .map((value) => ({ feature: "owners", collection: "owners", id, value })),
    }),
  };

  #drop(personId: string): Promise<OwnersRecord | undefined> {
    return this.#change((record) => {
      const people = record.people.filter(({ id }) => id !== personId);
      return people.length < record.people.length ? { ...record, people } : undefined;
    });
  }

  async #change(
    change: (record: OwnersRecord) => OwnersRecord | undefined,
  ): Promise<OwnersRecord | undefined> {
    const { id, store } = this.#options;
    const changed = await records.update(store, id, (record = { people: [] }) => change(record));
    if (changed) await this.refresh();
    return changed;
  }
}
