import { readAll } from "@greenroom/core";
import { checkFileSize } from "../read/refusals.ts";

/** A response's body, given up at the first chunk past `maxBytes`. */
export function readBody(
  name: string,
  body: AsyncIterable<Uint8Array> | null,
  maxBytes: number,
): Promise<Uint8Array> {
  async function* capped(): AsyncIterable<Uint8Array> {
    let size = 0;
    for await (const chunk of body ?? []) {
      size += chunk.length;
      checkFileSize(name, size, maxBytes);
      yield chunk;
    }
  }
  return readAll(capped());
}

/** What went wrong under `fetch`'s own "fetch failed". */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? reasonOf(error.cause) : error.message || `${(error as { code?: string }).code}`;
}
