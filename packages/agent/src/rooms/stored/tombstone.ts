import { type Line, leaveTombstone } from "@greenroom/core";
import type { RoomDraft } from "./room-draft.ts";

/** An erased line keeps its place and id. */
export const blanked = ({ seq, id, at, kind }: Line): Line => ({ seq, id, at, kind, text: "", erased: true });

/** Blanks lines, and notes that what was derived from them is still to go. */
export function eraseInDraft(draft: RoomDraft, lines: readonly Line[], now: number): void {
  if (lines.length === 0) return;
  const { state } = draft;
  for (const line of lines) draft.rewrite(blanked(line));
  state.outbox = state.outbox.filter((entry) => !lines.some(({ seq }) => seq === entry.seq));
  state.erasing = [...state.erasing, ...lines.map(({ id }) => id)];
  draft.writes.push(leaveTombstone(state.characterId, state.room.id, now));
}
