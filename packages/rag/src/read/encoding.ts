import { isUtf8 } from "node:buffer";
import { decodeText } from "@greenroom/core";
import type { DocumentFile } from "./document.ts";
import { asBuffer } from "./formats.ts";
import { unsupported } from "./refusals.ts";

/** What a guess chooses among, by the detector's names and `TextDecoder`'s. Rarer ones would often win by chance. */
const GUESSED: Record<string, string> = {
  "utf-8": "utf-8",
  "utf-16": "utf-16le",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  gb18030: "gb18030",
  big5hkscs: "big5",
  cp932: "shift_jis",
  euc_jis_2004: "euc-jp",
  cp949: "euc-kr",
  cp874: "windows-874",
  "koi8-u": "koi8-u",
  "iso8859-2": "iso-8859-2",
  ...Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((last) => [`cp125${last}`, `windows-125${last}`])),
};

/** Those of them for Thai, Cyrillic, Greek, Hebrew and Arabic, in which a whole word is beyond ASCII. */
const OTHER_ALPHABET = /^(?:cp874|koi8-u|cp125[1356])$/;
const WORD_BEYOND_ASCII = /(?<![a-zA-Z\x80-\xff])[\x80-\xff]{2}/;
/** Where Windows-1252 has signs, Central European code pages have letters. */
const SIGN_IN_WORD = /[\xa1\xa3\xa5\xaf\xb3\xb9\xbc\xbe\xbf][a-z\xe0-\xff]/;
/** Windows-1252 is far the commonest, so it takes a guess that is this close. */
const CLOSE = 0.9;

/** A page's or an XML file's own word on its encoding. */
const DECLARED = /^(?=\s*<).*?<(?:meta[^>]+charset|\?xml[^>]+encoding)=["']?(?!utf)([\w-]+)/is;
/** A guess from a few accented letters is less sure than this, and then a server's word is better. */
const LEAST_CONFIDENCE = 0.1;
const SAMPLE_BYTES = 200_000;

/** The lines that say anything about the encoding. Among thousands of plain rows, a few names would not count. */
function tellingLines(bytes: Buffer): Buffer {
  let sample = "";
  for (const [line] of bytes.toString("latin1").matchAll(/[^\n]{1,2000}\n*/g)) {
    if (/[\0\x80-\xff]/.test(line)) sample += line;
    if (sample.length > SAMPLE_BYTES) break;
  }
  return Buffer.from(sample, "latin1");
}

/** The encoding that a file's media type names, if there is such an encoding. */
export function charsetOf({ mediaType = "" }: Pick<DocumentFile, "mediaType">): string | undefined {
  const label = /;\s*charset="?([\w.:-]+)/i.exec(mediaType)?.[1];
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

/** From a few letters the detector alone would take "Café" for Greek, and "Hélène" for Czech. */
async function guess(sample: Buffer) {
  const { chardet } = await import("jschardet");
  const letters = sample.toString("latin1");
  const mayBeOther = WORD_BEYOND_ASCII.test(letters);
  const guesses = chardet.detectAll(sample, {
    compatNames: false,
    ignoreThreshold: true,
    includeEncodings: Object.keys(GUESSED).filter((name) => mayBeOther || !OTHER_ALPHABET.test(name)),
  });
  const [best = { encoding: null, confidence: 0 }] = guesses;
  if (mayBeOther || SIGN_IN_WORD.test(letters)) return best;
  const western = guesses.find(({ encoding }) => encoding === "cp1252");
  return western && western.confidence >= CLOSE * best.confidence ? western : best;
}

async function encodingOf(file: DocumentFile): Promise<string | { guessed: string }> {
  // Servers put UTF-8 or Latin-1 on whatever they send, so those two yield to what the bytes show.
  const served = charsetOf(file);
  if (served && served !== "utf-8" && served !== "windows-1252") return served;
  const bytes = asBuffer(file.bytes);
  // This spares most files the loading of the detector. UTF-16 can be valid UTF-8 too, but for its zeros.
  if (isUtf8(bytes) && bytes.indexOf(0) === bytes.lastIndexOf(0)) return "utf-8";
  const sample = tellingLines(bytes);
  const asUtf8 = sample.toString();
  // So much is never valid UTF-8 by chance. The file is damaged, and a guess would garble all of it.
  if (asUtf8.split(/[^\p{ASCII}\ufffd]/u).length > 2 * asUtf8.split("\ufffd").length) return "utf-8";
  const declared = DECLARED.exec(bytes.toString("latin1", 0, 1_024))?.[1];
  if (declared) return declared;
  const { encoding, confidence } = await guess(sample);
  if (served === "windows-1252" && confidence < LEAST_CONFIDENCE) return served;
  if (!encoding) throw unsupported(file.name, "binary data, or text in an unknown encoding");
  return { guessed: GUESSED[encoding] ?? "utf-8" };
}

/**
 * A text file's words, and the encoding that they were read in: that of its byte order mark, or else the one that you
 * name, or else the likeliest. A `charset` of UTF-8 or Latin-1 yields to what the bytes show, since servers put those
 * on anything. DOS and Mac code pages are never guessed. Node lacks the Hong Kong characters of Big5 and the rarer
 * syllables of Windows' Korean, so files that use them are refused. A guess comes with `warnings`.
 */
export async function readText(
  file: DocumentFile,
): Promise<{ text: string; encoding: string; warnings?: readonly string[] }> {
  const found = file.encoding ?? (await encodingOf(file));
  if (typeof found === "string") return decodeText(file.name, file.bytes, found);
  const read = decodeText(file.name, file.bytes, found.guessed);
  if (read.encoding.startsWith("utf")) return read;
  const warning = `Its encoding was guessed to be ${read.encoding}. If letters look wrong, save it as UTF-8.`;
  return { ...read, warnings: [warning] };
}
