import { createVault, type Vault } from "greenroom/media";
import { z } from "zod";
import { storeSecret } from "./config.ts";

export const apiKeySchema = z
  .string()
  .trim()
  .max(4_000)
  .regex(/^[ -~]*$/, "holds a line break or a character outside ASCII");

export interface DataVault extends Vault {
  /** The names of the values that it has failed to decrypt. */
  readonly unreadable: ReadonlySet<string>;
}

export function openVault(data: string): DataVault {
  const unreadable = new Set<string>();
  const vault = createVault({
    secret: () => storeSecret(data),
    hint: 'Enter it again, or set GREENROOM_SECRET to what the file "secret" holds in the data folder that stored it.',
  });
  return {
    ...vault,
    unreadable,
    open(what, sealed) {
      try {
        return vault.open(what, sealed);
      } catch (error) {
        unreadable.add(what);
        throw error;
      }
    },
  };
}
