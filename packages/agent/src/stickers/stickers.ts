import {
  checkOptions,
  defineFeature,
  type Feature,
  type FeatureHost,
  type Line,
  type Model,
  type Room,
  readAll,
} from "@greenroom/core";
import PQueue from "p-queue";
import * as z from "zod";
import { idOf, Library, MOST_BYTES, mediaTypeOf, noSticker } from "./library.ts";
import type { Stickers } from "./sticker.ts";

/** Options of {@link stickers}. */
export interface StickersOptions {
  /**
   * A model with vision, to describe them. Defaults to the character's. If it has no vision, a sticker is not sent
   * until you `describe` it.
   */
  readonly model?: Model;
  /** False keeps no note of the stickers that people send. */
  readonly collect?: boolean;
}

/**
 * A new sighting takes the place of the oldest, and of its own room's once that has its share.
 * @limit Stickers that await approval
 */
const MOST_SEEN = 50;
/** @limit Stickers from one room that await approval */
const MOST_FROM_ROOM = 15;

/** It only points at a file of its room, and is erased with its message. */
interface Sighting {
  readonly id: string;
  readonly room: string;
  readonly fileId: string;
  readonly at: number;
  /** It keeps its place, so that the next time it is sent does not bring it back. */
  readonly dismissed?: true;
}

/** The stickers that people have sent, as they wait for the operator. */
function createSightings(host: FeatureHost, library: Library) {
  const stored = host.records<Sighting>("seen");
  const queue = new PQueue({ concurrency: 1 });
  const read = async (room: string, fileId: string) => readAll(await host.files(room).read(fileId));

  async function note(room: Room, line: Line, fileId: string): Promise<void> {
    const bytes = await read(room.id, fileId);
    if (!mediaTypeOf(bytes)) return;
    const id = await idOf(bytes);
    const all = (await stored.shared().list()).sort((a, b) => a.value.at - b.value.at);
    if (all.some(({ value }) => value.id === id) || (await library.has(id))) return;
    const own = all.filter(({ value }) => value.room === room.id);
    const slots = Array.from({ length: MOST_SEEN }, (_, slot) => String(slot));
    const free = slots.find((slot) => !all.some((each) => each.id === slot));
    const slot = own.length >= MOST_FROM_ROOM ? own[0]?.id : (free ?? all[0]?.id);
    await stored
      .shared({ room, line })
      .replace(slot ?? "0", { id, room: room.id, fileId, at: host.clock.now() });
  }

  async function waiting() {
    await queue.onIdle();
    const [all, kept] = await Promise.all([stored.shared().list(), library.list()]);
    return all.filter(({ value }) => !value.dismissed && !kept.some(({ id }) => id === value.id));
  }

  async function find(id: string) {
    const found = (await waiting()).find(({ value }) => value.id === id);
    if (found) return found;
    throw noSticker(id);
  }

  async function dismiss({ id, value, people, sources }: Awaited<ReturnType<typeof find>>): Promise<void> {
    await stored.shared({ room: value.room, people, sources }).replace(id, { ...value, dismissed: true });
  }

  return {
    async hear(room: Room, line: Line): Promise<void> {
      const [file] = line.attachments ?? [];
      const isFit = file && "id" in file && file.size <= MOST_BYTES && !room.isolated;
      if (!isFit || queue.size >= MOST_SEEN) return;
      // Its message may have been erased while it waited.
      await queue
        .add(() => note(room, line, file.id))
        .catch((error) => error?.code === "not_found" || Promise.reject(error));
    },
    seen: async () =>
      (await waiting())
        .map(({ value: { id, room, fileId, at } }) => ({ id, room, fileId, at: new Date(at) }))
        .sort((a, b) => b.at.getTime() - a.at.getTime()),
    async approve(id: string) {
      const found = await find(id);
      const sticker = await library.add({ bytes: await read(found.value.room, found.value.fileId) });
      await dismiss(found);
      return sticker;
    },
    dismiss: async (id: string) => dismiss(await find(id)),
  };
}

const optionsSchema = z.strictObject({
  model: z
    .custom<Model>((model) => typeof Object(model).stream === "function", "expected a model")
    .optional(),
  collect: z.boolean().default(true),
});

/**
 * A feature that lets the character send stickers, chosen by emotion, wherever they can be shown: not in stories or
 * speech, nor under the protocols `"tools"` and `"plain"`. You fill its library, and approve those seen in rooms,
 * through `character.feature("stickers")`. While that is empty, no prompt changes.
 */
export function stickers(options: StickersOptions = {}): Feature {
  const { model, collect } = checkOptions("stickers", optionsSchema, options);
  return defineFeature({
    name: "stickers",
    setup(host) {
      const library = new Library(host, model);
      const { hear, ...sightings } = createSightings(host, library);
      if (collect)
        host.on("lines.stored", ({ room, lines }) => {
          const sent = lines.filter(({ sticker }) => sticker);
          return sent.length > 0 ? Promise.all(sent.map((line) => hear(room, line))) : undefined;
        });
      const api: Stickers = {
        ...sightings,
        add: (sticker) => library.add(sticker),
        list: () => library.list(),
        read: (id) => library.read(id),
        describe: (id, labels) => library.describe(id, labels),
        remove: (id) => library.remove(id),
      };
      return { api, stickers: library, jobs: [library.job] };
    },
  });
}
