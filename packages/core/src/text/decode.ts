import { GreenroomError } from "../base/index.ts";

const MARKS = [
  ["utf-8", [0xef, 0xbb, 0xbf]],
  ["utf-16le", [0xff, 0xfe]],
  ["utf-16be", [0xfe, 0xff]],
] as const;

/** A lone NUL is a stray, but these are binary data or unmarked UTF-16. */
const NULS = /\0.?\0/s;
/** Those, and what Node gives in place of an error for the rare Big5 and EUC-KR characters that it lacks. */
const UNMAPPED = /\0.?\0|[\x80-\x9f\ue000-\uf8ff]/s;
const NAME_IT = 'Pass its real `encoding`, such as "windows-1252" or "gbk", or save it as UTF-8.';

function encodingNamed(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch (cause) {
    const message = `There is no encoding named "${label}".`;
    throw new GreenroomError("invalid_input", { message, hint: NAME_IT, cause });
  }
}

/**
 * A file's text, with `\n` ending its lines. Its byte order mark names the encoding, or else `given` does, or
 * else it is UTF-8. Nothing is guessed: bytes that do not fit throw `ambiguous_document`, with their line.
 */
export function decodeText(
  name: string,
  bytes: Uint8Array,
  given?: string,
): { text: string; encoding: string } {
  const marked = MARKS.find(([, mark]) => mark.every((byte, at) => bytes[at] === byte))?.[0];
  const encoding = encodingNamed(marked ?? given ?? "utf-8");
  // Unless it streams, Node 22 reads Windows-1252 as Latin-1, which has no € and no curly quotes.
  const stream = encoding === "windows-1252";
  const read = (fatal: boolean) =>
    new TextDecoder(encoding, { fatal }).decode(bytes, { stream }).replace(/\r\n?/g, "\n");
  let before: string;
  try {
    const text = read(true);
    const damage = text.search(encoding.startsWith("utf") ? NULS : UNMAPPED);
    if (damage < 0) return { text: text.replaceAll("\0", ""), encoding };
    before = text.slice(0, damage);
  } catch {
    before = read(false).split("\ufffd", 1).join("");
  }
  throw new GreenroomError("ambiguous_document", {
    message: `Line ${before.split("\n").length} of "${name}" is not text in ${encoding}.`,
    hint: given ? NAME_IT : "Save it as UTF-8.",
  });
}
