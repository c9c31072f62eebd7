import { type Clock, checkOptions, defineCollection, having, type Store, systemClock } from "@greenroom/core";
import * as z from "zod";
import { invalidInput, notFound } from "../system/errors.ts";

export interface SecretsOptions {
  readonly store: Store;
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

/** Write-only: this is all that workers and servers are given. */
export interface Secrets {
  list(): Promise<SecretStatus[]>;
  set(name: string, value: string): Promise<void>;
  clear(name: string): Promise<void>;
}

const optionsSchema = z.strictObject({
  store: having("commit", "a store"),
  names: z.record(z.string().min(1), z.string()),
  clock: having("now", "a clock").optional(),
});

const records = defineCollection<{ value: string; setAt: number }>("secrets");
const ONE_LINE = /^[^\p{Cc}\ufffd]{1,8192}$/u;

export function createSecrets(options: SecretsOptions): Secrets {
  checkOptions("createSecrets", optionsSchema, options);
  const { store, names, clock = systemClock } = options;
  async function write(name: string, value?: string): Promise<void> {
    if (!Object.hasOwn(names, name)) throw notFound("secret", name, Object.keys(names));
    await store.commit([value ? records.put(name, { value, setAt: clock.now() }) : records.delete(name)]);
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

/** For host code that hands a secret to the service that it belongs to. It takes the store, which no model has. */
export const readSecret = async (store: Store, name: string): Promise<string | undefined> =>
  (await records.get(store, name))?.value.value;
