import { check, type Persona, personaSchema } from "@greenroom/core";
import * as z from "zod";
import { embedFiles, inlineFiles, portraitOf } from "./assets.ts";
import { encodeJson, fromBase64, toBase64 } from "./bytes.ts";
import { writeData } from "./card-data.ts";
import { writeCharx } from "./charx.ts";
import { type Fields, fieldsOf, textOf } from "./fields.ts";
import { entriesOf, withoutDecorators } from "./lorebook.ts";
import { isPng, writePng } from "./png.ts";
import type { Card } from "./read.ts";

/** Options of {@link writeCard}: the file format and the portrait. */
export interface WriteCardOptions {
  /** Defaults to `"json"`. */
  readonly format?: "json" | "png" | "charx";
  /** A PNG, in place of the picture that the card came in. */
  readonly image?: Uint8Array;
  /** The card's `modification_date`. Defaults to now. */
  readonly at?: Date;
}

const optionsSchema = z.strictObject({
  format: z.enum(["json", "png", "charx"]).default("json"),
  image: z.instanceof(Uint8Array).refine(isPng, "must be a PNG").optional(),
  at: z.date().default(() => new Date()),
});

const V2_NOTE = "This is the V2 copy of a V3 card. Its lorebook has lost its decorators.";

/** SillyTavern repeats the V1 fields beside `data`, and such copies must not go stale. */
function wrap(envelope: Fields, data: Fields, version: 2 | 3): Fields {
  const copies = Object.keys(envelope).filter((field) => Object.hasOwn(data, field));
  return {
    ...envelope,
    ...Object.fromEntries(copies.map((field) => [field, data[field]])),
    spec: `chara_card_v${version}`,
    spec_version: `${version}.0`,
    data,
  };
}

/** For readers that know only V2. Assets are V3's, and would double the file. */
function asV2({ assets: _, ...data }: Fields): Fields {
  const book = fieldsOf(data.character_book);
  const entries = entriesOf(book);
  const stripped = entries.map((entry) => ({
    ...entry,
    content: withoutDecorators(textOf(entry.content) ?? ""),
  }));
  if (stripped.every(({ content }, place) => content === (textOf(entries[place]?.content) ?? "")))
    return data;
  const creator_notes = `${V2_NOTE}\n${textOf(data.creator_notes) ?? ""}`.trim();
  return { ...data, creator_notes, character_book: { ...book, entries: stripped } };
}

/**
 * Writes any persona as a V3 card. One from `readCard` keeps every field and file that it came with. Persona fields
 * that cards lack go in `extensions.greenroom`. In JSON and PNG an archive's assets become data URLs, and JSON leaves
 * out the picture that a PNG card came in.
 */
export function writeCard(persona: Persona, options: WriteCardOptions = {}): Uint8Array {
  check(personaSchema, persona, { what: "persona", hint: "Pass a persona, such as `character.persona`." });
  const hint = "The options are format, image and at.";
  const { format, image, at } = check(optionsSchema, options, { what: "options for writeCard", hint });
  const { card } = persona as Partial<Card>;
  const { envelope = {}, files = {} } = card ?? {};
  const seconds = Math.floor(at.getTime() / 1_000);
  const data = {
    ...writeData(persona, card?.data ?? { creation_date: seconds }),
    modification_date: seconds,
  };
  if (format === "charx") {
    const archive = embedFiles(data, files, image ? toBase64(image) : card?.image);
    return writeCharx(wrap(envelope, archive.data, 3), archive.files);
  }
  const ccv3 = wrap(envelope, inlineFiles(data, files), 3);
  if (format === "json") return encodeJson(ccv3, 2);
  const picture = image ?? (card?.image ? fromBase64(card.image) : portraitOf(data, files));
  return writePng({ chara: wrap(envelope, asV2(data), 2), ccv3 }, picture);
}
