import { decodeText, GreenroomError } from "@greenroom/core";

/** @limit A card, packed or unpacked */
export const MOST_FILE_BYTES = 100 * 2 ** 20;

const CHUNK = 8_192;

export function toLatin1(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += CHUNK)
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + CHUNK));
  return text;
}

export function fromLatin1(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export const toBase64 = (bytes: Uint8Array): string => btoa(toLatin1(bytes));
export const fromBase64 = (text: string): Uint8Array => fromLatin1(atob(text));

export function join(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export const tooLarge = (what: string) =>
  new GreenroomError("too_large", {
    message: `${what} is larger than ${MOST_FILE_BYTES / 2 ** 20} MiB.`,
    hint: "Export the card with fewer or smaller assets.",
    limitBytes: MOST_FILE_BYTES,
  });

export const notACard = (message: string, hint = "Pass a character card: a JSON, PNG or CHARX file.") =>
  new GreenroomError("unsupported_document", { message, hint });

/** Runs a decoder, and turns whatever it throws into an error that says which part is damaged. */
export function decoding<Result>(what: string, decode: () => Result): Result {
  try {
    return decode();
  } catch (cause) {
    if (cause instanceof GreenroomError) throw cause;
    throw new GreenroomError("corrupt_document", {
      message: `${what} cannot be read: ${(cause as Error).message}`,
      hint: "Download or export the card again. Its JSON must be valid.",
      cause,
    });
  }
}

export const parseJson = (bytes: Uint8Array): unknown => JSON.parse(decodeText("card", bytes).text);

export const encodeJson = (json: unknown, indent?: number): Uint8Array =>
  new TextEncoder().encode(JSON.stringify(json, undefined, indent));
