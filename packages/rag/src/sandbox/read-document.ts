import { check, checkOptions, GreenroomError, toError } from "@greenroom/core";
import * as z from "zod";
import { DOCUMENT_LIMITS } from "../limits.ts";
import { type DocumentReader, readerFor, readersSchema, readWith } from "../read/custom-reader.ts";
import type { DocumentFile, Parsed, ScannedFile, Section } from "../read/document.ts";
import { containerOf, pictureTypeOf } from "../read/formats.ts";
import { type OcrEngine, ocrSchema } from "../read/ocr.ts";
import { checkReading, parse } from "../read/parse.ts";
import { checkFileSize, empty } from "../read/refusals.ts";
import { rowsOf, type TableSchema, type Value } from "../tables/table.ts";
import { createSandbox, type RunTask, type TaskLimits } from "./sandbox.ts";

/** The result of {@link readDocument}: a file's whole text, its sections, and its tables with their rows. */
export interface ReadDocument extends Omit<Parsed, "tables"> {
  /** All of its sections. */
  readonly text: string;
  readonly tables: readonly (TableSchema & { readonly rows: readonly (readonly Value[])[] })[];
}

/** Up to this size, text is read in less time than another process takes to start. */
const IN_PLACE_BYTES = 64 * 1_024;

export const readOptionsShape = {
  encoding: z.string().min(1).max(40).optional(),
  decimal: z.enum([".", ","]).optional(),
  dateOrder: z.enum(["dmy", "mdy", "ymd"]).optional(),
};

export const fileShape = {
  name: z.string().min(1).max(2_048),
  bytes: z.instanceof(Uint8Array, { error: "expected a Uint8Array or a Buffer" }),
  mediaType: z.string().optional(),
  ...readOptionsShape,
};
const fileSchema = z.object(fileShape);

const sandbox = createSandbox();

