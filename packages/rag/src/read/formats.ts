import { extname } from "node:path";
import type { DocumentFile, DocumentFormat } from "./document.ts";
import { corrupt, encrypted, unsupported } from "./refusals.ts";

export type TextFormat = Extract<DocumentFormat, "csv" | "html" | "markdown" | "json" | "text">;

const TEXT_FORMATS: readonly (readonly [TextFormat, extensions: string[], mediaType: RegExp])[] = [
  ["csv", [".csv", ".tsv"], /csv|tab-separated/],
  ["html", [".html", ".htm", ".xhtml"], /html/],
  ["markdown", [".md", ".markdown", ".mdx"], /markdown/],
  ["json", [".json", ".jsonl", ".ndjson"], /json/],
  ["text", [".txt", ".text", ".rst"], /^text\/plain/],
];
const PACKED = [".pdf", ".docx", ".pptx", ".xlsx", ".xlsm", ".epub"];

/** The extensions of the files that can be read, each with its dot. */
export const DOCUMENT_EXTENSIONS: readonly string[] = [...PACKED, ...TEXT_FORMATS.flatMap((each) => each[1])];

const ENCRYPTED_OFFICE = Buffer.from("EncryptedPackage", "utf16le");

export const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer =>
  Buffer.from(buffer, byteOffset, length);

/** How a file must be opened. Its first bytes outrank its name, and its name outranks its media type. */
export function containerOf({ name, bytes, mediaType = "" }: DocumentFile): "pdf" | "zip" | TextFormat {
  const head = asBuffer(bytes).toString("latin1", 0, 1_024);
  const extension = extname(name).toLowerCase();
  if (head.startsWith("PK\x03\x04")) return "zip";
  if (extension === ".pdf" ? head.includes("%PDF-") : /^%PDF-\d/.test(head)) return "pdf";
  if (head.startsWith("\xd0\xcf\x11\xe0")) {
    if (asBuffer(bytes).includes(ENCRYPTED_OFFICE)) throw encrypted(name);
    throw unsupported(name, "in an old Office format (DOC, XLS or PPT)");
  }
  if (head.startsWith("{\\rtf")) throw unsupported(name, "an RTF file");
  if (PACKED.includes(extension)) throw corrupt(name, `it does not start as a ${extension} file does`);
  const known =
    TEXT_FORMATS.find(([, extensions]) => extensions.includes(extension)) ??
    TEXT_FORMATS.find(([, , pattern]) => pattern.test(mediaType.replace(/;.*/s, "").toLowerCase()));
  // Many an "export to CSV" is a page with a table in it.
  const isPage = /^(?:\xef\xbb\xbf)?\s*<(?:!doctype )?html/i.test(head);
  return isPage && (!known || known[0] === "csv") ? "html" : (known?.[0] ?? "text");
}
