import type { Line, Outcome } from "@greenroom/core";
import type { RoomDraft } from "./room-draft.ts";
import type { RoomParts } from "./room-parts.ts";
import { eraseInDraft } from "./tombstone.ts";
import { closePending } from "./turn-records.ts";

const PAGE = 500;
const RETRACTED: Outcome = { status: "dropped", reasons: ["retracted"] };

export interface Erasure {
  /** Only lines past this one are looked at. */
  readonly after: number;
  selects(line: Line): boolean;
}

/** Erases what was derived from the room's erased lines. Any process may do it, and doing it twice is harmless. */
export async function finishErasure({ log, services }: RoomParts): Promise<void> {
  const messageIds = log.state?.erasing ?? [];
  if (messageIds.length === 0) return;
  const sources = messageIds.map((messageId) => ({ roomId: log.roomId, messageId }));
  for (const erase of services.erasers) await erase(sources);
  await services.purges.soon();
  const done = new Set(messageIds);
  await log.update(({ state }) => {
    state.erasing = state.erasing.filter((id) => !done.has(id));
  });
}

/** Erases lines, the work reports that they asked for, and the character's private thoughts while it could see them. */
export async function eraseLines(
  parts: RoomParts,
  { after, selects }: Erasure,
  onErased: (seqs: readonly number[]) => void,
): Promise<number> {
  const { log, callers, services } = parts;
  const gone = new Set<string>();
  let inViewUntil = 0;
  let count = 0;

  async function erasePage(draft: RoomDraft) {
    const page = await log.range({ after, limit: PAGE });
    const doomed: Line[] = [];
    for (const line of page) {
      if (line.erased) gone.add(line.id);
      else if (selects(line) || (line.request && gone.has(line.request.messageId))) {
        gone.add(line.id);
        doomed.push(line);
        inViewUntil = line.seq + log.recentLines;
      } else if (line.turn?.decision && line.seq <= inViewUntil) {
        draft.replace({ ...line, turn: { ...line.turn, decision: undefined } });
      }
    }
    const now = services.clock.now();
    const seqs = doomed.map(({ seq }) => seq);
    const unanswered = seqs.filter((seq) => draft.state.pending.some((pending) => pending.seq === seq));
    if (unanswered.length > 0) closePending(draft, unanswered, RETRACTED, now);
    if (doomed.length > 0) draft.state.windowStart = 0;
    eraseInDraft(draft, doomed, now);
    return { seqs, unanswered, next: page[PAGE - 1]?.seq };
  }

  for (;;) {
    const { seqs, next } = await log.update(erasePage, {
      onCommitted({ seqs, unanswered }) {
        onErased(seqs);
        if (unanswered.length > 0) callers.settle(unanswered, RETRACTED);
      },
    });
    count += seqs.length;
    await finishErasure(parts);
    if (next === undefined) break;
    after = next;
  }
  // Older lines move up to take the erased ones' place in the cache.
  if (count > 0) await log.reload();
  return count;
}
