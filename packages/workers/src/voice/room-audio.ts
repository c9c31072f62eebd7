import { type RoomFile, type RoomFiles, roomFiles, type Store, type WorkScope } from "@greenroom/core";
import * as z from "zod";

/** Chat platforms often send audio under the last two. */
export const AUDIO_TYPES = ["audio/", "video/", "application/ogg", "application/octet-stream"];

export const mayHoldAudio = ({ mediaType }: RoomFile): boolean =>
  AUDIO_TYPES.some((type) => mediaType.startsWith(type));

/** The room's latest audio and video, without the clips that slicing leaves. */
export const recentAudio = async (files: RoomFiles): Promise<{ id: string; name: string }[]> =>
  (await files.list({ limit: 1_000 }))
    .filter((file) => mayHoldAudio(file) && !/^clip-\d+\.wav$/.test(file.name))
    .slice(0, 10)
    .map(({ id, name }) => ({ id, name }));

/** Where a job was asked for. Its tool or the host fills this in, never a model. */
export const placeSchema = z.object({
  characterId: z.string(),
  roomId: z.string(),
  messageId: z.string().optional(),
});

export type Place = z.infer<typeof placeSchema>;

export const placeOf = ({ characterId, room, messageId }: WorkScope): Place => ({
  characterId,
  roomId: room.id,
  messageId,
});

/** What is made of someone's voice is erased with the message that brought it, or else with `askedIn`. */
export const madeFrom = (files: RoomFiles, attachmentId: string, askedIn?: string): RoomFiles => ({
  ...files,
  async save(file) {
    const saved = await files.save({ ...file, messageId: (await files.messageOf(attachmentId)) ?? askedIn });
    // The source may have been erased while this was written.
    await files.get(attachmentId).catch(async (error) => {
      await files.remove(saved.id);
      throw error;
    });
    return saved;
  },
});

/** The room's files for a job that works on one of them. */
export const filesAt = (store: Store, { messageId, ...room }: Place, attachmentId: string): RoomFiles =>
  madeFrom(roomFiles(store, { ...room, now: Date.now }), attachmentId, messageId);
