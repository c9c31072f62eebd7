import { GreenroomError } from "../base/errors.ts";
import { newId } from "../base/id.ts";
import { LIMITS } from "../base/limits.ts";
import { defineCollection } from "./collection.ts";
import { type Source, sourceKey } from "./erasure.ts";
import { storeKey } from "./key.ts";
import type { Bytes, Store } from "./store.ts";

/** A file that belongs to one room: an attachment, or a result that a tool made. */
export interface RoomFile {
  readonly id: string;
  readonly name: string;
  readonly mediaType: string;
  readonly size: number;
}

/** One room's files. The id of another room's file is `not_found` here. */
export interface RoomFiles {
  /** The file is erased together with `messageId`, and as soon as any message of a room that it `copies` is. */
  save(file: {
    name: string;
    mediaType: string;
    bytes: Bytes;
    messageId?: string;
    copies?: readonly string[];
  }): Promise<RoomFile>;
  /** With `sentIn`, a file that belongs to no message yet is from then on erased together with that one. */
  get(id: string, options?: { sentIn?: string }): Promise<RoomFile>;
  read(id: string): Promise<AsyncIterable<Uint8Array>>;
  /** The id of the message that the file is erased with, for whatever is made from it. */
  messageOf(id: string): Promise<string | undefined>;
  /** Newest first. */
  list(options?: { limit?: number }): Promise<RoomFile[]>;
  remove(id: string): Promise<void>;
}

interface FileRecord {
  readonly file: RoomFile;
  readonly characterId: string;
  readonly roomId: string;
  readonly messageId?: string;
  readonly copies?: readonly string[];
  readonly savedAt: number;
}

const records = defineCollection<FileRecord>(
  "files",
  ({ characterId, roomId, messageId, copies = [], savedAt }) => [
    ...copies.map((copied) => ({ key: storeKey("copy", characterId, copied), order: savedAt })),
    { key: storeKey("room", characterId, roomId), order: savedAt },
    { key: storeKey("all", characterId), order: savedAt },
    ...(messageId ? [{ key: sourceKey(characterId, { roomId, messageId }), order: savedAt }] : []),
  ],
);

async function removeFile(store: Store, id: string): Promise<void> {
  await store.files.remove(id);
  await store.commit([records.delete(id)]);
}

const missing = (id: string) =>
  new GreenroomError("not_found", {
    message: `This room has no file with the id "${id}".`,
    hint: "Use the id of a file that was attached in this room.",
  });

async function* withinLimit(name: string, bytes: Bytes): AsyncIterable<Uint8Array> {
  let size = 0;
  for await (const chunk of bytes instanceof Uint8Array ? [bytes] : bytes) {
    size += chunk.byteLength;
    if (size > LIMITS.attachmentBytes) {
      throw new GreenroomError("too_large", {
        message: `"${name}" is larger than ${LIMITS.attachmentBytes / 2 ** 20} MiB.`,
        hint: "Send a smaller file.",
      });
    }
    yield chunk;
  }
}

export function roomFiles(
  store: Store,
  { characterId, roomId, now }: { characterId: string; roomId: string; now: () => number },
): RoomFiles {
  async function get(id: string, { sentIn }: { sentIn?: string } = {}): Promise<RoomFile> {
    const { value: record, version } = (await records.get(store, id)) ?? {};
    if (record?.characterId !== characterId || record.roomId !== roomId) throw missing(id);
    if (sentIn && !record.messageId)
      await store.commit([records.put(id, { ...record, messageId: sentIn }, version)]);
    return record.file;
  }
  return {
    get,
    async save({ name, mediaType, bytes, messageId, copies }) {
      const id = newId();
      const file = { id, name, mediaType, size: await store.files.write(id, withinLimit(name, bytes)) };
      await store.commit([records.put(id, { file, characterId, roomId, messageId, copies, savedAt: now() })]);
      return file;
    },
    async read(id) {
      const bytes = await store.files.read((await get(id)).id);
      if (!bytes) throw missing(id);
      return bytes;
    },
    messageOf: async (id) => (await records.get(store, (await get(id)).id))?.value.messageId,
    async list({ limit = 50 } = {}) {
      const keys = [storeKey("room", characterId, roomId)];
      return (await records.find(store, { keys, descending: true, limit })).map(({ value }) => value.file);
    },
    remove: async (id) => removeFile(store, (await get(id)).id),
  };
}

/** Removes the files that came with these messages, were made in answer to them, or copy their rooms. */
export async function eraseRoomFiles(
  store: Store,
  characterId: string,
  sources: readonly Source[],
): Promise<void> {
  const copies = new Set(sources.map(({ roomId }) => storeKey("copy", characterId, roomId)));
  const keys = [...copies, ...sources.map((source) => sourceKey(characterId, source))];
  for await (const { id } of records.scan(store, { keys })) await removeFile(store, id);
}

/** Removes the files of every room, even one in which nothing has been said yet. */
export async function eraseAllFiles(store: Store, characterId: string): Promise<void> {
  for await (const { id } of records.scan(store, { keys: [storeKey("all", characterId)] }))
    await removeFile(store, id);
}

/** A whole file in memory. */
export async function readAll(chunks: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const parts: BlobPart[] = [];
  for await (const chunk of chunks) parts.push(chunk as Uint8Array<ArrayBuffer>);
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}
