import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from "node:crypto";
import { checkOptions, GreenroomError } from "@greenroom/core";
import * as z from "zod";

export interface VaultOptions {
  /** Kept outside the store, as in an environment variable. A function is called on first use. */
  readonly secret: string | (() => string);
  /** What to do about a value that was sealed under another secret. */
  readonly hint?: string;
}

/** Encrypts the keys that go into the store, with a secret that never does. */
export interface Vault {
  /** `what` names the text for an error. It opens only under that same name. */
  seal(what: string, text: string): string;
  open(what: string, sealed: string): string;
}

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const secretSchema = z.string().min(1);
const optionsSchema = z.strictObject({
  secret: z.union(
    [secretSchema, z.custom((value) => typeof value === "function")],
    "expected a long random text that is kept outside the store",
  ),
  hint: z.string().optional(),
});

/** Makes a {@link Vault}, which encrypts values with a secret of yours before they are stored. */
export function createVault(options: VaultOptions): Vault {
  checkOptions("createVault", optionsSchema, options);
  const { secret, hint = "Set it again, or give `createVault` the secret that it had then." } = options;
  let derived: Buffer | undefined;
  function key(): Buffer {
    if (derived) return derived;
    const text = typeof secret === "string" ? secret : checkOptions("createVault", secretSchema, secret());
    // Slow on purpose, since the secret may be a password.
    derived = scryptSync(text, "greenroom", 32);
    return derived;
  }
  return {
    seal(what, text) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER, key(), nonce).setAAD(Buffer.from(what));
      const parts = [nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()];
      return Buffer.concat(parts).toString("base64");
    },
    open(what, sealed) {
      const [bytes, opener] = [Buffer.from(sealed, "base64"), key()];
      try {
        const cipher = createDecipheriv(CIPHER, opener, bytes.subarray(0, NONCE_BYTES));
        cipher.setAAD(Buffer.from(what)).setAuthTag(bytes.subarray(-TAG_BYTES));
        const parts = [cipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), cipher.final()];
        return Buffer.concat(parts).toString();
      } catch (cause) {
        const message = `This process cannot decrypt ${what}, which was stored under another secret.`;
        throw new GreenroomError("invalid_options", { message, hint, cause, reason: "key_unreadable" });
      }
    },
  };
}
