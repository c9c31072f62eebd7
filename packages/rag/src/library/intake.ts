import { createHash } from "node:crypto";
import {
  audienceKeys,
  check,
  clip,
  guardAgainstErasure,
  type Room,
  roomAudience,
  sourceKey,
  type Write,
} from "@greenroom/core";
import * as z from "zod";
import { readerFor } from "../read/custom-reader.ts";
import type { DocumentFile, Parsed } from "../read/document.ts";
import { charsetOf } from "../read/encoding.ts";
import { markdownSections } from "../read/markdown.ts";
import { checkFileSize, empty } from "../read/refusals.ts";
import { fileShape, readForIndex } from "../sandbox/read-document.ts";
import type { Base } from "./base.ts";
import type { Publication, WorkOptions } from "./publish.ts";
import type { Described } from "./records.ts";

/** The room that a document was given in. Only that room can read it, and it is erased with any of the messages. */
export interface Origin {
  readonly characterId: string;
  readonly room: Room;
  readonly messageIds: readonly string[];
}

/** Options for adding a document: progress, cancellation, and the room to keep it to. */
export interface AddOptions extends WorkOptions {
  /**
   * Keeps the document to one room and its space, and erases it with these messages. `room` is from `rooms.list()`.
   */
  readonly origin?: Origin | undefined;
}

export interface Labels {
  /** A document that has this id is replaced. */
  readonly id?: string | undefined;
  readonly title?: string | undefined;
  /** Where a citation should link to. */
  readonly url?: string | undefined;
}

/** A text to add to a knowledge base, with an optional id, title and link. */
export interface TextSource extends Labels {
  /** Plain text or Markdown. */
  readonly text: string;
}

/** A file to add to a knowledge base, with an optional id, title and link. */
export interface FileSource extends Labels, DocumentFile {}

const TITLE_LENGTH = 300;
const UNTITLED_LENGTH = 60;
export const EVERYONE = [audienceKeys.workspace];

/** A document may carry fields of the host's own. These would seem to make it private, and leave it public. */
const seemsPrivate = z
  .literal(
    [false, null],
    "is not read: to keep a document to one room, pass `{ origin }` as the second argument",
  )
  .optional();
const noReaders = { room: seemsPrivate, roomId: seemsPrivate, audience: seemsPrivate, private: seemsPrivate };
const optionsSchema = z.object(noReaders);

const labelsShape = {
  ...noReaders,
  origin: seemsPrivate,
  id: z.string().min(1).max(2_048).optional(),
  title: z.string().optional(),
  url: z.string().max(2_048).optional(),
};
const textSchema = z.object({ ...labelsShape, text: z.string() });
const labelsSchema = z.object(labelsShape);
const fileSchema = z.object(fileShape);

const digest = (...parts: unknown[]) => createHash("sha256").update(JSON.stringify(parts)).digest("hex");
const hashOf = async (bytes: Uint8Array) =>
  Buffer.from(await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>)).toString("hex");
const tidyTitle = (title: string) => clip(title.replace(/\s+/g, " ").trim(), TITLE_LENGTH);

/** A room's ids have a prefix of their own, so no room can replace another's document, or the host's. */
function filingOf(id: string, origin: Origin | undefined) {
  if (!origin) return { id, audience: EVERYONE, sources: [] };
  const { characterId, room, messageIds } = origin;
  const prefix = `${digest(characterId, room.id).slice(0, 16)}-`;
  return {
    id: id.startsWith(prefix) ? id : prefix + digest(id).slice(0, 12),
    audience: roomAudience(characterId, room),
    sources: [...new Set(messageIds)].map((messageId) =>
      sourceKey(characterId, { roomId: room.id, messageId }),
    ),
  };
}

async function guardsOf({ store }: Base, options: AddOptions): Promise<Write[]> {
  check(optionsSchema, options, { what: "options", hint: "See AddOptions." });
  const { origin } = options;
  return origin ? [await guardAgainstErasure(store, origin.characterId, origin.room.id)] : [];
}

export async function intakeText(base: Base, given: TextSource, options: AddOptions): Promise<Publication> {
  const hint = "Pass `{ id, title, text }`. For a file's bytes, use `addFile`.";
  const { id, url, title: named, text } = check(textSchema, given, { what: "document", hint });
  const title = tidyTitle(named || id || clip(text.trimStart(), UNTITLED_LENGTH).replace(/\n.*/s, ""));
  checkFileSize(title, Buffer.byteLength(text));
  if (!text.trim()) throw empty(title || "The document");
  const guards = await guardsOf(base, options);
  const hash = digest(await hashOf(Buffer.from(text)), title, url);
  return {
    ...options,
    guards,
    document: { base: base.name, ...filingOf(id ?? hash.slice(0, 16), options.origin), title, url, hash },
    async read() {
      const sections = markdownSections(text.replace(/\r\n?/g, "\n"));
      return { title, format: "markdown", sections, tables: [], warnings: [] };
    },
  };
}

export async function readTitled(
  { readers, ocr }: Base,
  file: DocumentFile,
  title: string | undefined,
  signal?: AbortSignal,
): Promise<Parsed> {
  const parsed = await readForIndex(file, { readers, ocr, signal });
  return { ...parsed, title: tidyTitle(title || parsed.title) };
}

/** The host's files are known by name. In a room, people's files often share one, so they are known by content. */
export async function intakeFile(base: Base, given: FileSource, options: AddOptions) {
  const { origin } = options;
  const hint = "Pass its `name` and its `bytes`.";
  const { id, title, url } = check(labelsSchema, given, { what: "file", hint });
  const { bytes, ...file } = check(fileSchema, given, { what: "file", hint });
  checkFileSize(file.name, bytes.length);
  const guards = await guardsOf(base, options);
  const content = await hashOf(bytes);
  const reader = readerFor(base.readers, file);
  const document: Described = {
    base: base.name,
    ...filingOf(id ?? (origin ? content : file.name), origin),
    title: tidyTitle(title || file.name),
    url,
    hash: digest(
      content,
      title,
      url,
      file.name,
      file.encoding ?? charsetOf(file),
      file.decimal,
      file.dateOrder,
      // A file that another reader has read is not the same document.
      ...(reader ? [reader.format] : []),
      // Nor is a PDF whose scans can now be read.
      ...(base.ocr && /\.pdf$/i.test(file.name) ? ["ocr"] : []),
    ),
  };
  return { document, guards, file, bytes, givenTitle: title };
}
