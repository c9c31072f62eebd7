import { type Clock, checkOptions, defineCollection, having, type Store, systemClock } from "@greenroom/core";
import * as z from "zod";
import { invalidInput, notFound } from "../system/errors.ts";
import type { Vault } from "./vault.ts";

export interface SecretsOptions {
  readonly store: Store;
  /** Encrypts the values, so that neither the store nor a backup gives them away. */
  readonly vault: Vault;
  /** The secrets that may be set, each with what it is for. */
  readonly names: Readonly<Record<string, string>>;
  readonly clock?: Clock;
}

/** What is known of a secret. It never includes any part of the value. */
export interface SecretStatus {
  readonly name: string;
  readonly description: string;
  readonly isSet: boolean;
  readonly setAt?: number;
}

/** Sets and lists secrets, but cannot read them. This is all that workers and servers are given. */
export interface Secrets {
  list(): Promise<SecretStatus[]>;
  set(name: string, value: string): Promise<void>;
  clear(name: string): Promise<void>;
}

const vaultSchema = having(["seal", "open"], "a vault: pass `createVault({ secret })`");
const optionsSchema = z.strictObject({
  store: having("commit", "a store"),
  vault: vaultSchema,
  names: z.record(z.string().min(1), z.string()),
  clock: having("now", "a clock").optional(),
});

const records = defineCollection<{ sealed: string; setAt: number }>("secrets");
const ONE_LINE = /^[^\p{Cc}\ufffd]{1,8192}$/u;
const labelOf = (name: string) => `the key ${name}`;

/** Keeps API keys and other secrets encrypted in a store. They can be set through it, but not read back. */
export function createSecrets(options: SecretsOptions): Secrets {
  checkOptions("createSecrets", optionsSchema, options);
  const { store, vault, names, clock = systemClock } = options;
  async function write(name: string, value?: string): Promise<void> {
    if (!Object.hasOwn(names, name)) throw notFound("secret", name, Object.keys(names));
    const sealed = value && vault.seal(labelOf(name), value);
    await store.commit([sealed ? records.put(name, { sealed, setAt: clock.now() }) : records.delete(name)]);
    await store.purge();
  }
  return {
    async list() {
      const found = await records.getMany(store, Object.keys(names));
      return Object.entries(names).map(([name, description], at) => ({
        name,
        description,
        isSet: found[at] !== undefined,
        setAt: found[at]?.value.setAt,
      }));
    },
    async set(name, value) {
      if (typeof value === "string" && ONE_LINE.test(value.trim())) return write(name, value.trim());
      const message = "A secret is one line of UTF-8 text, of at most 8,192 characters.";
      throw invalidInput(message, "Give the value alone, saved as UTF-8.");
    },
    clear: (name) => write(name),
  };
}

/**
 * Decrypts a stored secret, for host code that hands it to its service. No model has the store or the vault. If the
 * vault's secret has changed, it throws `invalid_options` until the value is set again.
 */
export async function readSecret(store: Store, vault: Vault, name: string): Promise<string | undefined> {
  checkOptions("readSecret", vaultSchema, vault);
  const found = await records.get(store, name);
  return found && vault.open(labelOf(name), found.value.sealed);
}
