import { GreenroomError, type Lorebook, type Persona } from "@greenroom/core";
import * as z from "zod";
import { portraitOf } from "./assets.ts";
import { decoding, MOST_FILE_BYTES, notACard, parseJson, toBase64, toLatin1, tooLarge } from "./bytes.ts";
import { labelOf, readData, TEXT_FIELDS } from "./card-data.ts";
import { findArchive, readCharx, refuseEscape } from "./charx.ts";
import type { Contents } from "./container.ts";
import { oursIn } from "./extension.ts";
import { defined, type Fields, fieldsOf, isFields, numberOf, textOf } from "./fields.ts";
import { detached, isForeign, readBook } from "./lorebook.ts";
import { isPng, readPng } from "./png.ts";
import { unsupportedInBook, unsupportedInCard } from "./unsupported.ts";

/** A persona that came from a card. */
export interface Card extends Persona {
  /** What the file held, for `writeCard`. None of it reaches a prompt from here. */
  readonly card: Pick<Contents, "image"> & {
    /** The card's fields under their V3 names: `creator`, `creator_notes`, `tags`, `assets` and the rest. */
    readonly data: Fields;
    /** What stood beside `data`. */
    readonly envelope: Fields;
    readonly files: NonNullable<Contents["files"]>;
  };
  /** What was wrong with the card, or will not act as its author meant. */
  readonly warnings: readonly string[];
}

const NEWEST_VERSION = 3;
/** After any byte order mark, and the zeros of UTF-16. */
const JSON_START = /^[\s\0\xbb-\xff]*[{[]/;

/** The names that Pygmalion and text-generation-webui used before V1. */
const LEGACY = new Map([
  ["char_name", "name"],
  ["char_persona", "description"],
  ["char_greeting", "first_mes"],
  ["world_scenario", "scenario"],
  ["example_dialogue", "mes_example"],
]);

/** A name and a description alone could be any `package.json`. */
const TELLTALES = ["first_mes", "mes_example", "personality", "scenario", ...LEGACY.keys()];

function open(input: Uint8Array | ArrayBuffer): Contents {
  if (!ArrayBuffer.isView(input) && !(input instanceof ArrayBuffer)) {
    const hint = "Pass the file's bytes, such as `await readFile(path)` or `await file.arrayBuffer()`.";
    throw new GreenroomError("invalid_input", { message: `Expected bytes, and got ${typeof input}.`, hint });
  }
  if (input.byteLength > MOST_FILE_BYTES) throw tooLarge("This file");
  const bytes = input instanceof ArrayBuffer ? new Uint8Array(input) : input;
  if (isPng(bytes)) return readPng(bytes);
  const archive = findArchive(bytes);
  if (archive) return readCharx(archive);
  if (JSON_START.test(toLatin1(bytes.subarray(0, 1_024))))
    return { json: decoding("This JSON file", () => parseJson(bytes)) };
  throw notACard(
    "This file is not a character card: it is no PNG, CHARX or JSON.",
    "Use the original PNG, since a JPEG or WebP copy has lost the card.",
  );
}

function bookIn(json: Fields): Fields | undefined {
  if (json.spec === "lorebook_v3") return fieldsOf(json.data);
  return typeof json.entries === "object" && json.entries !== null ? json : undefined;
}

function unwrap(json: Fields): { data: Fields; envelope: Fields } {
  const { data, ...envelope } = json;
  const isCard = (fields: Fields) => TELLTALES.some((field) => field in fields);
  if (isFields(data) && (textOf(json.spec)?.startsWith("chara_card") || isCard(data)))
    return { data, envelope };
  if (isCard(json)) {
    const renamed = Object.entries(json).map(([field, value]) => {
      const modern = LEGACY.get(field);
      return [modern && !textOf(json[modern]) ? modern : field, value] as const;
    });
    // A blank field must not replace the legacy one that stands in for it.
    const blanksFirst = renamed.toSorted(([, a], [, b]) => Number(Boolean(a)) - Number(Boolean(b)));
    return { data: Object.fromEntries(blanksFirst), envelope: {} };
  }
  if (!bookIn(json)) throw notACard("This JSON is not a character card: it has none of a card's fields.");
  throw notACard(
    "This file is a lorebook, not a character card.",
    "Read it with `readLorebook`, and give it to a persona as `lore`.",
  );
}

function warningsFor(data: Fields, envelope: Fields, persona: Persona): string[] {
  const mistyped = [...Object.values(TEXT_FIELDS), "first_mes", "mes_example"].filter(
    (field) => typeof (data[field] ?? "") !== "string",
  );
  return [
    !labelOf(data.name) && `The card has no name, so it is called "${persona.name}".`,
    (numberOf(envelope.spec_version) ?? 0) > NEWEST_VERSION &&
      `The card is of version ${envelope.spec_version}, and only what V3 defines is used.`,
    ...mistyped.map((field) => `The field "${field}" is not text, and is not used.`),
    ...unsupportedInCard(data, persona),
  ].filter((warning) => typeof warning === "string");
}

/**
 * Reads a V1, V2 or V3 character card from a JSON, PNG or CHARX file. Nothing in it is run or fetched. It throws
 * `unsupported_document` for a file that is no card, `corrupt_document` for a damaged one, and `ambiguous_document`
 * for JSON that is neither UTF-8 nor marked as UTF-16.
 *
 * These lore decorators are obeyed, counting only the lines in the prompt: `activate`, `dont_activate`,
 * `activate_only_after`, `activate_only_every`, `keep_activate_after_match`, `dont_activate_after_match`, `depth`,
 * `scan_depth`, `additional_keys`, `exclude_keys` and `position before_desc`. Others give a warning.
 *
 * @example
 * ```ts
 * import { readFile } from "node:fs/promises";
 * import { readCard } from "greenroom/cards";
 *
 * const persona = readCard(await readFile("mira.png"));
 * console.log(persona.name);
 * ```
 */
export function readCard(bytes: Uint8Array | ArrayBuffer): Card {
  const { json, image, files, warnings = [] } = open(bytes);
  const { data, envelope } = unwrap(fieldsOf(json));
  const persona = readData(data);
  const carried = Object.entries(fieldsOf(oursIn(data).files)).filter(
    (file): file is [string, string] => z.base64().safeParse(file[1]).success,
  );
  const allFiles = { ...Object.fromEntries(carried), ...files };
  for (const path of Object.keys(allFiles)) refuseEscape(path);
  const portrait = portraitOf(data, allFiles);
  return {
    ...persona,
    card: defined({ data, envelope, image: image ?? (portrait && toBase64(portrait)), files: allFiles }),
    warnings: [...warnings, ...warningsFor(data, envelope, persona)],
  };
}

/**
 * Reads a standalone lorebook: V3's, or a SillyTavern world file. Another app's throws `unsupported_document`.
 * It has `warnings` if something in it will not act as its author meant.
 */
export function readLorebook(
  bytes: Uint8Array | ArrayBuffer,
): Lorebook & { readonly warnings?: readonly string[] } {
  const book = bookIn(fieldsOf(open(bytes).json));
  if (!book)
    throw notACard(
      "This file is not a standalone lorebook.",
      "If it is a card, `readCard` gives its `lore`.",
    );
  if (isForeign(book))
    throw notACard(
      "This lorebook is in a format that cannot be read, such as NovelAI's or Agnai's.",
      "Import it into SillyTavern, and export it from there as a world file.",
    );
  const lore = detached(readBook(book));
  const warnings = unsupportedInBook(book, lore);
  return warnings.length > 0 ? { ...lore, warnings } : lore;
}
