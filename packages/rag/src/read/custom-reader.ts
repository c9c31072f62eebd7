import { extname } from "node:path";
import { check, GreenroomError } from "@greenroom/core";
import * as z from "zod";
import { DOCUMENT_LIMITS } from "../limits.ts";
import type { Content, DocumentFile } from "./document.ts";
import { DOCUMENT_EXTENSIONS } from "./formats.ts";
import { markdownSections } from "./markdown.ts";

/** What a {@link DocumentReader} found in a file: one text, or sections that it has divided itself. */
export type DocumentContent = {
  /** Defaults to the file's name. */
  readonly title?: string | undefined;
  /** What was left out, and why. */
  readonly warnings?: readonly string[] | undefined;
} & (
  | {
      /** Plain text or Markdown, which is divided at its headings. */
      readonly text: string;
    }
  | {
      /** Citations name a section's headings, outermost first, and its page, counted from 1. */
      readonly sections: readonly {
        readonly text: string;
        readonly headings?: readonly string[] | undefined;
        readonly page?: number | undefined;
      }[];
    }
);

/**
 * Reads a further file format, or replaces a built-in reader. Pass it in `readers`. It cannot add SQL tables. A
 * document that was added before its reader is read anew when it is added again.
 */
export interface DocumentReader {
  /** Recorded as the document's `format`, such as `"odt"`. */
  readonly format: string;
  /** The endings of the names that it reads, such as `".odt"`. Case does not count. */
  readonly extensions: readonly string[];
  /** It also reads files of these media types, if their extension is unknown. */
  readonly mediaTypes?: readonly string[] | undefined;
  /** Runs in your own process. A `GreenroomError` is passed on, and any other becomes `corrupt_document`. */
  read(file: DocumentFile, options: { signal: AbortSignal }): DocumentContent | Promise<DocumentContent>;
}

export const readersSchema = z.array(
  z.object({
    format: z.string().min(1).max(40),
    extensions: z.array(z.string().regex(/^(\.[^./\\]+)+$/, 'expected an extension such as ".odt"')),
    mediaTypes: z.array(z.string().min(1)).optional(),
    read: z.custom((value) => typeof value === "function", "expected a function"),
  }),
);

const labels = { title: z.string().optional(), warnings: z.array(z.string()).default([]) };
const section = z.object({
  text: z.string(),
  headings: z.array(z.string()).default([]),
  page: z.int().positive().optional(),
});
const contentSchema = z.union([
  z.strictObject({ ...labels, text: z.string() }),
  z.strictObject({ ...labels, sections: z.array(section) }),
]);

/** The first of `readers` that takes this file. As for the built-in formats, a name outranks a media type. */
export function readerFor(
  readers: readonly DocumentReader[],
  file: Pick<DocumentFile, "name" | "mediaType">,
): DocumentReader | undefined {
  const name = file.name.toLowerCase();
  const byName = readers.find(({ extensions }) => extensions.some((end) => name.endsWith(end.toLowerCase())));
  if (byName || DOCUMENT_EXTENSIONS.includes(extname(name))) return byName;
  const mediaType = file.mediaType?.replace(/;.*/s, "").trim().toLowerCase();
  return readers.find(({ mediaTypes }) => mediaTypes?.some((type) => type.toLowerCase() === mediaType));
}

/** Runs a reader and checks its result. Rejects when time is up or `signal` aborts, even if the reader goes on. */
export async function readWith(
  reader: DocumentReader,
  file: DocumentFile,
  signal?: AbortSignal,
): Promise<Content> {
  const late = new AbortController();
  const timer = setTimeout(() => {
    const message = `Reading "${file.name}" took too long.`;
    late.abort(new GreenroomError("timeout", { message, hint: "Split it into smaller files." }));
  }, DOCUMENT_LIMITS.readMs);
  const stop = AbortSignal.any(signal ? [signal, late.signal] : [late.signal]);
  const result = await new Promise((resolve, reject) => {
    stop.addEventListener("abort", () => reject(stop.reason));
    Promise.resolve(reader.read(file, { signal: stop })).then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    // Releases the listener, which a long-lived `signal` would otherwise keep.
    late.abort();
  });

  const { title, warnings, ...content } = check(contentSchema, result, {
    what: `result of the "${reader.format}" reader`,
    hint: "Return `{ text }` or `{ sections: [{ text, headings, page }] }`.",
  });
  const sections =
    "text" in content ? markdownSections(content.text.replace(/\r\n?/g, "\n")) : content.sections;
  return { title, warnings, sections: sections.filter(({ text }) => text.trim()) };
}
