import { defineCollection, storeKey } from "@greenroom/core";

/** Which request a platform's message showed, so that a reply to it is matched by id and never by its words. */
export const shownRequests = defineCollection<{ requestId: string }>("shown-requests", () => []);

export const shownKey = (characterId: string, roomId: string, messageId: string): string =>
  storeKey(characterId, roomId, messageId);
