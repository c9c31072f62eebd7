import { isUtf8 } from "node:buffer";
import { GreenroomError } from "@greenroom/core";
import type { DocumentFile } from "./document.ts";
import { asBuffer } from "./formats.ts";
import { unsupported } from "./refusals.ts";

/** Where the detector's name for an encoding is not `TextDecoder`'s. */
const LABELS: Record<string, string> = {
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  big5hkscs: "big5",
  cp874: "windows-874",
  cp932: "shift_jis",
  shift_jis_2004: "shift_jis",
  euc_jis_2004: "euc-jp",
  cp949: "euc-kr",
  euc_kr: "euc-kr",
  "mac-roman": "macintosh",
};

const DECLARED = /^(?=\s*<).*?<(?:meta[^>]+charset|\?xml[^>]+encoding)=["']?(?!utf)([\w-]+)/is;
/** No text has these, so a reading that does is no rival. */
const CONTROLS = /[\x80-\x9f]/;
const SAMPLE_BYTES = 200_000;
/** A guess is taken if its lead in confidence, times the bytes beyond ASCII up to this many, reaches 1. */
const MOST_EVIDENCE = 100;
/** Windows-1252 is far commoner than the DOS and Mac code pages that come close to it, and so needs less. */
const WESTERN_PROOF = 0.2;
/** Punctuation and signs where English has them. In the middle of a word, most would be another code page's letter. */
const PUNCTUATION = /[’–—€\u00a0]|\B[‘“•©]|[”…™®]\B|£(?=\d)|(?<=\d)°/g;

function readingIn(encoding: string, sample: Uint8Array) {
  try {
    const decoder = new TextDecoder(LABELS[encoding] ?? encoding);
    return { label: decoder.encoding, text: decoder.decode(sample) };
  } catch {
    // An encoding that cannot be read here is still a rival.
    return {};
  }
}

/** It has no letter that another Windows code page would read differently. */
function isTypesetEnglish(bytes: Uint8Array): boolean {
  const text = new TextDecoder("windows-1252").decode(bytes, { stream: true });
  return !/[^\t-~]/.test(text.replace(PUNCTUATION, ""));
}

async function detect(name: string, sample: Uint8Array): Promise<string> {
  const { chardet } = await import("jschardet");
  const guesses = chardet
    .detectAll(sample, { compatNames: false, ignoreThreshold: true })
    .flatMap(({ encoding, confidence }) => (encoding ? { confidence, ...readingIn(encoding, sample) } : []));
  const [best] = guesses;
  if (!best) throw unsupported(name, "binary data, or text in an unknown encoding");
  const rival = guesses.find(({ text }) => text !== best.text && !CONTROLS.test(text ?? ""));
  const lead = best.confidence - (rival?.confidence ?? 0);
  const evidence = sample.filter((byte) => byte === 0 || byte > 0x7f).length;
  const needed = best.label === "windows-1252" ? WESTERN_PROOF : 1;
  if (best.label && lead * Math.min(evidence, MOST_EVIDENCE) >= needed) return best.label;
  const words = best.text && /\S{0,12}\P{ASCII}.{0,12}/u.exec(best.text)?.[0];
  const guess = words ? ` As ${best.label}, it has ${JSON.stringify(words)}.` : "";
  throw new GreenroomError("ambiguous_document", {
    message: `"${name}" is not UTF-8, and its encoding cannot be told for certain.${guess}`,
    hint: 'Pass its real `encoding`, such as "windows-1252" or "gbk", or save it as UTF-8.',
  });
}

/** The encoding that a file's media type names, if there is such an encoding. */
export function charsetOf({ mediaType = "" }: Pick<DocumentFile, "mediaType">): string | undefined {
  const label = /;\s*charset="?([\w.:-]+)/i.exec(mediaType)?.[1];
  return label && readingIn(label.toLowerCase(), new Uint8Array()).label;
}

/** The encoding to read a document in, unless its byte order mark names one. Rejects if that is in doubt. */
export async function encodingOf(file: DocumentFile): Promise<string> {
  const { name, bytes, encoding } = file;
  if (encoding) return encoding;
  // Servers put UTF-8 or Latin-1 on whatever they send, so those two yield to what the bytes show.
  const served = charsetOf(file);
  if (served && served !== "utf-8" && served !== "windows-1252") return served;
  const sample = asBuffer(bytes).subarray(0, SAMPLE_BYTES);
  const text = sample.toString();
  // UTF-16 can be valid UTF-8 too, but for its zeros.
  if (isUtf8(bytes) && !/\0.?\0/s.test(text)) return "utf-8";
  // Far less of any other encoding is valid UTF-8 by chance, so this is a damaged file, or two joined.
  if (text.split(/[^\p{ASCII}\ufffd]/u).length > 2 * text.split("\ufffd").length) return "utf-8";
  const declared = DECLARED.exec(text.slice(0, 1_024))?.[1];
  const isWestern = served === "windows-1252" || isTypesetEnglish(bytes);
  return declared ?? (isWestern ? "windows-1252" : detect(name, sample));
}
