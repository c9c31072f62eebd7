import { type Line, leaveTombstone } from "@greenroom/core";
import type { RoomDraft } from "./room-draft.ts";

/** Blanks lines, keeping their place and id, and notes that what was derived from them is still to go. */
export function eraseInDraft(draft: RoomDraft, lines: readonly Line[], now: number): void {
  if (lines.length === 0) return;
  const { state } = draft;
  for (const { seq, id, at, kind } of lines) draft.rewrite({ seq, id, at, kind, text: "", erased: true });
  state.outbox = state.outbox.filter((entry) => !lines.some(({ seq }) => seq === entry.seq));
  state.erasing = [...state.erasing, ...lines.map(({ id }) => id)];
  draft.writes.push(leaveTombstone(state.characterId, state.room.id, now));
}
