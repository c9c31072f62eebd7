import {
  defineCollection,
  type Lorebook,
  newId,
  type RoomRef,
  type Store,
  storeKey,
  type TurnView,
  type Write,
} from "@greenroom/core";
import { findVariables } from "../rooms/stored/card-variables.ts";
import type { StoryDetails, StorySummary } from "./story.ts";

export interface StoryRecord extends StoryDetails, Pick<StorySummary, "branchOf" | "cast" | "lorebooks"> {
  /** These change whenever the host replaces the lorebooks, or the variables. */
  readonly loreId?: string;
  readonly variablesId?: string;
  readonly characterId: string;
  readonly room: RoomRef;
  readonly createdAt: number;
}

export const storyKeys = {
  id: (characterId: string, roomId: string) => storeKey(characterId, roomId),
  /** With no `playerId`, everyone's. */
  listed: (characterId: string, scenes: boolean, playerId = "") =>
    storeKey(scenes ? "scenes" : "stories", characterId, playerId),
};

export const storyRecords = defineCollection<StoryRecord>(
  "stories",
  ({ characterId, cast, player, createdAt }) =>
    ["", ...(player ? [player.id] : [])].map((playerId) => ({
      key: storyKeys.listed(characterId, cast !== undefined, playerId),
      order: createdAt,
    })),
);

export const loadStory = async (store: Store, characterId: string, roomId: string) =>
  (await storyRecords.get(store, storyKeys.id(characterId, roomId)))?.value;

/** Under the story's own id. They are apart from its record, which every turn reads. */
export const storyLore = defineCollection<readonly Lorebook[]>("story-lorebooks");

export const loadLorebooks = async (store: Store, characterId: string, roomId: string) =>
  (await storyLore.get(store, storyKeys.id(characterId, roomId)))?.value ?? [];

export const storyReader = (store: Store, characterId: string) => ({
  details: (roomId: string) => loadStory(store, characterId, roomId),
  lorebooks: (roomId: string) => loadLorebooks(store, characterId, roomId),
  variables: (turn: TurnView) => findVariables(store, characterId, turn.room.id, turn),
});

/** The story with these lorebooks in place of its own, and the write that stores them. */
export function withLorebooks(story: StoryRecord, given: readonly Lorebook[]): [StoryRecord, Write] {
  const id = storyKeys.id(story.characterId, story.room.id);
  if (given.length === 0)
    return [{ ...story, lorebooks: undefined, loreId: undefined }, storyLore.delete(id)];
  const books = given.map((book, at) => ({ ...book, name: book.name ?? `Lorebook ${at + 1}` }));
  const lorebooks = books.map(({ name, entries }) => ({ name, entries: entries.length }));
  return [{ ...story, lorebooks, loreId: newId() }, storyLore.put(id, books)];
}

/** Makes a story's branch a story too. It is one character's copy, so it has no cast. */
export async function copyStory(
  store: Store,
  characterId: string,
  { from, to, at }: { from: string; to: string; at: number },
): Promise<Write[]> {
  const story = await loadStory(store, characterId, from);
  if (!story) return [];
  const copy = { ...story, room: { ...story.room, id: to }, createdAt: at, branchOf: from, cast: undefined };
  const id = storyKeys.id(characterId, to);
  const lore = story.loreId ? [storyLore.put(id, await loadLorebooks(store, characterId, from))] : [];
  return [storyRecords.put(id, copy), ...lore];
}