/** Options of {@link readDocument}. */
export interface ReadDocumentOptions {
  /** Readers for further formats. They are tried in order, before the built-in ones. */
  readonly readers?: readonly DocumentReader[] | undefined;
  /** Reads pictures and the scanned pages of PDFs. Without one, those are refused or left out. */
  readonly ocr?: OcrEngine | undefined;
  /** How many scanned pages of a file it reads. The others are named in `warnings`. Defaults to 1,000. */
  readonly ocrPages?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

type Take = (run: RunTask, file: ScannedFile, limits: TaskLimits) => Promise<Parsed>;

const whole: Take = (run, file, limits) => run("parse", file, limits);

const inPieces: Take = async (run, file, limits) => {
  const head = await run("open", file, limits);
  const sections: Section[] = [];
  const tables = head.tables.map(({ byteLength, ...schema }) => ({
    ...schema,
    data: new Uint8Array(byteLength),
  }));
  for (;;) {
    const piece = await run("nextPiece", null, limits);
    if (!piece) return { ...head, sections, tables };
    if ("passages" in piece) sections.push(...piece.passages);
    else tables[piece.table]?.data.set(piece.bytes, piece.offset);
  }
};

/** A failing engine is not the file's fault, so its error is one that the ingestion job tries again after. */
async function recognize(ocr: OcrEngine, bytes: Uint8Array, given?: AbortSignal): Promise<string> {
  const late = AbortSignal.timeout(DOCUMENT_LIMITS.ocrMs);
  const signal = given ? AbortSignal.any([given, late]) : late;
  try {
    return await ocr.recognize({ bytes, mediaType: pictureTypeOf(bytes) as string }, { signal });
  } catch (error) {
    given?.throwIfAborted();
    if (!late.aborted) throw toError(error, "provider_error", "Check the OCR engine.");
    throw new GreenroomError("timeout", {
      message: "OCR took too long over a page.",
      hint: "Use fewer languages, or a faster engine.",
    });
  }
}

async function readPicture(file: DocumentFile, ocr: OcrEngine, signal?: AbortSignal): Promise<Parsed> {
  const text = (await recognize(ocr, file.bytes, signal)).trim();
  if (!text) throw empty(file.name, "OCR found no words in it. Use a sharper picture.");
  const warnings = ["It was read by OCR, which makes mistakes."];
  return { format: "picture", title: file.name, sections: [{ text, headings: [] }], tables: [], warnings };
}

/** The child takes the pictures out, a page at a time. The engine runs here, since it is the host's own object. */
async function withScansRead(
  run: RunTask,
  file: DocumentFile,
  limits: TaskLimits,
  { ocr, ocrPages = DOCUMENT_LIMITS.ocrPages, signal }: ReadDocumentOptions,
): Promise<ScannedFile> {
  if (!ocr) return file;
  const recognized = new Map<number, string>();
  for (const page of (await run("openPdf", file, limits)).slice(0, ocrPages)) {
    const texts: string[] = [];
    for (const picture of await run("picturesOn", { name: file.name, page }, limits))
      texts.push(await recognize(ocr, picture, signal));
    recognized.set(page, texts.join("\n"));
  }
  return { ...file, recognized };
}

/** A built-in format that could hold up the event loop, or swell, is read in a process of its own. */
async function parseAside(given: DocumentFile, take: Take, options: ReadDocumentOptions): Promise<Parsed> {
  const { readers = [], ocr, signal } = options;
  const file = check(fileSchema, given, { what: "file", hint: "Pass its `name` and its `bytes`." });
  signal?.throwIfAborted();
  checkFileSize(file.name, file.bytes.length);
  if (file.bytes.length === 0) throw empty(file.name);
  const reader = readerFor(readers, file);
  if (reader) {
    const reading = readWith(reader, file, signal).then((content) => ({ ...content, format: reader.format }));
    // A caller that gave up gets its own reason, and not `corrupt_document`.
    return checkReading(file, reading).finally(() => signal?.throwIfAborted());
  }
  const container = containerOf(file);
  if (container === "picture") return ocr ? readPicture(file, ocr, signal) : parse(file);
  if (!["pdf", "zip", "xls"].includes(container) && file.bytes.length <= IN_PLACE_BYTES) return parse(file);
  const limits = {
    what: `Reading "${file.name}"`,
    hint: "Split it into smaller files.",
    timeoutMs: DOCUMENT_LIMITS.readMs,
    memoryBytes: DOCUMENT_LIMITS.readMemoryBytes,
  };
  return sandbox.use(
    async (run) =>
      take(run, container === "pdf" ? await withScansRead(run, file, limits, options) : file, limits),
    signal,
  );
}

/** Reads a file without holding up the event loop. Its sections may already be cut into passages. */
export const readForIndex = (file: DocumentFile, options: ReadDocumentOptions): Promise<Parsed> =>
  parseAside(file, inPieces, options);

/**
 * The text and tables of a file. Rejects, naming the cause, if it cannot be read for certain.
 *
 * - PDF: short lines in larger type become headings. In a table of three columns or more, each cell is named after
 *   its column. Right-to-left text is put in reading order. `warnings` names blank, scanned and garbled pages.
 * - DOCX: page headers and footers are left out, clauses keep their numbers, and tracked changes count as accepted.
 * - HTML and EPUB: scripts, `nav` and elements hidden by their own attributes are left out, but tabs and panels that
 *   the page can open are kept. Style sheets are not read.
 * - Outside PDF and spreadsheets, struck-out words are kept as `~~words~~`.
 */
export async function readDocument(
  file: DocumentFile,
  options: ReadDocumentOptions = {},
): Promise<ReadDocument> {
  checkOptions(
    "readDocument",
    z.object({ readers: readersSchema, ocr: ocrSchema, ocrPages: z.int().min(0) }).partial(),
    options,
  );
  const parsed = await parseAside(file, whole, options);
  return {
    ...parsed,
    text: parsed.sections.map(({ text }) => text).join("\n\n"),
    tables: parsed.tables.map(({ data, ...table }) => ({ ...table, rows: rowsOf(data) })),
  };
}
