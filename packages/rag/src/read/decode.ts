import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
import { GreenroomError } from "@greenroom/core";
import { asBuffer } from "./formats.ts";
import { unsupported } from "./refusals.ts";

interface Decoded {
  readonly text: string;
  readonly encoding: string;
}

/** What editors and spreadsheets save today. With DOS and Mac code pages too, short files are misnamed. */
const ENCODINGS =
  `utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be gb18030 big5hkscs cp932
  euc-jis-2004 cp949 cp874 koi8-r cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257`.split(/\s+/);

/** A guess with this share of the best one's confidence is as good. */
const CLOSE_CALL = 0.7;
/** Of what is beyond ASCII. By chance, far less of another encoding is valid UTF-8. */
const INTACT_SHARE = 0.9;
const LATIN = /^cp125[0247]$/;
/** What Polish, Turkish or Chinese turns into under Windows-1252. */
const NOT_WESTERN = /[ðýþÐÝÞŸ]|[£¥³¹¼¾]\p{L}|\p{Ll}[¿¡]\p{Ll}|[^\p{ASCII}\s–—…“”‘’«»]{3}/u;
const WORD_BEYOND_ASCII = /[A-Za-z]{0,12}[\x80-\xff][@-\xff0-9]*/g;
const SAMPLE_WORDS = 20_000;
const DECLARATION = /^(?=\s*<).*?<(?:meta[^>]+charset|\?xml[^>]+encoding)=["']?(?!utf)([\w-]+)/is;
const HINT = 'Pass its real `encoding`, such as "gbk" or "windows-1252", or save it as UTF-8.';

const ALIASES = new Map(
  Object.entries({
    "utf-8-sig": "utf-8",
    euc_jis_2004: "euc-jp",
    "iso-8859-1": "cp1252",
    "us-ascii": "cp1252",
  }),
);

async function decodeAs(bytes: Uint8Array, name: string): Promise<Decoded> {
  const named = name.toLowerCase();
  // iconv-lite takes plain "utf-16" for little-endian, whatever the byte order mark says.
  const encoding = named === "utf-16" && bytes[0] === 0xfe ? "utf-16be" : (ALIASES.get(named) ?? named);
  const { default: iconv } = await import("iconv-lite");
  if (!iconv.encodingExists(encoding)) {
    throw new GreenroomError("invalid_input", {
      message: `There is no encoding named "${name}".`,
      hint: HINT,
    });
  }
  const text = stripVTControlCharacters(iconv.decode(bytes, encoding));
  return { text: text.replace(/\r\n?/g, "\n").replaceAll("\0", ""), encoding };
}

/** The encodings that the bytes are about equally likely to be in, best first. */
async function guess(bytes: Uint8Array): Promise<string[]> {
  const { chardet } = await import("jschardet");
  const options = { includeEncodings: ENCODINGS, maxBytes: bytes.length, compatNames: false };
  const guesses = chardet.detectAll(bytes, { ...options, ignoreThreshold: true });
  const least = CLOSE_CALL * (guesses[0]?.confidence ?? 0);
  return guesses.flatMap(({ encoding, confidence }) => (encoding && confidence >= least ? encoding : []));
}

/** Nearly every file is UTF-8, and need not wait for the detector. One stray byte is damage, not another encoding. */
function evidentEncoding(bytes: Uint8Array): string | undefined {
  if (bytes.includes(0)) return undefined;
  if (isUtf8(bytes)) return "utf-8";
  const text = asBuffer(bytes).toString();
  const beyondAscii = text.replace(/\p{ASCII}+/gu, "");
  if (beyondAscii.replaceAll("\ufffd", "").length > INTACT_SHARE * beyondAscii.length) return "utf-8";
  return DECLARATION.exec(text.slice(0, 1_024))?.[1];
}

/** Among much English, a few Chinese names pass for accents. Alone, they do not. */
function wordsBeyondAscii(bytes: Uint8Array): Uint8Array {
  const words = asBuffer(bytes).toString("latin1").match(WORD_BEYOND_ASCII) ?? [];
  return Buffer.from(`${words.slice(0, SAMPLE_WORDS).join(" ")} `, "latin1");
}

const lineOf = (text: string, at: number) => text.slice(0, at).split("\n").length;

async function detect(name: string, bytes: Uint8Array): Promise<Decoded> {
  const readingsIn = (encodings: string[]) => Promise.all(encodings.map((each) => decodeAs(bytes, each)));
  const readings = await readingsIn(await guess(bytes));
  const [best] = readings;
  if (!best) throw unsupported(name, "binary data, or text in an unknown encoding");
  if (LATIN.test(best.encoding)) {
    // A few accents hardly tell the Latin code pages apart, even in a long file.
    const western = readings.find(({ encoding }) => encoding === "cp1252");
    if (western && !NOT_WESTERN.test(western.text)) return western;
    if (NOT_WESTERN.test(best.text))
      readings.push(...(await readingsIn(await guess(wordsBeyondAscii(bytes)))));
  }
  const rival = readings.find(({ text }) => text !== best.text && !text.includes("\ufffd"));
  if (!rival) return best;
  let at = 0;
  while (best.text[at] === rival.text[at]) at++;
  const [one, other] = [best, rival].map(
    ({ text, encoding }) => `${JSON.stringify(text.slice(at, at + 12).split("\n")[0])} in ${encoding}`,
  );
  const message = `Line ${lineOf(best.text, at)} of "${name}" may be ${one} or ${other}.`;
  throw new GreenroomError("ambiguous_document", { message, hint: HINT });
}

/** A file's text, with `\n` ending its lines, and the name of the encoding that it was in. */
export async function decode(name: string, bytes: Uint8Array, given?: string): Promise<Decoded> {
  const known = given ?? evidentEncoding(bytes);
  const { text, encoding } = await (known ? decodeAs(bytes, known) : detect(name, bytes));
  const damage = /^utf-?8$/.test(encoding) && isUtf8(bytes) ? -1 : text.indexOf("\ufffd");
  if (damage < 0) return { text, encoding };
  const message = `Line ${lineOf(text, damage)} of "${name}" is not valid in the encoding ${encoding}.`;
  throw new GreenroomError("ambiguous_document", { message, hint: HINT });
}
