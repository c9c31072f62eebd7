import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
import { GreenroomError } from "@greenroom/core";
import { unsupported } from "./refusals.ts";

/** What editors and spreadsheets save today. With DOS and Mac code pages too, short files are misnamed. */
const ENCODINGS =
  `utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be gb18030 big5hkscs cp932
  euc-jis-2004 cp949 cp874 koi8-r cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257`.split(/\s+/);

/** A few accents hardly tell the Latin code pages apart, so a close call goes to the commonest. */
const CLOSE_CALL = 0.7;

const ALIASES = new Map(Object.entries({ "utf-8-sig": "utf-8", euc_jis_2004: "euc-jp" }));

async function nameEncoding(bytes: Uint8Array): Promise<string | undefined> {
  // Nearly every file is UTF-8, and need not wait for the detector's model to load.
  if (isUtf8(bytes) && !bytes.includes(0)) return "utf-8";
  const { chardet } = await import("jschardet");
  const options = { includeEncodings: ENCODINGS, maxBytes: bytes.length, compatNames: false };
  const [best, ...others] = chardet.detectAll(bytes, { ...options, ignoreThreshold: true });
  const western = others.find(({ encoding }) => encoding === "cp1252");
  const isClose = best && western && western.confidence >= CLOSE_CALL * best.confidence;
  return isClose && best.encoding?.startsWith("cp125") ? "cp1252" : (best?.encoding ?? undefined);
}

/** A file's text, with `\n` ending its lines, and the name of the encoding that it was in. */
export async function decode(
  name: string,
  bytes: Uint8Array,
  given?: string,
): Promise<{ text: string; encoding: string }> {
  const named = (given ?? (await nameEncoding(bytes)))?.toLowerCase();
  if (!named) throw unsupported(name, "binary data, or text in an unknown encoding");
  // iconv-lite takes plain "utf-16" for little-endian, whatever the byte order mark says.
  const encoding = named === "utf-16" && bytes[0] === 0xfe ? "utf-16be" : (ALIASES.get(named) ?? named);
  const { default: iconv } = await import("iconv-lite");
  const hint = 'Pass its real `encoding`, such as "gbk" or "windows-1252", or save it as UTF-8.';
  if (!iconv.encodingExists(encoding)) {
    throw new GreenroomError("invalid_input", { message: `There is no encoding named "${named}".`, hint });
  }
  const text = stripVTControlCharacters(iconv.decode(bytes, encoding))
    .replace(/\r\n?/g, "\n")
    .replaceAll("\0", "");
  const damage = /^utf-?8$/.test(encoding) && isUtf8(bytes) ? -1 : text.indexOf("\ufffd");
  if (damage < 0) return { text, encoding };
  const line = text.slice(0, damage).split("\n").length;
  const message = `Line ${line} of "${name}" is not valid in the encoding ${encoding}.`;
  throw new GreenroomError("ambiguous_document", { message, hint });
}
