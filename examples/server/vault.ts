import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from "node:crypto";
import { GreenroomError } from "greenroom";
import { z } from "zod";
import { storeSecret } from "./config.ts";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export const apiKeySchema = z
  .string()
  .trim()
  .max(4_000)
  .regex(/^[ -~]*$/, "holds a line break or a character outside ASCII");

/** Encrypts the keys that go into the store, with a secret that never does. */
export interface Vault {
  /** `what` names the text for an error. It opens only under that same name. */
  seal(what: string, text: string): string;
  open(what: string, sealed: string): string;
}

export function createVault(data: string): Vault {
  let derived: Buffer | undefined;
  // Slow on purpose, since a secret from the environment may be a password.
  const key = () => (derived ??= scryptSync(storeSecret(data), "greenroom", 32));
  return {
    seal(what, text) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER, key(), nonce).setAAD(Buffer.from(what));
      return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString(
        "base64",
      );
    },
    open(what, sealed) {
      const [bytes, secret] = [Buffer.from(sealed, "base64"), key()];
      try {
        const cipher = createDecipheriv(CIPHER, secret, bytes.subarray(0, NONCE_BYTES));
        cipher.setAAD(Buffer.from(what)).setAuthTag(bytes.subarray(-TAG_BYTES));
        return Buffer.concat([
          cipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)),
          cipher.final(),
        ]).toString();
      } catch (cause) {
        throw new GreenroomError("invalid_options", {
          message: `This server cannot decrypt ${what}, which was stored under another secret.`,
          hint: 'Enter it again, or set GREENROOM_SECRET to what the file "secret" holds in the data folder that stored it.',
          cause,
        });
      }
    },
  };
}
