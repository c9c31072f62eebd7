import {
  check,
  clip,
  defineJob,
  EMOTIONS,
  type Emotion,
  type FeatureHost,
  findCue,
  GreenroomError,
  type Model,
  newId,
  readAll,
  type StickerSource,
} from "@greenroom/core";
import * as z from "zod";
import type { Sticker, StickerLabels, Stickers } from "./sticker.ts";

/** @limit A sticker */
export const MOST_BYTES = 2 ** 20;
/** @limit Stickers in the library */
const MOST_STICKERS = 500;
const DESCRIPTION_LENGTH = 100;
const MOST_EMOTIONS = 3;
const ATTEMPTS = 3;
/** Every turn asks what there is, so another process's changes show only within this time. */
const FRESH_MS = 30_000;

/** How each format begins, as Latin-1. What a file is called, or says that it is, counts for nothing. */
const SIGNATURES = {
  png: /^\x89PNG\r\n/,
  jpeg: /^\xff\xd8\xff/,
  gif: /^GIF8[79]a/,
  webp: /^RIFF.{4}WEBPVP8/s,
};

export function mediaTypeOf(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 16));
  const found = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start));
  return found && `image/${found[0]}`;
}

/** The same picture has the same id, wherever it comes from. */
export async function idOf(bytes: Uint8Array): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>));
  return Array.from(digest.subarray(0, 12), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export const noSticker = (id: string) =>
  new GreenroomError("not_found", {
    message: `There is no sticker "${id}".`,
    hint: "Take an id from the list.",
  });

interface Stored extends Omit<Sticker, "id"> {
  readonly fileId: string;
}

const labelsSchema = z.strictObject({
  description: z.string().trim().max(DESCRIPTION_LENGTH).optional(),
  emotions: z.array(z.enum(EMOTIONS)).optional(),
});
const addSchema = labelsSchema.extend({ bytes: z.instanceof(Uint8Array) });
const answerSchema = z.object({ description: z.string(), emotions: z.array(z.string()) });

const DESCRIBE =
  "This picture is a chat sticker. Describe it in at most ten words, with any words written on it, and name up to " +
  `three emotions that someone would send it to show, from: ${EMOTIONS.join(", ")}. ` +
  "If you cannot see a picture, give an empty description and no emotions.";

function labelled(
  old: Stored,
  { description = old.description, emotions = old.emotions }: StickerLabels,
): Stored {
  return {
    ...old,
    description,
    emotions: [...new Set(emotions)],
    status: emotions.length > 0 ? "ready" : "undescribed",
  };
}

function refuseUnfit(bytes: Uint8Array): string {
  if (bytes.length > MOST_BYTES) {
    const message = "A sticker can be 1 MiB at most.";
    throw new GreenroomError("too_large", { message, hint: "Scale it down.", limitBytes: MOST_BYTES });
  }
  const mediaType = mediaTypeOf(bytes);
  if (mediaType) return mediaType;
  const [message, hint] = ["That is not a PNG, JPEG, GIF or WebP picture.", "Convert it to one."];
  throw new GreenroomError("invalid_input", { message, hint, reason: "not_a_picture" });
}

/** The stickers that the character may send in any room. */
export class Library
  implements StickerSource, Pick<Stickers, "add" | "list" | "read" | "describe" | "remove">
{
  readonly #host: FeatureHost;
  readonly #model: Model | undefined;
  #held: { readonly stickers: readonly Sticker[]; readonly at: number } | undefined;

  readonly job = defineJob({
    name: "stickers.describe",
    afterRestore: "continue",
    input: z.string(),
    attempts: ATTEMPTS,
    run: async (id, { signal, attempt }) => {
      if ((await this.#records.get(id))?.value.status !== "describing") return undefined;
      const labels = await this.#look(id, signal).catch((error): StickerLabels => {
        const mayPass = error?.code !== "invalid_result" && attempt < ATTEMPTS;
        if (mayPass || signal.aborted) throw error;
        return {};
      });
      // The operator may have described it meanwhile, and their words stand.
      await this.#change(id, (old) =>
        old.status === "describing"
          ? labelled(old, { ...labels, ...(old.description && { description: old.description }) })
          : old,
      );
      return undefined;
    },
  });

  constructor(host: FeatureHost, model: Model | undefined) {
    this.#host = host;
    this.#model = model;
  }

  get #records() {
    return this.#host.records<Stored>("library").shared();
  }

  async add(given: Parameters<Stickers["add"]>[0]): Promise<Sticker> {
    const hint = "Pass { bytes, description?, emotions? }.";
    const { bytes, description = "", emotions } = check(addSchema, given, { what: "sticker", hint });
    const [mediaType, id] = [refuseUnfit(bytes), await idOf(bytes)];
    const all = await this.list();
    const known = all.find((each) => each.id === id);
    if (known) return known;
    if (all.length >= MOST_STICKERS) {
      const message = `The library is full, at ${MOST_STICKERS} stickers.`;
      throw new GreenroomError("conflict", { message, hint: "Remove some.", reason: "stickers_full" });
    }
    const { store, jobs } = this.#host;
    const fileId = newId();
    const size = await store.files.write(fileId, bytes);
    const blank: Stored = { fileId, mediaType, size, description, emotions: [], status: "describing" };
    const made = emotions ? labelled(blank, { emotions }) : blank;
    const { fileId: kept, ...sticker } = (await this.#records.update(id, (old) => old ?? made)) ?? made;
    this.#held = undefined;
    if (kept !== fileId) await store.files.remove(fileId);
    if (sticker.status === "describing") await jobs.start(this.job, id, { key: id, origin: null });
    return { id, ...sticker };
  }

  async list(): Promise<Sticker[]> {
    return (await this.#records.list()).map(({ id, value: { fileId: _, ...sticker } }) => ({
      id,
      ...sticker,
    }));
  }

  async has(id: string): Promise<boolean> {
    return (await this.#records.get(id)) !== undefined;
  }

  async read(id: string): Promise<{ mediaType: string; bytes: Uint8Array }> {
    const found = (await this.#records.get(id))?.value;
    const chunks = found && (await this.#host.store.files.read(found.fileId));
    if (!chunks) throw noSticker(id);
    return { mediaType: found.mediaType, bytes: await readAll(chunks) };
  }

  async describe(id: string, given: StickerLabels): Promise<Sticker> {
    const labels = check(labelsSchema, given, { what: "labels", hint: "Pass { description?, emotions? }." });
    const changed = await this.#change(id, (old) => labelled(old, labels));
    if (!changed) throw noSticker(id);
    const { fileId: _, ...sticker } = changed;
    return { id, ...sticker };
  }

  async remove(id: string): Promise<void> {
    const found = await this.#records.get(id);
    if (!found) throw noSticker(id);
    await this.#records.delete(id);
    this.#held = undefined;
    await this.#host.store.files.remove(found.value.fileId);
  }

  async emotions(): Promise<Emotion[]> {
    const stickers = await this.#current();
    return EMOTIONS.filter((emotion) => stickers.some(({ emotions }) => emotions.includes(emotion)));
  }

  async choose(emotion: Emotion): ReturnType<StickerSource["choose"]> {
    const pick = (stickers: readonly Sticker[]) => {
      const fitting = stickers.filter(({ emotions }) => emotions.includes(emotion));
      return fitting[Math.floor(this.#host.random() * fitting.length)];
    };
    let chosen = pick(await this.#current());
    // Another process may have removed it since the list was read.
    if (chosen && !(await this.has(chosen.id))) chosen = pick(await this.list());
    if (!chosen) return undefined;
    const picture = await this.read(chosen.id);
    const name = chosen.description.replace(/[^\p{L}\p{N}]+/gu, " ").trim() || emotion;
    return { ...picture, name: `${name}.${picture.mediaType.slice("image/".length)}` };
  }

  async #current(): Promise<readonly Sticker[]> {
    const at = this.#host.clock.now();
    if (!this.#held || at - this.#held.at >= FRESH_MS) this.#held = { stickers: await this.list(), at };
    return this.#held.stickers;
  }

  /** Undefined if it has been removed. */
  async #change(id: string, change: (old: Stored) => Stored): Promise<Stored | undefined> {
    const gone = noSticker(id);
    try {
      return await this.#records.update(id, (old) => {
        if (!old) throw gone;
        return change(old);
      });
    } catch (error) {
      if (error === gone) return undefined;
      throw error;
    } finally {
      this.#held = undefined;
    }
  }

  async #look(id: string, signal: AbortSignal): Promise<StickerLabels> {
    const { mediaType, bytes } = await this.read(id);
    const answer = await this.#host.generate({
      prompt: DESCRIBE,
      images: [{ mediaType, source: bytes }],
      schema: answerSchema,
      models: this.#model && [this.#model],
      signal,
    });
    return {
      description: clip(answer.description.trim(), DESCRIPTION_LENGTH),
      emotions: answer.emotions.flatMap((word) => findCue(word)?.emotion ?? []).slice(0, MOST_EMOTIONS),
    };
  }
}
