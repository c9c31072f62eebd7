import { type RoomFile, type RoomFiles, roomFiles, type Store, type WorkScope } from "@greenroom/core";
import { z } from "zod";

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

/** Where a job was asked for. Its tool fills this in, never a model. */
export const placeSchema = z.object({ characterId: z.string(), roomId: z.string(), messageId: z.string() });

type Place = z.infer<typeof placeSchema>;

export const placeOf = ({ characterId, room, messageId }: WorkScope): Place => ({
  characterId,
  roomId: room.id,
  messageId,
});

/** The room's files for a job. What it saves is erased with the message that asked. */
export function filesAt(store: Store, { messageId, ...room }: Place): RoomFiles {
  const files = roomFiles(store, { ...room, now: Date.now });
  return { ...files, save: (file) => files.save({ ...file, messageId }) };
}
